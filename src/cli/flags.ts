import { InvalidArgumentError, Option } from "commander";
import { InputError } from "../errors";
import { LIMITS } from "../limits";
import type { SimulationOptions } from "../simulation/options";
import { parseOptions } from "../simulation/options-schema";
import { Simulation } from "../simulation/simulation";

/** The flags that `run` and `check` share. */
export type ClusterFlags = Pick<SimulationOptions, "kubernetesVersion" | "runtime">;

/** Has the library judge a flag's value, so that its error names the flag and no line of the user's file. */
function judgedAs<Key extends keyof SimulationOptions>(key: Key, value: unknown): SimulationOptions[Key] {
  try {
    const options = parseOptions({ [key]: value });
    new Simulation({ ...options, nodes: 0 });
    return options[key];
  } catch (error) {
    throw error instanceof InputError ? new InvalidArgumentError(error.problem) : error;
  }
}

export function wholeNumber(text: string, least: number, most: number): number {
  if (/^-?\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
}

/** Also as a node reports it: `containerd://1.7.2`. */
function parseRuntime(text: string): SimulationOptions["runtime"] {
  const [, name, version] = /^(containerd|cri-?o)(?:(?:@|:\/\/|[: ])(.+))?$/i.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError("It must be containerd or cri-o, or one with a version: containerd@1.7.");
  return judgedAs("runtime", { name: /^cri/i.test(name) ? "cri-o" : "containerd", version });
}

export function kubernetesVersionFlag(byDefault: string): Option {
  return new Option("--kubernetes-version <version>", `such as 1.30 (default: ${byDefault})`).argParser((text) =>
    judgedAs("kubernetesVersion", text),
  );
}

export function runtimeFlag(byDefault: string): Option {
  const description = `containerd or cri-o, optionally as in containerd@1.7 (default: ${byDefault})`;
  return new Option("--runtime <runtime>", description).argParser(parseRuntime);
}

export function outputFlag(...formats: string[]): Option {
  return new Option("-o, --output <format>", "what to print").choices(formats).default("text");
}

export function seedFlag(): Option {
  const description = "the seed for everything that is random in Kubernetes (default: the scenario's)";
  return new Option("--seed <number>", description).argParser((text) => wholeNumber(text, -(2 ** 31), 2 ** 32 - 1));
}

export function nodesFlag(description: string): Option {
  return new Option("--nodes <count>", description).argParser((text) => wholeNumber(text, 1, LIMITS.nodes));
}

export function listenPortFlag(): Option {
  const description = "where to listen, on 127.0.0.1 (default: a free one)";
  return new Option("--port <number>", description).argParser((text) => wholeNumber(text, 0, 65_535));
}

export function speedFlag(): Option {
  const parse = (text: string): number => {
    if (/^\d*\.?\d+$/.test(text) && Number(text) > 0 && Number(text) <= LIMITS.speed) return Number(text);
    throw new InvalidArgumentError(`It must be a number above 0 and up to ${LIMITS.speed}, such as 20.`);
  };
  return new Option("--speed <factor>", "simulated seconds per real second").default(1).argParser(parse);
}

export function namespaceFlag(): Option {
  return new Option(
    "-n, --namespace <name>",
    "the namespace for manifests that name none (default: default)",
  ).argParser((text) => judgedAs("namespace", text));
}

import { Command, CommanderError, Option } from "commander";
import { version } from "../../package.json";
import { SimulationError } from "../errors";
import { printableLines } from "../escape";
import { AssumptionError } from "../trace/assumptions";
import { checkPaths, type CheckFlags } from "./check";
import {
  kubernetesVersionFlag,
  listenPortFlag,
  namespaceFlag,
  nodesFlag,
  outputFlag,
  runtimeFlag,
  seedFlag,
  speedFlag,
} from "./flags";
import { addMeasureCommand } from "./measure-command";
import { playScenario, type RunFlags } from "./run";
import type { ServeFlags } from "./serve";
import { EXIT, type Terminal } from "./terminal";

const EXIT_CODES = `
Exit codes:
  0  clean
  1  findings, or guesses that a strict scenario has not accepted
  2  bad input`;

const CHECK_EXAMPLES = `
Examples:
  kubelet-sim check k8s/
  helm template ./chart | kubelet-sim check -
  kubelet-sim check k8s/ --behaviors behaviors.yaml --strict
  kubelet-sim check k8s/ --baseline main.json --output sarif`;

const RUN_EXAMPLES = `
Examples:
  kubelet-sim run rollout.yaml
  kubelet-sim run rollout.yaml --runtime cri-o --output svg > rollout.svg`;

const SERVE_EXAMPLES = `
Examples:
  kubelet-sim serve --nodes 3 --behaviors behaviors.yaml
  kubelet-sim serve rollout.yaml --speed 10`;

function programFor(terminal: Terminal, finish: (code: number) => void): Command {
  const program = new Command("kubelet-sim")
    .description("Simulates the Kubernetes pod lifecycle on a virtual clock.")
    .version(version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(printableLines(text)),
    })
    .showHelpAfterError("Add --help to see the usage.")
    .addHelpText("afterAll", EXIT_CODES);

  program
    .command("check")
    .summary("simulate the workloads in manifests, and report what goes wrong")
    .description(
      "Simulates a start, a hang, a delete, a rollout and a drain of each workload, and prints its timings and " +
        "findings. A warning is a finding that depends on a guess about the app.",
    )
    .argument("<paths...>", "manifest files, folders to search, or - for the standard input")
    .option("--behaviors <file>", "a behaviour file: what the apps do, the limits to expect, and the rules to ignore")
    .option("--baseline <file>", "an earlier --output json: report only what is new or worse")
    .option("--strict", "exit 1 for warnings too")
    .option("--strict-all", "exit 1 for warnings and notes too")
    // An optional value on --strict would swallow the path in `--strict k8s/`.
    .addOption(new Option("--strict=all").implies({ strictAll: true }).hideHelp())
    .option("-q, --quiet", "print only the findings and warnings")
    .option("--chart <folder>", "the Helm chart's folder, so that findings can point to its templates")
    .addOption(
      nodesFlag("the number of nodes for rollouts and drains (default: one more than the pods, and at least 3)"),
    )
    .addOption(namespaceFlag())
    .addOption(kubernetesVersionFlag("1.34"))
    .addOption(runtimeFlag("containerd"))
    .addOption(outputFlag("text", "json", "sarif", "junit", "github"))
    .addHelpText("after", CHECK_EXAMPLES)
    .action(async (paths: string[], flags: CheckFlags) => finish(await checkPaths(paths, flags, terminal)));

  addMeasureCommand(program, terminal);

  program
    .command("run")
    .summary("run a scenario, and print its timeline")
    .description("Runs a scenario, and prints its timeline or, as JSON, its trace.")
    .argument("<scenario>", "a scenario file, or - for the standard input")
    .addOption(seedFlag())
    .addOption(kubernetesVersionFlag("the scenario's"))
    .addOption(runtimeFlag("the scenario's"))
    .addOption(outputFlag("text", "json", "svg"))
    .addHelpText("after", RUN_EXAMPLES)
    .action((path: string, flags: RunFlags) => playScenario(path, flags, terminal));

  program
    .command("serve")
    .summary("serve a simulated cluster to kubectl and other clients")
    .description(
      "Serves a simulated cluster on localhost until it is interrupted, and prints the line that points KUBECONFIG " +
        "at it. A scenario gives its settings, manifests and behaviours, and each of its steps runs when its time comes.",
    )
    .argument("[scenario]", "a scenario file, or - for the standard input")
    .option("--behaviors <file>", "a behaviour file, which says what the apps do")
    .addOption(speedFlag())
    .addOption(listenPortFlag())
    .addOption(nodesFlag("how many nodes there are (default: the scenario's, or 1)"))
    .addOption(seedFlag())
    .addOption(kubernetesVersionFlag("the scenario's, or 1.34"))
    .addOption(runtimeFlag("the scenario's, or containerd"))
    .addHelpText("after", SERVE_EXAMPLES)
    .action(async (path: string | undefined, flags: ServeFlags) => {
      const { serveScenario } = await import("./serve");
      await serveScenario(path, flags, terminal);
    });
  return program;
}

/** Returns the exit code, and never throws: Node's code for a crash is 1, which would read as findings. */
export async function runCommand(args: readonly string[], terminal: Terminal): Promise<number> {
  let code: number = EXIT.clean;
  try {
    await programFor(terminal, (result) => (code = result)).parseAsync(args, { from: "user" });
    return code;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clean : EXIT.badInput;
    const message =
      error instanceof SimulationError
        ? error.message
        : `this is a bug in kubelet-sim. Please report it.\n${error instanceof Error ? error.stack : error}`;
    terminal.stderr.write(`error: ${printableLines(message)}\n`);
    return error instanceof AssumptionError ? EXIT.findings : EXIT.badInput;
  }
}

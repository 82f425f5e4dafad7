// Only the flags. What they run is loaded when it is asked for, so that the other commands start no slower.
import { InvalidArgumentError, type Command } from "commander";
import { parseDuration } from "../clock/duration";
import { InputError } from "../errors";
import { signalNamed } from "../process/signals";
import { wholeNumber } from "./flags";
import type { MeasureFlags } from "./measure";
import type { Terminal } from "./terminal";

const EXAMPLES = `
Examples:
  kubelet-sim measure --port 8080 --readiness /ready -- node server.js > behaviors.yaml
  kubelet-sim measure --manifest k8s/web.yaml -- ./server
  docker inspect example/web:1 | kubelet-sim measure --image -
  kubectl get pods,events -o json | kubelet-sim measure --pods -`;

function duration(text: string): number {
  try {
    return parseDuration(text);
  } catch (error) {
    throw error instanceof InputError ? new InvalidArgumentError(error.problem) : error;
  }
}

/** Without `--`, a flag such as the program's own --port would be taken from it. */
function refuseFlagsAfter(command: readonly string[], words: readonly string[]): void {
  const last = words.slice(words.length - command.length);
  if (command.some((word, index) => word !== last[index]))
    throw new InputError("the command", "a flag follows it. Give it last, after --, as in `--port 80 -- node app.js`");
}

export function addMeasureCommand(program: Command, terminal: Terminal): void {
  program
    .command("measure")
    .summary("find out what an app does, and print its behaviour file")
    .description(
      "Prints a behaviour file, which describes what an app does. The values come from starting and stopping a " +
        "program under a light load, from an image's configuration, or from the status of a cluster's pods. " +
        "A comment says how each value was found.",
    )
    .usage("[options] [-- command...]")
    .argument("[command...]", "the program and its arguments, run without a shell")
    .option("--port <number>", "the port on which the program listens, on localhost", (text) =>
      wholeNumber(text, 1, 65_535),
    )
    .option("--path <path>", "the path for the GET requests that are sent as load (default: /)")
    .option("--tcp", "only open connections, for a program that does not speak plain HTTP")
    .option("--readiness <path>", "the readiness probe's path")
    .option("--liveness <path>", "the liveness probe's path")
    .option("--startup <path>", "the startup probe's path")
    .option("--manifest <file>", "take the port, probes, stop signal, grace period and match from this manifest")
    .option("--signal <name>", "the stop signal (default: SIGTERM)", signalNamed)
    .option("--runs <count>", "how many times to measure (default: 3)", (text) => wholeNumber(text, 1, 100))
    .option("--timeout <duration>", "how long to wait for the program to start (default: 1m)", duration)
    .option("--grace-period <duration>", "how long to wait for the program to exit (default: 30s)", duration)
    .option("--as-pid-1", "run the program as PID 1 of a new PID namespace, with Linux's unshare")
    .option("--image <file>", "the JSON of docker inspect, skopeo inspect --config or crane config, or -")
    .option("--pods <file>", "the output of kubectl get pods,events -o json, or -")
    .option("--workload <name>", "the workload that the behaviour is for")
    .option("--container <name>", "the container that the behaviour is for")
    .addHelpText("after", EXAMPLES)
    .action(async (command: string[], flags: MeasureFlags) => {
      refuseFlagsAfter(command, program.args);
      const { printBehaviorFile } = await import("./measure");
      await printBehaviorFile(command, flags, terminal);
    });
}

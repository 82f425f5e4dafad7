import { CallbackError, InputError } from "../errors";
import { printable, printableLines } from "../escape";
import { startServer } from "../server/start";
import { Failure } from "../server/time/failure";
import { Paced } from "../server/time/paced";
import { readBehaviorFile } from "../simulation/behavior-file";
import { prepareScenario } from "../simulation/scenario";
import { worldOf, type Simulation } from "../simulation/simulation";
import type { Assumption } from "../trace/assumptions";
import type { ClusterFlags } from "./flags";
import { nameOf, readText } from "./read-input";
import type { Terminal } from "./terminal";

export interface ServeFlags extends ClusterFlags {
  readonly port?: number;
  readonly speed: number;
  readonly behaviors?: string;
  readonly nodes?: number;
  readonly seed?: number;
}

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}

async function simulationFor(path: string | undefined, flags: ServeFlags, terminal: Terminal): Promise<Simulation> {
  const { behaviors, kubernetesVersion, runtime, nodes, seed } = flags;
  if (path === "-" && behaviors === "-")
    throw new InputError("--behaviors", "the standard input cannot hold both the behaviours and the scenario");
  const scenario = path === undefined ? { until: "0s" } : await readText(path, terminal);
  const file =
    behaviors === undefined ? undefined : readBehaviorFile(await readText(behaviors, terminal), nameOf(behaviors));

  const options = { kubernetesVersion, runtime, nodes, seed, filename: path && nameOf(path) };
  // Clients work out ages from their own clocks. Nobody could read the trace, and it would only grow.
  const { simulation, steps } = prepareScenario(scenario, options, { startTime: new Date(), trace: "off" });
  simulation.accept(...(file?.accept ?? []));
  simulation.behave(...(file?.behaviors ?? []));
  for (const { at, take } of steps) simulation.after(at, take);
  return simulation;
}

function report({ id, level, message, accepted }: Assumption, { stderr }: Terminal): void {
  if (!accepted) stderr.write(`${printable(`${level} ${id}: ${message}`)}\n`);
}

/** A client sees only healthy pods, so this is the one place where a user learns what was made up. */
function reportAssumptions(simulation: Simulation, terminal: Terminal): void {
  // Not `simulation.assumptions`, which would call a behaviour unmatched before a client has made its pod.
  for (const assumption of worldOf(simulation).cluster.assumptions.all) report(assumption, terminal);
  simulation.on("assumption.made", ({ assumption }) => report(assumption, terminal));
  simulation.on("request.refused", ({ code, message }) => {
    terminal.stderr.write(printableLines(`refused with ${code}: ${message}\n`));
  });
}

/** Serves until it is interrupted, or until the simulation throws. */
export async function serveScenario(path: string | undefined, flags: ServeFlags, terminal: Terminal): Promise<void> {
  const simulation = await simulationFor(path, flags, terminal);
  let stop = (): void => undefined;
  const stopped = new Promise<void>((resolve) => (stop = resolve));
  reportAssumptions(simulation, terminal);
  const server = await startServer(simulation, new Paced(simulation, flags.speed, new Failure(stop)), flags.port);
  for (const signal of STOP_SIGNALS) process.on(signal, stop);

  const { kubernetesVersion } = simulation.settings;
  terminal.stderr.write(
    `Serving Kubernetes ${kubernetesVersion} at ${server.url}, at speed ${flags.speed}. Ctrl-C stops it.\n`,
  );
  terminal.stdout.write(`export KUBECONFIG=${shellWord(server.kubeconfig)}\n`);
  await stopped;
  for (const signal of STOP_SIGNALS) process.off(signal, stop);
  await server.close().catch((error: unknown) => {
    // The only callbacks here are the scenario's steps, whose errors name their own place.
    throw error instanceof CallbackError ? error.cause : error;
  });

  for (const assumption of simulation.assumptions) if (assumption.kind === "unmatched") report(assumption, terminal);
}

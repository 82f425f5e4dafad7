import { printable, printableJson } from "../escape";
import { timelineSvg } from "../render/svg";
import { timeline } from "../render/timeline";
import { counted } from "../render/words";
import { runScenario } from "../simulation/scenario";
import type { Simulation } from "../simulation/simulation";
import type { Traffic } from "../simulation/traffic-handle";
import type { ClusterFlags } from "./flags";
import { nameOf, readText } from "./read-input";
import { FORMAT_VERSION, hasColor, type Terminal } from "./terminal";

export interface RunFlags extends ClusterFlags {
  readonly seed?: number;
  readonly output: "text" | "json" | "svg";
}

function countsOf(traffic: Traffic): object {
  const { ref, sent, served, failed, refused, errored, cut, timedOut, unrouted, inFlight, windows } = traffic;
  return { ref, sent, served, failed, refused, errored, cut, timedOut, unrouted, inFlight, windows };
}

/** One record to a line, and in pieces: a long trace is more text than one string can hold. */
function* jsonOf(sim: Simulation): Generator<string> {
  const { settings, now: until, assumptions, traffics, trace } = sim;
  const head = { formatVersion: FORMAT_VERSION, settings, until, assumptions, traffic: traffics.map(countsOf) };
  yield `${printableJson(head, 2).slice(0, -"\n}".length)},\n  "trace": [`;
  for (const [index, record] of trace.entries()) yield `${index > 0 ? "," : ""}\n    ${printableJson(record)}`;
  yield "\n  ]\n}\n";
}

function textOf(sim: Simulation, color: boolean): string {
  const { kubernetesVersion, runtime, seed } = sim.settings;
  // The timeline lists only guesses, and nothing in it would show that a part of the input was left out.
  const leftOut = sim.assumptions.filter(({ kind, accepted }) => kind === "exported" && !accepted);
  const summary = [
    ...leftOut.map(({ id, message }) => `note ${id}: ${message}`),
    ...sim.traffics.map(({ ref, sent, failed }) => `${ref}: ${failed} of ${counted(sent, "request")} failed.`),
    `Kubernetes ${kubernetesVersion}, ${runtime}, seed ${seed}.`,
  ];
  return `${timeline(sim, { color })}\n\n${summary.map(printable).join("\n")}\n`;
}

export async function playScenario(path: string, { output, ...flags }: RunFlags, terminal: Terminal): Promise<void> {
  const sim = runScenario(await readText(path, terminal), { ...flags, filename: nameOf(path) });
  if (output === "json") for (const piece of jsonOf(sim)) terminal.stdout.write(piece);
  else terminal.stdout.write(output === "svg" ? `${timelineSvg(sim).trimEnd()}\n` : textOf(sim, hasColor(terminal)));
}

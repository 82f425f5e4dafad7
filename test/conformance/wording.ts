import type { CoreV1Event, KubernetesObject, V1Pod } from "@kubernetes/client-node";
import { blanked } from "./blanks";
import { containersOf } from "./describe";
import { linesOfStatus } from "./status";
import type { Observation, TraceLine } from "./trace";

/** What the takes of a scenario said, with no times. */
export interface Wording {
  /** The lines of every take. */
  always: string[];
  /** The Events of only some takes. */
  sometimes: string[];
}

const EVENT = /^\w+ (Normal|Warning) \w+:/;

/** What is said only when one component acts a few milliseconds before another, which the simulator does not model. */
const RACE = /skip schedule deleting pod|NoPods|CONTAINER_EXITED|StatefulSet \w+ (Recreating\w+|\w+Delete):/;

function lineOfEvent({ involvedObject, type, reason, message = "" }: CoreV1Event): string {
  return `${involvedObject.kind} ${type} ${reason}: ${blanked(message)}`.trim();
}

/**
 * A pod that the kubelet has reported on: its conditions, its generations, and why its containers wait. What a release
 * lacks shows in the lines too, so that the simulator may not add it.
 */
function linesOfPod(pod: V1Pod): string[] {
  const { metadata, status } = pod;
  if (!status?.containerStatuses) return [];
  const conditions = status.conditions ?? [];
  const types = conditions.map(({ type }) => type).sort();
  const ready = conditions.find(({ type }) => type === "Ready");
  const generations = [
    `metadata ${metadata?.generation ?? "none"}`,
    `status ${status.observedGeneration ?? "none"}`,
    `Ready ${ready?.observedGeneration ?? "none"}`,
  ];
  const waits = containersOf(pod).flatMap(({ state }) =>
    state?.waiting?.message ? [`waiting: ${state.waiting.reason}: ${blanked(state.waiting.message)}`] : [],
  );
  return [`conditions: ${types.join(", ")}`, `generations: ${generations.join(", ")}`, ...waits];
}

/** The header and the rows of `kubectl get pods`, without names and ages. */
export function linesOfTable(text: string): string[] {
  const rows = text.split("\n").map((row) => row.split(/ {3,}/).slice(1, -1).join(" | "));
  return rows.filter(Boolean).map((row) => `kubectl: ${row.replace(/\(\w+ ago\)/, "(AGE ago)")}`);
}

function linesOfObject(object: KubernetesObject): string[] {
  if (object.kind === "Event") return [lineOfEvent(object as CoreV1Event)];
  return [...(object.kind === "Pod" ? linesOfPod(object as V1Pod) : []), ...linesOfStatus(object)];
}

/** Each different Event, field of a status and row of the pod table in a trace, real or simulated, with no times. */
export function linesOf(trace: Iterable<TraceLine>): string[] {
  const lines = [...(trace as Iterable<Observation>)].flatMap((line) => {
    if (line.type === "kubectl.pods") return linesOfTable(line.text);
    return "object" in line ? linesOfObject(line.object) : [];
  });
  return [...new Set(lines)].sort();
}

export function wordingOf(takes: TraceLine[][]): Wording {
  const said = takes.map(linesOf);
  const all = [...new Set(said.flat())].sort();
  const isRequired = (line: string): boolean => !RACE.test(line) && said.every((lines) => lines.includes(line));
  return {
    always: all.filter(isRequired),
    sometimes: all.filter((line) => EVENT.test(line) && !isRequired(line)),
  };
}

export function unsaid(said: string[], { always }: Wording): string[] {
  return always.filter((line) => !said.includes(line)).map((line) => `never says: ${line}`);
}

/** The Events that no take had. The lab does not watch those of objects outside a scenario's namespaces. */
export function invented(said: string[], { always, sometimes }: Wording): string[] {
  const watched = said.filter((line) => EVENT.test(line) && !/^(Node|PersistentVolume) /.test(line));
  const real = [...always, ...sometimes];
  return watched.filter((line) => !RACE.test(line) && !real.includes(line)).map((line) => `alone says: ${line}`);
}

import type { CoreV1Event, V1Pod } from "@kubernetes/client-node";
import { containersOf } from "./describe";
import type { Observation, TraceLine } from "./trace";

/** What differs from run to run, or names the lab's program in place of the scenario's. */
const BLANKS: [RegExp, string][] = [
  [/[0-9a-f]{8}-[0-9a-f-]{27}/g, "UID"],
  [/ "[0-9a-f]{64}"/g, ""],
  [/\d+\.\d+\.\d+\.\d+:\d+(\/[\w/]*)?/g, "ADDRESS"],
  [/-[bcdfghjklmnpqrstvwxz2456789]{5,10}\b/g, "-RANDOM"],
  [/\/puppet \w+ \w+|\/bin\/\w+/g, "COMMAND"],
  [/Container image "[^"]+"/, "Container image IMAGE"],
  [/(failed to resolve reference "[^"]+": ).*/, "$1CAUSE"],
  [/(, available: |was using )\d+\w*/g, "$1AMOUNT"],
  [/(failed to drain exec process io: )+/, ""],
];

/** What is said only when one component acts a few milliseconds before another, which the simulator does not model. */
const RACE = /skip schedule deleting pod|NoPods|CONTAINER_EXITED|StatefulSet \w+ (Recreating\w+|\w+Delete):/;

const blanked = (message: string): string =>
  BLANKS.reduce((text, [pattern, blank]) => text.replace(pattern, blank), message);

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

/** Each different Event, line about a pod and row of the pod table in a trace, real or simulated, with no times. */
export function wordingOf(trace: Iterable<TraceLine>): string[] {
  const lines = [...(trace as Iterable<Observation>)].flatMap((line) => {
    if (line.type === "kubectl.pods") return linesOfTable(line.text);
    if (!("object" in line)) return [];
    if (line.object.kind === "Pod") return linesOfPod(line.object as V1Pod);
    return line.object.kind === "Event" ? lineOfEvent(line.object as CoreV1Event) : [];
  });
  return [...new Set(lines)].sort();
}

/** What every take said. */
export function commonWording(takes: TraceLine[][]): string[] {
  const [first = [], ...others] = takes.map(wordingOf);
  return first.filter((line) => !RACE.test(line) && others.every((other) => other.includes(line)));
}

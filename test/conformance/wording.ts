import type { CoreV1Event } from "@kubernetes/client-node";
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
  [/(failed to drain exec process io: )+/, ""],
];

/** What is said only when one component acts a few milliseconds before another, which the simulator does not model. */
const RACE = /skip schedule deleting pod|NoPods|CONTAINER_EXITED|StatefulSet \w+ (Recreating\w+|\w+Delete):/;

function lineOfEvent({ involvedObject, type, reason, message = "" }: CoreV1Event): string {
  const blanked = BLANKS.reduce((text, [pattern, blank]) => text.replace(pattern, blank), message);
  return `${involvedObject.kind} ${type} ${reason}: ${blanked}`.trim();
}

/** The header and the rows of `kubectl get pods`, without names and ages. */
export function linesOfTable(text: string): string[] {
  const rows = text.split("\n").map((row) => row.split(/ {3,}/).slice(1, -1).join(" | "));
  return rows.filter(Boolean).map((row) => `kubectl: ${row.replace(/\(\w+ ago\)/, "(AGE ago)")}`);
}

/** Each different Event and row of the pod table in a trace, real or simulated, with no times. */
export function wordingOf(trace: Iterable<TraceLine>): string[] {
  const lines = [...(trace as Iterable<Observation>)].flatMap((line) => {
    if (line.type === "kubectl.pods") return linesOfTable(line.text);
    return "object" in line && line.object.kind === "Event" ? lineOfEvent(line.object as CoreV1Event) : [];
  });
  return [...new Set(lines)].sort();
}

/** What every take said. */
export function commonWording(takes: TraceLine[][]): string[] {
  const [first = [], ...others] = takes.map(wordingOf);
  return first.filter((line) => !RACE.test(line) && others.every((other) => other.includes(line)));
}

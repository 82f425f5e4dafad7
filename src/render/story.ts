import { formatDuration } from "../clock/duration";
import type { Event, KubeObject } from "../objects/types";
import type { TraceRecord, TraceType } from "../trace/records";
import { changesIn, type Change } from "./changes";
import { phraseOf, whoOf } from "./describe";
import type { Excerpt } from "./excerpt";
import { counted } from "./words";

/** One thing that happened, or a run of the same thing. */
export interface Entry extends Change {
  readonly at: number;
  readonly isBad?: boolean;
  readonly isStep?: boolean;
  times: number;
  lastAt: number;
}

/** Steps whose effect has a record of its own at the same instant. */
const FAULTS = new Set([
  "hang",
  "crash",
  "outage",
  "shutdown",
  "powerOff",
  "boot",
  "partition",
  "heal",
  "restartKubelet",
]);
/** Warnings that repeat a record. */
const ECHOES =
  /^(Unhealthy|Preempting|Resize(Deferred|Infeasible|Error)|Failed(PreStop|PostStart)Hook|BackOff: Back-off restarting|Failed: Error: (ErrImage|ImagePull|InvalidImageName))/;

const ALWAYS_BAD = new Set<TraceType>([
  "container.startFailed",
  "container.blocked",
  "container.hung",
  "container.backOff",
  "dependency.down",
  "hook.abandoned",
  "request.refused",
]);

function isBad(record: TraceRecord): boolean {
  if ("result" in record) return record.result !== "success";
  if (record.type === "container.exited") return record.exitCode !== 0;
  if (record.type === "container.signaled") return record.ignored || record.shell !== undefined;
  if (record.type === "hook.finished") return record.error !== undefined;
  if ("object" in record) return (record.object as Event).type === "Warning";
  return ALWAYS_BAD.has(record.type);
}

function addsSomething(record: TraceRecord, what: string): boolean {
  if ("object" in record) return isBad(record) && !ECHOES.test(what);
  if (record.type === "request.made") return !FAULTS.has(record.verb);
  if (record.type === "pod.stopping") return record.reason !== "Deleted" && record.reason !== "Finished";
  return true;
}

/** Records with the same key continue each other's run, for as long as they say the same. */
function runKeyOf(record: TraceRecord): string | undefined {
  if (record.type === "probe.finished") return `${record.uid}/${record.container}/${record.probe}`;
  if (record.type === "container.backOff") return `${record.uid}/${record.container}/backOff`;
  if (record.type === "controller.decided") return `${record.namespace}/${record.subject}`;
  if (!("object" in record)) return undefined;
  const { involvedObject, reason } = record.object as Event;
  return `${involvedObject.uid}/${reason}`;
}

const OUTCOMES = {
  refused: "refused",
  errored: "answered with an error",
  cut: "cut off",
  timedOut: "timed out",
  unrouted: "unrouted",
} as const;

function failedRequests({ traffics, from: earliest }: Excerpt): Entry[] {
  return traffics.flatMap(({ ref, windows }) =>
    windows.map(({ from, to, outcome, requests, pod, namespace, cause }) => {
      // Requests in flight arrived earlier, but fail together at the window's end.
      const at = Math.max(outcome === "cut" ? to : from, earliest);
      const until = outcome === "cut" ? "" : `, until ${formatDuration(to)}`;
      const what = `${counted(requests, "request")}${pod ? ` to ${ref}` : ""} ${OUTCOMES[outcome]}${until}. ${cause}`;
      return { at, who: { ref: pod ? `pod/${pod}` : ref, namespace }, what, isBad: true, times: 1, lastAt: at };
    }),
  );
}

/** What is worth telling, in order. */
export function storyOf(excerpt: Excerpt): Entry[] {
  const entries: Entry[] = [];
  const versions = new Map<string, KubeObject>();
  const runs = new Map<string, Entry>();
  let failedStart: number | undefined;

  const tell = (record: TraceRecord): void => {
    const { at, type } = record;
    if (type === "container.started")
      for (const probe of ["startup", "liveness", "readiness"])
        runs.delete(`${record.uid}/${record.container}/${probe}`);
    // A threshold of one is reached by the very result that has just been told.
    if (type === "probe.changed" && record.count === 1)
      if (runs.get(`${record.uid}/${record.container}/${record.probe}`)?.lastAt === at) return;

    if (type === "container.startFailed") failedStart = record.id;
    // The runtime's own words for it add nothing.
    if ("object" in record && failedStart !== undefined && record.cause === failedStart) return;

    const what = phraseOf(record);
    if (what === undefined || !addsSomething(record, what)) return;
    const key = runKeyOf(record);
    const run = key === undefined ? undefined : runs.get(key);
    if (run?.what === what) return void Object.assign(run, { times: run.times + 1, lastAt: at });
    const isStep = type === "request.made";
    const entry = { at, who: whoOf(record), what, isBad: isBad(record), isStep, times: 1, lastAt: at };
    entries.push(entry);
    if (key !== undefined) runs.set(key, entry);
  };

  for (const record of excerpt.records) {
    const { at } = record;
    if ("object" in record && record.object.kind !== "Event") {
      const { uid } = record.object.metadata;
      const changes = at >= excerpt.from ? changesIn(record, versions.get(uid), excerpt) : [];
      entries.push(...changes.map((change) => ({ ...change, at, times: 1, lastAt: at })));
      versions.set(uid, record.object);
    } else if (at >= excerpt.from) tell(record);
  }
  return [...entries, ...failedRequests(excerpt)].sort((a, b) => a.at - b.at);
}

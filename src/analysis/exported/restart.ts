// Why a container of a real cluster was restarted. Its status says how it ended, but not whether the kubelet ended it.
import { formatDuration, SECOND } from "../../clock/duration";
import { probeOf } from "../../objects/pod";
import { parseTime } from "../../objects/time";
import type { ContainerState, Probe } from "../../objects/types";
import { counted } from "../../render/words";
import type { ExportedContainer, PodEvent } from "./containers";
import { givesUpAfter, ROUNDING } from "./probe-times";

type Terminated = NonNullable<ContainerState["terminated"]>;
type Killer = "startup" | "liveness" | "postStart";

export type Cause = Killer | "oom" | "exit" | "start" | "node" | "changed" | "unknown";

export interface Restart {
  readonly of: ExportedContainer;
  readonly exitCode: number;
  /** Of the run that ended last; `undefined` if the status does not say. */
  readonly ranFor: number | undefined;
  readonly cause: Cause;
  /** A sentence. */
  readonly why: string;
  /** For a probe's kill, where the probe seems never to have passed: the port was still closed at this age. */
  readonly closedUntil?: number;
}

type Verdict = Pick<Restart, "cause" | "why" | "closedUntil">;

/** One ended run, and all that is known around it. */
interface Run extends ExportedContainer {
  readonly ended: Terminated;
  readonly startedAt: number;
  readonly finishedAt: number;
}

const [SIGKILL, SIGTERM] = [137, 143];
/** The kubelet never sends these. */
const FAULTS: Readonly<Record<number, string>> = {
  132: "SIGILL",
  134: "SIGABRT",
  135: "SIGBUS",
  136: "SIGFPE",
  139: "SIGSEGV",
};
/** The kubelet gives a process this long, even after a preStop hook has used up the grace period. */
const LEAST_GRACE = 2 * SECOND;
/** The kubelet drops most of a pod's Events after this many (client-go's events_cache.go). */
const EVENT_BURST = 25;
const LONGEST_QUOTE = 300;
const KILLERS = { startup: "startup probe", liveness: "liveness probe", postStart: "postStart hook" } as const;

function quote(message: string): string {
  return JSON.stringify(message.length > LONGEST_QUOTE ? `${message.slice(0, LONGEST_QUOTE)}…` : message);
}

/** Since an Event stands for many, it counts if its last lies in the run, or if there is one for every restart. */
function happenedIn({ startedAt, finishedAt, status }: Run, { first, last, count }: PodEvent): boolean {
  if (last < startedAt || first > finishedAt + ROUNDING) return false;
  return (last > startedAt && last <= finishedAt + ROUNDING) || count >= status.restartCount;
}

function byStatus({ ended, container, status }: Run): Verdict | undefined {
  const { reason = "", exitCode, message } = ended;
  const limit = container.resources.limits?.memory;
  if (reason === "OOMKilled")
    return {
      cause: "oom",
      why: `It ran out of memory, ${limit ? `with a limit of ${limit}` : "and has no limit of its own"}.`,
    };
  if (reason === "StartError" || reason === "ContainerCannotRun")
    return { cause: "start", why: `The runtime could not start it${message ? `: ${quote(message)}` : ""}.` };
  if (reason.endsWith("Unknown"))
    return { cause: "node", why: "The runtime lost track of it, most likely since its node was restarted." };
  if (status.state.waiting?.reason === "PostStartHookError")
    return { cause: "postStart", why: "Its postStart hook failed, and the kubelet killed it." };
  return FAULTS[exitCode] ? { cause: "exit", why: `It crashed with ${FAULTS[exitCode]}.` } : undefined;
}

function probeVerdict(run: Run, cause: "startup" | "liveness", killedAt: number): Verdict {
  const isFailure = (event: PodEvent): boolean =>
    event.reason === "Unhealthy" && event.message.toLowerCase().startsWith(cause) && event.last >= run.startedAt;
  const failure = run.events
    .filter(isFailure)
    .sort((a, b) => a.count - b.count)
    .at(-1);
  const said = failure ? `: ${quote(failure.message)}` : "";
  const probe = probeOf(run.container, cause);
  const gaveUpAtOnce = probe && killedAt - run.startedAt <= givesUpAfter(probe).most + ROUNDING;
  if (gaveUpAtOnce && failure?.message.includes("connection refused"))
    return {
      cause,
      why: `Its ${cause} probe failed, and it was killed before it was listening${said}.`,
      closedUntil: givesUpAfter(probe).least,
    };
  return { cause, why: `Its ${cause} probe failed, and the kubelet killed it${said}.` };
}

function byEvents(run: Run): Verdict | undefined {
  for (const event of run.events.filter((each) => happenedIn(run, each)).sort((a, b) => b.last - a.last)) {
    const { reason, message } = event;
    const [, probe] = (reason === "Killing" && /failed (startup|liveness) probe/.exec(message)) || [];
    if (probe) return probeVerdict(run, probe as "startup" | "liveness", Math.min(event.last, run.finishedAt));
    if (reason === "FailedPostStartHook")
      return { cause: "postStart", why: "Its postStart hook failed, and the kubelet killed it." };
    if (reason === "Killing" && /definition changed|resize/.test(message))
      return { cause: "changed", why: "The kubelet restarted it, since its image or its resources were changed." };
    if (reason === "SandboxChanged") return { cause: "node", why: "Its pod's sandbox had died, and was recreated." };
  }
  return undefined;
}

/** Whether the Events would show a kill, had there been one. */
function eventsRuleOutKill({ events, startedAt }: Run): boolean {
  const sawStart = events.some(({ reason, last }) => reason === "Started" && last >= startedAt - ROUNDING);
  const total = events.reduce(
    (sum, { reason, count }) => sum + (/^(Pull|Created|Started)/.test(reason) ? count : 0),
    0,
  );
  return sawStart && total < EVENT_BURST && !events.some(({ reason }) => reason === "Killing");
}

/** Whether it ended just when the probe would have had it killed, had that never passed. */
function fitsProbe({ ended, pod, startedAt, finishedAt }: Run, probe: Probe): boolean {
  const { least, most } = givesUpAfter(probe);
  const grace = (probe.terminationGracePeriodSeconds ?? pod.spec.terminationGracePeriodSeconds) * SECOND;
  const ranFor = finishedAt - startedAt;
  if (ended.exitCode === SIGTERM) return ranFor >= least && ranFor <= most + 2 * ROUNDING;
  return ended.exitCode === SIGKILL && ranFor >= least + grace && ranFor <= most + grace + LEAST_GRACE + ROUNDING;
}

/** What could have had the kubelet kill it so soon. */
function possibleKillers(run: Run): Killer[] {
  const { container, startedAt, finishedAt } = run;
  const hadTime = (probe?: Probe): boolean =>
    probe !== undefined && !(finishedAt - startedAt < givesUpAfter(probe).least);
  const could = {
    startup: hadTime(container.startupProbe),
    liveness: hadTime(container.livenessProbe),
    postStart: container.lifecycle?.postStart,
  };
  return (["startup", "liveness", "postStart"] as const).filter((killer) => could[killer]);
}

function byTiming(run: Run): Verdict {
  const { exitCode } = run.ended;
  const killers = eventsRuleOutKill(run) ? [] : possibleKillers(run);
  const signal = exitCode === SIGKILL ? "SIGKILL" : exitCode === SIGTERM ? "SIGTERM" : undefined;
  if (killers.length === 0 && signal)
    return {
      cause: "unknown",
      why: `The cause is unknown: that code means ${signal}, but no probe or hook caused it.`,
    };
  if (killers.length === 0)
    return { cause: "exit", why: exitCode === 0 ? "It ended by itself, with no error." : "It failed by itself." };

  const cause = run.container.startupProbe ? "startup" : "liveness";
  const probe = probeOf(run.container, cause);
  if (probe && fitsProbe(run, probe)) {
    const why = `Most likely its ${cause} probe never passed, and the kubelet killed it: it ended just when the probe gives up`;
    const grace = exitCode === SIGKILL ? ", plus the grace period" : "";
    return { cause, why: `${why}${grace}.`, closedUntil: givesUpAfter(probe).least };
  }
  const suspects = killers.map((killer) => KILLERS[killer]).join(" or ");
  const other = signal ? `something else sent ${signal}` : "it ended by itself";
  return {
    cause: "unknown",
    why: `The cause is unknown: its ${suspects} may have caused it to be killed, or ${other}. Its Events from that time would show which.`,
  };
}

/** The end that led to the latest restart; `undefined` if there has been none, and none is due. */
export function lastRestart(exported: ExportedContainer): Restart | undefined {
  const { restartCount, state, lastState } = exported.status;
  const ended = lastState.terminated;
  if (restartCount === 0 && !(ended && state.waiting)) return undefined;
  if (!ended)
    return {
      of: exported,
      exitCode: NaN,
      ranFor: undefined,
      cause: "unknown",
      why: "The cause is unknown: its status no longer describes the run that ended.",
    };

  // A process that never started has the time 0.
  const [startedAt, finishedAt] = [parseTime(ended.startedAt ?? "") || NaN, parseTime(ended.finishedAt ?? "")];
  const run = { ...exported, ended, startedAt, finishedAt };
  const ranFor = finishedAt >= startedAt ? finishedAt - startedAt : undefined;
  return { of: exported, exitCode: ended.exitCode, ranFor, ...(byStatus(run) ?? byEvents(run) ?? byTiming(run)) };
}

/** For each cause among one container's pods, that of the pod with the most restarts. The most frequent come first. */
export function restartsByCause(group: readonly ExportedContainer[]): Restart[] {
  const all = group.flatMap((exported) => lastRestart(exported) ?? []);
  all.sort((a, b) => b.of.status.restartCount - a.of.status.restartCount);
  return all.filter((restart) => all.find(({ cause }) => cause === restart.cause) === restart);
}

export function describeRestart({ of: { pod, status }, exitCode, ranFor, why }: Restart): string {
  const restarts =
    status.restartCount > 0 ? `has restarted ${counted(status.restartCount, "time")}` : "waits to restart";
  const after = ranFor === undefined ? "" : ` after ${formatDuration(ranFor)}`;
  const end = Number.isNaN(exitCode) ? "" : `, and last ended with exit code ${exitCode}${after}`;
  return `In pod ${pod.metadata.name} it ${restarts}${end}. ${why}`;
}

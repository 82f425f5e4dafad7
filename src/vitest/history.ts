// The matchers of what has happened. None of them advances the clock.
import { runsOf, type Run } from "../analysis/explain/container";
import { Evidence, lastOf, ofType, when } from "../analysis/explain/evidence";
import type { Question } from "../analysis/explain/guess-table";
import { decidingGuesses, guessesDecidingTraffic } from "../analysis/explain/guesses";
import { formatDuration } from "../clock/duration";
import { InputError, UsageError } from "../errors";
import { restartsOnFailure, shouldRestart } from "../kubelet/restart-policy";
import { allContainers, isPod, isTerminal, isTerminating, roleOf } from "../objects/pod";
import { SHELL_FAULTS } from "../render/describe";
import { counted } from "../render/words";
import type { PodHandle } from "../simulation/handles";
import { worldOf } from "../simulation/simulation";
import type { TraceRecord } from "../trace/records";
import { questionsBehind } from "./event-reasons";
import { asHandle, asPod, asTraffic, wholeEvidence } from "./subjects";
import { conclude, type MatcherResult, type MatcherState, type Verdict } from "./verdict";

const MOST_WINDOWS = 5;

type Exit = TraceRecord<"container.exited">;
type Answer = Pick<Verdict, "holds" | "found" | "at">;

function lastRuns(evidence: Evidence, { object }: PodHandle): Run[] {
  return allContainers(object.spec).flatMap(({ name }) => runsOf(evidence, object, name).slice(-1));
}

/** A process that ends on the stop signal may give any code, as many give 143. One that ends by itself must succeed. */
function isViolent({ endedBy, exitCode }: Exit): boolean {
  return endedBy === "itself" ? exitCode !== 0 : endedBy !== "stopSignal";
}

/** The exit code is the shell's, and hides that the kernel killed the app when PID 1 ended. */
function killedTheApp({ shell }: TraceRecord<"container.signaled">): boolean {
  return shell === "exited" || shell === "didNotWait";
}

function hasEnded(run: Run): boolean {
  return run.some(({ type }) => type === "container.exited" || type === "container.startFailed");
}

function violentEnd(exit: Exit): string {
  const how = {
    oom: "was OOMKilled",
    crash: "crashed",
    itself: `failed by itself with exit code ${exit.exitCode}`,
    powerLoss: "lost its node's power",
  }[exit.endedBy as string];
  return `container ${exit.container} ${how ?? "was killed by SIGKILL"} ${when(exit)}`;
}

/** A test that ends between a container's failure and its restart has not shown that there is none. */
function restartUnderWay(evidence: Evidence, { object, deleted, terminating }: PodHandle): string | undefined {
  if (deleted || terminating || isTerminal(object) || lastOf(evidence.about(object), "pod.stopping")) return undefined;
  const { spec } = object;
  const sandbox = worldOf(evidence.simulation).hosts.sandboxOf(object);
  const failed = allContainers(spec).find((container) => {
    const exit = sandbox?.run(container.name)?.exit;
    const isKilled = lastOf(runsOf(evidence, object, container.name).at(-1) ?? [], "container.killing");
    if (!exit) return isKilled && restartsOnFailure(spec, container);
    if (!sandbox?.status.ready || (exit.code === 0 && roleOf(spec, container.name) === "init")) return false;
    return shouldRestart(spec, container, exit.code);
  });
  return failed && `the first restart of container ${failed.name} is still under way`;
}

export function toHaveRestarted(this: MatcherState, received: unknown, times?: number): MatcherResult {
  const pod = asPod("toHaveRestarted", received);
  if (times !== undefined && !(Number.isInteger(times) && times >= 0))
    throw new InputError("times", "must be a whole number, 0 or more");
  const evidence = new Evidence(pod.simulation);
  const sandbox = worldOf(pod.simulation).hosts.sandboxOf(pod.object);
  // The API's count trails the truth, and by a long way behind a partition.
  const starts = [
    lastRuns(evidence, pod).flatMap((run) => ofType(run, "container.started")),
    allContainers(pod.object.spec).flatMap(({ name }) => sandbox?.run(name)?.spec ?? []),
    pod.containers.filter(({ containerID }) => containerID),
  ];
  const counts = starts.map((each) => each.reduce((sum, { restartCount }) => sum + restartCount, 0));
  const restarts = Math.max(pod.restarts, ...counts);
  const open =
    starts.flat().length === 0
      ? "none of its containers has started"
      : restarts === 0 && !times && restartUnderWay(evidence, pod);
  return conclude(this, evidence, {
    subject: pod,
    expected: `to have restarted${times === undefined ? "" : ` ${counted(times, "time")}`}`,
    holds: open ? undefined : times === undefined ? restarts > 0 : restarts === times,
    found: open || `it has restarted ${counted(restarts, "time")}`,
    guesses: decidingGuesses(evidence, pod, ["restarts"]),
  });
}

/** From when the end of a container is part of how the pod stopped. */
function stoppingSince(evidence: Evidence, { object }: PodHandle): number {
  const stopping = lastOf(evidence.about(object), "pod.stopping");
  // The exit that finished the pod counts, though only its sidecars are then told to stop.
  if (stopping?.reason === "Finished") return 0;
  // The kubelet can be slow to take up a deletion.
  const deletion = evidence.versionsOf(object).find((version) => isTerminating(version.object));
  return Math.min(stopping?.at ?? Infinity, deletion?.at ?? Infinity);
}

function howItStopped(evidence: Evidence, pod: PodHandle): Answer {
  const runs = lastRuns(evidence, pod);
  const exits = runs
    .filter((run) => lastOf(run, "container.killing") ?? lastOf(run, "container.exited")?.endedBy === "powerLoss")
    .flatMap((run) => ofType(run, "container.exited"));
  const wasStopped = lastOf(evidence.about(pod.object), "pod.stopping") !== undefined;
  const since = stoppingSince(evidence, pod);
  const others = runs.flatMap((run) => ofType(run, "container.exited")).filter(({ at }) => at >= since);
  const violent = [...exits, ...others].find(isViolent);
  const cutShort = runs.flatMap((run) => ofType(run, "container.signaled")).find(killedTheApp);
  if (violent && (wasStopped || violent.endedBy === "powerLoss"))
    return { holds: false, found: violentEnd(violent), at: violent.at };
  if (!wasStopped || !runs.every(hasEnded)) return { holds: undefined, found: "it has not stopped" };
  if (cutShort?.shell)
    return {
      holds: false,
      found: `in container ${cutShort.container}, ${SHELL_FAULTS[cutShort.shell]}`,
      at: cutShort.at,
    };
  if (exits.length === 0) return { holds: undefined, found: "it had no running container to stop" };
  const at = Math.max(...exits.map((exit) => exit.at));
  return { holds: true, found: `it stopped ${when({ at })} with no SIGKILL`, at };
}

export function toHaveStoppedGracefully(this: MatcherState, received: unknown): MatcherResult {
  const pod = asPod("toHaveStoppedGracefully", received);
  const evidence = wholeEvidence("toHaveStoppedGracefully", pod);
  const guesses = decidingGuesses(evidence, pod, ["stop"]);
  return conclude(this, evidence, {
    subject: pod,
    expected: "to have stopped gracefully",
    guesses,
    ...howItStopped(evidence, pod),
  });
}

function whetherKilled(evidence: Evidence, pod: PodHandle): Answer {
  const exits = ofType(evidence.about(pod.object), "container.exited");
  const kill = exits.findLast(({ endedBy }) => endedBy === "SIGKILL" || endedBy === "oom");
  if (kill) return { holds: true, found: violentEnd(kill), at: kill.at };
  const runs = lastRuns(evidence, pod);
  if (runs.length === 0) return { holds: undefined, found: "none of its containers has started" };
  const isLeaving = pod.terminating || pod.deleted;
  if (runs.some((run) => !hasEnded(run) && (isLeaving || lastOf(run, "container.killing"))))
    return { holds: undefined, found: "it has not finished stopping" };
  return { holds: false, found: "none of its containers was" };
}

export function toHaveBeenKilled(this: MatcherState, received: unknown): MatcherResult {
  const pod = asPod("toHaveBeenKilled", received);
  const evidence = wholeEvidence("toHaveBeenKilled", pod);
  const answer = whetherKilled(evidence, pod);
  // A kill as the pod stopped owes nothing to how it ran. Any other answer rests on what its probes did, too.
  const stoppedAt = lastOf(evidence.about(pod.object), "pod.stopping")?.at ?? Infinity;
  const questions: Question[] =
    (answer.at ?? -1) > stoppedAt && pod.object.metadata.deletionTimestamp ? ["stop"] : ["stop", "restarts"];
  if (stoppedAt === Infinity) questions.push("survival");
  const guesses = decidingGuesses(evidence, pod, questions);
  return conclude(this, evidence, { subject: pod, expected: "to have been killed by SIGKILL", guesses, ...answer });
}

/** A workload's Events include those of its ReplicaSets, Jobs and pods. */
export function toHaveEvent(this: MatcherState, received: unknown, reason: string): MatcherResult {
  const subject = asHandle("toHaveEvent", received);
  if (typeof reason !== "string" || reason === "")
    throw new InputError("reason", 'must be a string, such as "Unhealthy"');
  const isLive = subject.events.some((event) => event.reason === reason);
  const evidence = isLive ? new Evidence(subject.simulation) : wholeEvidence("toHaveEvent", subject);
  const traced = evidence.familyOf(subject.object).flatMap((member) => evidence.eventsOf(member));
  const events = [...subject.events, ...traced.map(({ object }) => object)];
  const event = events.findLast((each) => each.reason === reason);
  const questions = questionsBehind(reason, isPod(subject.object), event !== undefined);
  const reasons = [...new Set(events.map((each) => each.reason))];
  return conclude(this, evidence, {
    subject,
    expected: `to have an Event with the reason ${reason}`,
    holds: events.length === 0 ? undefined : event !== undefined,
    found: event
      ? `it has one: ${event.message}`
      : reasons.length > 0
        ? `it has only ${reasons.join(", ")}`
        : "it has no Event yet",
    guesses: decidingGuesses(evidence, subject, questions),
  });
}

export function toHaveFailedNoRequest(this: MatcherState, received: unknown): MatcherResult {
  const traffic = asTraffic("toHaveFailedNoRequest", received);
  const { simulation, ref, sent, served, failed, windows } = traffic;
  if (served + failed === 0)
    throw new UsageError(
      `The traffic to ${ref} has ${sent === 0 ? "sent no request" : "only requests in flight"}, so it proves nothing. Advance the clock first.`,
    );
  const causes = windows
    .slice(0, MOST_WINDOWS)
    .map(
      ({ from, to, requests, outcome, pod, cause }) =>
        `From ${formatDuration(from)} to ${formatDuration(to)}, ${counted(requests, "request")}${pod ? ` to pod/${pod}` : ""} failed (${outcome}): ${cause}`,
    );
  const more = windows.length - causes.length;
  const evidence = new Evidence(simulation);
  return conclude(this, evidence, {
    subject: { ref: `the traffic to ${ref}`, simulation },
    expected: "to have failed no request",
    holds: failed === 0,
    found: `${failed.toLocaleString("en-US")} of ${counted(sent, "request")} failed`,
    guesses: guessesDecidingTraffic(evidence, traffic),
    causes: failed === 0 ? ["No request failed."] : [...causes, ...(more > 0 ? [`…and ${more} more.`] : [])],
    at: windows[0] && Math.min(simulation.now, windows[0].to),
  });
}

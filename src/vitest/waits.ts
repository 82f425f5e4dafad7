// The matchers of readiness and rollouts. Those that take a duration advance the clock.
import * as z from "zod";
import { Evidence, when } from "../analysis/explain/evidence";
import type { Question } from "../analysis/explain/guess-table";
import { decidingGuesses } from "../analysis/explain/guesses";
import { formatDuration, parseDuration, type Duration } from "../clock/duration";
import { InputError, UsageError } from "../errors";
import { findCondition, isConditionTrue } from "../objects/conditions";
import { lazily, parseSettings } from "../objects/settings";
import type { Deployment, Job } from "../objects/types";
import type { PodHandle, WorkloadHandle } from "../simulation/handles";
import { worldOf, type Simulation } from "../simulation/simulation";
import { waitUntil } from "../simulation/waiting";
import { asPod, asWorkload } from "./subjects";
import { conclude, type MatcherResult, type MatcherState, type Verdict } from "./verdict";

export interface WaitOptions {
  /** Passes at once if it is already so. Otherwise that is an error, because stale state would pass. */
  readonly mayAlreadyHold?: boolean;
}

type Subject = PodHandle | WorkloadHandle;

const waitSchema = lazily(() => z.strictObject({ mayAlreadyHold: z.boolean().optional() }));

/** How long it took for the predicate to hold, if it came to. */
export function wait(simulation: Simulation, predicate: () => boolean, within: number): number | undefined {
  return waitUntil(worldOf(simulation), predicate, { within, mayAlreadyHold: true });
}

function refuseStale({ ref }: Subject, state: string, isSo: boolean, options: WaitOptions = {}): void {
  if (parseSettings(waitSchema(), options, "options").mayAlreadyHold || !isSo) return;
  throw new UsageError(
    `${ref} is already ${state}, so this would pass on stale state. If that is expected, pass { mayAlreadyHold: true }.`,
  );
}

/** @param from The start of the time that the answer is about. */
export function judge(
  state: MatcherState,
  subject: Subject,
  question: Question | undefined,
  answer: Pick<Verdict, "expected" | "holds" | "found" | "at">,
  from = subject.simulation.now,
): MatcherResult {
  const evidence = new Evidence(subject.simulation);
  return conclude(state, evidence, {
    subject,
    guesses: decidingGuesses(evidence, subject, question ? [question] : [], from),
    ...answer,
  });
}

export function toBeReady(this: MatcherState, received: unknown): MatcherResult {
  const pod = asPod("toBeReady", received);
  const found = pod.ready ? "it is Ready" : "it is not Ready";
  return judge(this, pod, "readiness", { expected: "to be Ready", holds: pod.ready, found });
}

export function toBecomeReadyWithin(
  this: MatcherState,
  received: unknown,
  duration: Duration,
  options?: WaitOptions,
): MatcherResult {
  const [pod, within] = [asPod("toBecomeReadyWithin", received), parseDuration(duration)];
  refuseStale(pod, "Ready", pod.ready, options);
  const expected = `to become Ready within ${formatDuration(within)}`;
  if (pod.deleted) return judge(this, pod, undefined, { expected, holds: undefined, found: "it had already gone" });
  const from = pod.simulation.now;
  const took = wait(pod.simulation, () => pod.ready, within);
  const found = took === undefined ? "it did not become Ready" : `it became Ready after ${formatDuration(took)}`;
  return judge(this, pod, "readiness", { expected, holds: took !== undefined, found }, from);
}

export function toStayReadyFor(this: MatcherState, received: unknown, duration: Duration): MatcherResult {
  const [pod, time] = [asPod("toStayReadyFor", received), parseDuration(duration)];
  if (time === 0) throw new InputError("duration", "must be more than 0: for the present instant, use toBeReady()");
  const expected = `to stay Ready for ${formatDuration(time)}`;
  if (!pod.ready)
    return judge(this, pod, "readiness", { expected, holds: undefined, found: "it was not Ready to begin with" });
  const from = pod.simulation.now;
  const took = wait(pod.simulation, () => !pod.ready, time);
  const found =
    took === undefined
      ? "it stayed Ready"
      : `it stopped being Ready after ${formatDuration(took)}, ${when({ at: pod.simulation.now })}`;
  return judge(this, pod, "readiness", { expected, holds: took === undefined, found }, from);
}

/** Whether `kubectl rollout status` would exit with an error now, or a Job has failed. */
function hasFailed({ object }: WorkloadHandle): boolean {
  if (object.kind === "Job") return isConditionTrue((object as Job).status, "Failed");
  if (object.kind !== "Deployment") return false;
  const { metadata, status } = object as Deployment;
  // Until the controller has seen the new spec, the condition is that of an earlier rollout.
  if (status.observedGeneration !== metadata.generation) return false;
  return findCondition(status, "Progressing")?.reason === "ProgressDeadlineExceeded";
}

export function toRollOutWithin(
  this: MatcherState,
  received: unknown,
  duration: Duration,
  options?: WaitOptions,
): MatcherResult {
  const [workload, within] = [asWorkload("toRollOutWithin", received), parseDuration(duration)];
  refuseStale(workload, "rolled out", workload.rolledOut, options);
  const expected = `to roll out within ${formatDuration(within)}`;
  if (workload.deleted)
    return judge(this, workload, undefined, { expected, holds: undefined, found: "it had already gone" });

  const { simulation } = workload;
  const from = simulation.now;
  const took = wait(simulation, () => workload.rolledOut || hasFailed(workload), within);
  if (took === undefined)
    return judge(this, workload, "rollout", { expected, holds: false, found: "it did not roll out" }, from);
  if (workload.rolledOut) {
    const found = `it rolled out after ${formatDuration(took)}`;
    return judge(this, workload, "rollout", { expected, holds: true, found }, from);
  }

  const failed = took === 0 ? "it had already failed" : `it failed after ${formatDuration(took)}`;
  const found = `${failed}: ${workload.rolloutStatus}`;
  const at = simulation.now;
  // A test that expects no rollout goes on from here, and counts on the time having passed.
  if (this.isNot) wait(simulation, () => workload.rolledOut, from + within - at);
  return judge(this, workload, "rollout", { expected, holds: false, found, at }, from);
}

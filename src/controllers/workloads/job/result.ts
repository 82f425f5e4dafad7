// Whether a Job has failed or succeeded, in the controller's order: every failure comes before any success.
import { SECOND } from "../../../clock/duration";
import { parseTime } from "../../../objects/time";
import type { Job, Pod, SuccessPolicyRule } from "../../../objects/types";
import type { Rules } from "../../../versions/rules";
import { hasRestartedTooOften } from "./failures";
import { IndexSet } from "./index-set";
import type { JobPodCounts } from "./pod-counts";

/** How a Job ends. It is decided once. */
export interface JobResult {
  readonly type: "Complete" | "Failed";
  readonly reason?: string;
  readonly message?: string;
}

/** In wall-clock time; `Infinity` if there is none. */
export function deadlineOf({ spec: { activeDeadlineSeconds, suspend }, status: { startTime } }: Job): number {
  if (activeDeadlineSeconds === undefined || suspend || !startTime) return Infinity;
  return parseTime(startTime) + activeDeadlineSeconds * SECOND;
}

export function failureOf(job: Job, counts: JobPodCounts, active: readonly Pod[], now: number): JobResult | undefined {
  const failure = (reason: string, message: string): JobResult => ({ type: "Failed", reason, message });
  const { backoffLimit, completions = 0, maxFailedIndexes = Infinity } = job.spec;
  const failedIndexes = counts.failedIndexes.size;
  if (counts.fatalFailure) return failure("PodFailurePolicy", counts.fatalFailure);
  if (counts.failuresSoFar(job) > backoffLimit || hasRestartedTooOften(job, active))
    return failure("BackoffLimitExceeded", "Job has reached the specified backoff limit");
  if (now >= deadlineOf(job)) return failure("DeadlineExceeded", "Job was active longer than specified deadline");
  if (failedIndexes > maxFailedIndexes)
    return failure("MaxFailedIndexesExceeded", "Job has exceeded the specified maximal number of failed indexes");
  if (failedIndexes > 0 && failedIndexes + counts.completedIndexes.size >= completions)
    return failure("FailedIndexes", "Job has failed indexes");
  return undefined;
}

export function successOf(job: Job, counts: JobPodCounts, active: readonly Pod[], rules: Rules): JobResult | undefined {
  const { successPolicy, completions = 1 } = job.spec;
  const met = successPolicy?.rules.findIndex((rule) => isMet(rule, counts.completedIndexes, completions)) ?? -1;
  if (met >= 0) return { type: "Complete", reason: "SuccessPolicy", message: `Matched rules at index ${met}` };
  if (counts.succeeded(job) < completions || active.length > 0) return undefined;
  return rules.jobWaitsForTerminatingPods && rules.jobSuccessPolicy
    ? { type: "Complete", reason: "CompletionsReached", message: "Reached expected number of succeeded pods" }
    : { type: "Complete" };
}

function isMet(
  { succeededIndexes, succeededCount = Infinity }: SuccessPolicyRule,
  succeeded: IndexSet,
  completions: number,
): boolean {
  if (succeeded.size === 0) return false;
  if (succeededIndexes === undefined) return succeeded.size >= succeededCount;
  const named = IndexSet.parse(succeededIndexes);
  named.keepBelow(completions);
  return named.size > 0 && named.overlap(succeeded) >= Math.min(named.size, succeededCount);
}

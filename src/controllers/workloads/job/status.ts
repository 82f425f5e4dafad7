import { isActive, isReady } from "../../../objects/pod";
import type { Job, Pod } from "../../../objects/types";
import type { Rules } from "../../../versions/rules";
import type { JobStatus } from "./conditions";
import type { CountedPod, JobPodCounts } from "./pod-counts";

/** @param unended The active pods and the terminating ones. */
export function withCounts(job: Job, counts: JobPodCounts, unended: readonly Pod[], rules: Rules): JobStatus {
  const active = unended.filter(isActive);
  return {
    ...job.status,
    active: active.length || undefined,
    succeeded: counts.succeeded(job) || undefined,
    failed: counts.failed || undefined,
    terminating: rules.jobPodReplacementPolicy ? unended.length - active.length : undefined,
    completedIndexes: String(counts.completedIndexes) || undefined,
    failedIndexes: job.spec.backoffLimitPerIndex === undefined ? undefined : String(counts.failedIndexes),
    uncountedTerminatedPods: rules.jobTracksWithFinalizers ? {} : undefined,
    ready: active.filter(isReady).length,
  };
}

/** The status that is written before the pods lose their finalizers: it names them, and its counters leave them out. */
export function withUncounted(status: JobStatus, pods: readonly CountedPod[]): JobStatus {
  const uidsOf = (wanted: CountedPod["counter"]): string[] =>
    pods.filter(({ counter }) => counter === wanted).map(({ pod }) => pod.metadata.uid);
  const [succeeded, failed] = [uidsOf("succeeded"), uidsOf("failed")];
  return {
    ...status,
    succeeded: (status.succeeded ?? 0) - succeeded.length || undefined,
    failed: (status.failed ?? 0) - failed.length || undefined,
    uncountedTerminatedPods: { ...(succeeded.length > 0 && { succeeded }), ...(failed.length > 0 && { failed }) },
  };
}

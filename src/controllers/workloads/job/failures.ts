import { SECOND } from "../../../clock/duration";
import { findCondition } from "../../../objects/conditions";
import { allContainerStatuses, isTerminating } from "../../../objects/pod";
import { parseTime } from "../../../objects/time";
import type { Job, Pod, PodFailurePolicyRule } from "../../../objects/types";

export interface PolicyMatch {
  readonly action: PodFailurePolicyRule["action"];
  readonly message: string;
}

/** How the pod matches the rule, in the words of the Job's condition; `undefined` if it does not. */
function describeMatch({ onExitCodes, onPodConditions }: PodFailurePolicyRule, pod: Pod): string | undefined {
  const subject = `${pod.metadata.namespace}/${pod.metadata.name}`;
  if (!onExitCodes) {
    const match = onPodConditions?.find(({ type, status }) => findCondition(pod.status, type)?.status === status);
    return match && `Pod ${subject} has condition ${match.type}`;
  }
  const { containerName, operator, values } = onExitCodes;
  for (const { name, state } of [
    ...(pod.status.containerStatuses ?? []),
    ...(pod.status.initContainerStatuses ?? []),
  ]) {
    const code = state.terminated?.exitCode;
    if (code && (containerName ?? name) === name && values.includes(code) === (operator === "In"))
      return `Container ${name} for pod ${subject} failed with exit code ${code}`;
  }
  return undefined;
}

/** What the first matching rule of `podFailurePolicy` makes of a failed pod. With none, the failure counts. */
export function matchFailurePolicy({ spec }: Job, pod: Pod): PolicyMatch | undefined {
  for (const [index, rule] of (spec.podFailurePolicy?.rules ?? []).entries()) {
    const match = describeMatch(rule, pod);
    if (match) return { action: rule.action, message: `${match} matching ${rule.action} rule at index ${index}` };
  }
  return undefined;
}

export function isIgnoredFailure(job: Job, pod: Pod): boolean {
  return matchFailurePolicy(job, pod)?.action === "Ignore";
}

/** Whether a terminating pod keeps its place, and goes uncounted, until it has ended. */
export function replacesOnlyFailed({ spec }: Job): boolean {
  return spec.podReplacementPolicy === "Failed" || spec.podFailurePolicy !== undefined;
}

/** By default a pod has failed from its deletion on, however it then ends. */
export function hasFailed(job: Job, pod: Pod): boolean {
  if (pod.status.phase === "Failed") return true;
  return pod.status.phase !== "Succeeded" && isTerminating(pod) && !replacesOnlyFailed(job);
}

/** The wall-clock time from which the delay before a pod's replacement counts (backoff_utils.go). */
export function finishTime({ metadata, status }: Pod): number {
  const ends = (status.containerStatuses ?? []).map(({ state }) => state.terminated?.finishedAt);
  if (ends.length > 0 && ends.every(Boolean)) {
    const all = allContainerStatuses(status).flatMap(({ state }) => state.terminated?.finishedAt ?? []);
    return Math.max(...all.map(parseTime));
  }
  const ready = findCondition(status, "Ready");
  if (ready?.status === "False" && ready.lastTransitionTime) return parseTime(ready.lastTransitionTime);
  const { deletionTimestamp, deletionGracePeriodSeconds = 0, creationTimestamp } = metadata;
  return deletionTimestamp
    ? parseTime(deletionTimestamp) - deletionGracePeriodSeconds * SECOND
    : parseTime(creationTimestamp);
}

/** Under `OnFailure` a pod never fails, so its containers' restarts count against the limit. */
export function hasRestartedTooOften({ spec }: Job, pods: readonly Pod[]): boolean {
  if (spec.template.spec.restartPolicy !== "OnFailure") return false;
  const containers = pods.flatMap(({ status }) => allContainerStatuses(status));
  return containers.reduce((sum, { restartCount }) => sum + restartCount, 0) >= Math.max(1, spec.backoffLimit);
}

import { SECOND } from "../clock/duration";
import { isTerminal } from "../objects/pod";
import { formatTime, parseTime } from "../objects/time";
import type { KubeObject, ObjectMeta, Pod } from "../objects/types";
import type { Rules } from "../versions/rules";

export type Deletion = Required<Pick<ObjectMeta, "deletionTimestamp" | "deletionGracePeriodSeconds">>;

function deletion(wallTime: number, grace: number): Deletion {
  return { deletionTimestamp: formatTime(wallTime), deletionGracePeriodSeconds: grace };
}

/** What a delete request stores on a pod, or `undefined` if it changes nothing (apiserver's rest/delete.go). */
export function podDeletion(
  pod: Pod,
  requested: number | undefined,
  wallTime: number,
  rules: Rules,
): Deletion | undefined {
  const positive = (grace: number): number => (grace >= 0 ? grace : rules.negativeDeleteGraceBecomesOne ? 1 : 0);
  const { deletionTimestamp, deletionGracePeriodSeconds: earlier = 0 } = pod.metadata;

  if (!deletionTimestamp) {
    const hasNothingToStop = !pod.spec.nodeName || isTerminal(pod);
    const grace = hasNothingToStop ? 0 : positive(requested ?? pod.spec.terminationGracePeriodSeconds);
    return deletion(wallTime + grace * SECOND, grace);
  }

  if (requested === undefined || positive(requested) >= earlier) return undefined;
  const grace = positive(requested);
  const due = parseTime(deletionTimestamp) + (grace - earlier) * SECOND;
  return rules.secondDeleteIsClamped && due <= wallTime ? deletion(wallTime, Math.min(grace, 1)) : deletion(due, grace);
}

/** Only pods have a grace period. Anything else is marked only if a finalizer holds it. */
export function plainDeletion({ metadata }: KubeObject, wallTime: number): Deletion | undefined {
  return metadata.finalizers?.length && !metadata.deletionTimestamp ? deletion(wallTime, 0) : undefined;
}

/** Whether nothing but the removal itself is left of a deletion. */
export function isUnheld({ finalizers, deletionGracePeriodSeconds }: ObjectMeta): boolean {
  return !finalizers?.length && !deletionGracePeriodSeconds;
}

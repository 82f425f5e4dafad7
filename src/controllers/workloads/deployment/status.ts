import { SECOND } from "../../../clock/duration";
import { findCondition, transitionTime, withoutCondition } from "../../../objects/conditions";
import { formatTime, parseTime } from "../../../objects/time";
import type { Condition, Deployment, ReplicaSet } from "../../../objects/types";
import type { ControlPlane } from "../../control-plane";
import { availableOf, minAvailable, sizeOf, total } from "./sizes";

type Status = Deployment["status"];

/** The largest 32-bit number stands for no deadline, and then there is no Progressing condition. */
const NO_DEADLINE = 2 ** 31 - 1;

/** A condition that changes moves to the end of the list. */
function renew(status: Status, condition: Condition, wallTime: number): Status {
  const lastTransitionTime = transitionTime(findCondition(status, condition.type), condition.status, wallTime);
  const others = [...(status.conditions ?? [])].filter(({ type }) => type !== condition.type);
  return {
    ...status,
    conditions: [...others, { lastUpdateTime: formatTime(wallTime), lastTransitionTime, ...condition }],
  };
}

function set(status: Status, condition: Condition, wallTime: number): Status {
  const previous = findCondition(status, condition.type);
  const isSame = previous?.status === condition.status && previous.reason === condition.reason;
  return isSame ? status : renew(status, condition, wallTime);
}

export function progressReason(status: Status): string | undefined {
  return findCondition(status, "Progressing")?.reason;
}

export function withProgressing(
  { spec, status }: Deployment,
  condition: Omit<Condition, "type">,
  wallTime: number,
): Status {
  if (spec.progressDeadlineSeconds === NO_DEADLINE) return status;
  return set(status, { type: "Progressing", ...condition }, wallTime);
}

export function isComplete({ replicas }: Deployment["spec"], status: Status): boolean {
  return [status.replicas, status.updatedReplicas, status.availableReplicas].every((count = 0) => count === replicas);
}

/** The wall-clock time by which the rollout must next make progress; `Infinity` if none is under way. */
export function progressDeadline({ progressDeadlineSeconds }: Deployment["spec"], status: Status): number {
  const { reason, lastUpdateTime } = findCondition(status, "Progressing") ?? {};
  if (!lastUpdateTime || reason === "NewReplicaSetAvailable" || reason === "ProgressDeadlineExceeded") return Infinity;
  return parseTime(lastUpdateTime) + progressDeadlineSeconds * SECOND;
}

/** The counts, and the Available condition. */
export function countedStatus(
  deployment: Deployment,
  sets: readonly ReplicaSet[],
  newSet: ReplicaSet | undefined,
  { clock: { wallTime }, rules }: ControlPlane,
): Status {
  const available = total(sets, availableOf);
  const terminating = total(sets, ({ status }) => status.terminatingReplicas);
  const status: Status = {
    observedGeneration: deployment.metadata.generation,
    replicas: total(sets, ({ status }) => status.replicas) || undefined,
    updatedReplicas: newSet?.status.replicas || undefined,
    readyReplicas: total(sets, ({ status }) => status.readyReplicas) || undefined,
    availableReplicas: available || undefined,
    unavailableReplicas: Math.max(0, total(sets, sizeOf) - available) || undefined,
    terminatingReplicas: rules.countsTerminatingReplicas ? terminating : undefined,
    conditions: deployment.status.conditions,
    collisionCount: deployment.status.collisionCount,
  };
  return set(status, available >= minAvailable(deployment) ? AVAILABLE : UNAVAILABLE, wallTime);
}

const AVAILABLE: Condition = {
  type: "Available",
  status: "True",
  reason: "MinimumReplicasAvailable",
  message: "Deployment has minimum availability.",
};
const UNAVAILABLE: Condition = {
  type: "Available",
  status: "False",
  reason: "MinimumReplicasUnavailable",
  message: "Deployment does not have minimum availability.",
};

function hasProgressed(before: Status, after: Status): boolean {
  const old = ({ replicas = 0, updatedReplicas = 0 }: Status): number => replicas - updatedReplicas;
  const counts = ["updatedReplicas", "readyReplicas", "availableReplicas"] as const;
  return old(after) < old(before) || counts.some((count) => (after[count] ?? 0) > (before[count] ?? 0));
}

/** Judges the rollout, by comparing freshly counted status with the stored one (deployment/progress.go). */
export function withProgress(
  { metadata, spec, status: before }: Deployment,
  status: Status,
  newSet: ReplicaSet | undefined,
  wallTime: number,
): Status {
  if (spec.progressDeadlineSeconds === NO_DEADLINE) return withoutCondition(status, "Progressing");
  // Pods that fail or are added after a rollout has completed do not reopen it.
  if (status.replicas === status.updatedReplicas && progressReason(status) === "NewReplicaSetAvailable") return status;

  const subject = newSet ? `ReplicaSet "${newSet.metadata.name}"` : `Deployment "${metadata.name}"`;
  const verdict = (holds: "True" | "False", reason: string, what: string): Condition => ({
    type: "Progressing",
    status: holds,
    reason,
    message: `${subject} ${what}.`,
  });
  if (isComplete(spec, status))
    return set(status, verdict("True", "NewReplicaSetAvailable", "has successfully progressed"), wallTime);
  if (hasProgressed(before, status))
    return renew(status, verdict("True", "ReplicaSetUpdated", "is progressing"), wallTime);
  if (progressDeadline(spec, status) < wallTime)
    return set(status, verdict("False", "ProgressDeadlineExceeded", "has timed out progressing"), wallTime);
  return status;
}

/** Repeats the ReplicaFailure of the first set that has one. */
export function withReplicaFailure(status: Status, sets: readonly ReplicaSet[], wallTime: number): Status {
  const failure = sets.map((each) => findCondition(each.status, "ReplicaFailure")).find(Boolean);
  return failure ? set(status, failure, wallTime) : withoutCondition(status, "ReplicaFailure");
}

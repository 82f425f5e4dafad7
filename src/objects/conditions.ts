import type { Rules } from "../versions/rules";
import { extend } from "./plain";
import { formatTime } from "./time";
import type { Condition, Pod } from "./types";

export interface HasConditions {
  readonly conditions?: readonly Condition[];
}

export function findCondition({ conditions = [] }: HasConditions, type: string): Condition | undefined {
  // This runs on every write of a pod, and on a frozen array `find` is several times slower.
  for (let index = 0; index < conditions.length; index++)
    if (conditions[index]?.type === type) return conditions[index];
  return undefined;
}

export function isConditionTrue(status: HasConditions, type: string): boolean {
  return findCondition(status, type)?.status === "True";
}

/** When the condition took this status: `lastTransitionTime` moves only when the status does. */
export function transitionTime(previous: Condition | undefined, status: string, wallTime: number): string {
  return (previous?.status === status && previous.lastTransitionTime) || formatTime(wallTime);
}

/** A copy of the status with the condition replaced in place, or added last. */
export function withCondition<Status extends HasConditions>(
  status: Status,
  condition: Condition,
  wallTime: number,
): Status {
  const previous = findCondition(status, condition.type);
  const next = extend(condition, { lastTransitionTime: transitionTime(previous, condition.status, wallTime) });
  const all = status.conditions ?? [];
  const conditions = previous ? all.map((other) => (other === previous ? next : other)) : [...all, next];
  return extend(status, { conditions });
}

export function withoutCondition<Status extends HasConditions>(status: Status, type: string): Status {
  if (status.conditions?.length !== 0 && !findCondition(status, type)) return status;
  const rest = status.conditions?.filter((condition) => condition.type !== type);
  return { ...status, conditions: rest?.length ? rest : undefined };
}

/** What a writer of a pod's status gives as `observedGeneration`, in the versions that have it. */
export function generationSeen({ metadata }: Pod, rules: Rules): number | undefined {
  return rules.statusHasObservedGeneration ? metadata.generation : undefined;
}

/** Says on a pod why it is about to be stopped. */
export function disruptionTarget(reason: string, message: string, observedGeneration: number | undefined): Condition {
  return { type: "DisruptionTarget", observedGeneration, status: "True", lastProbeTime: null, reason, message };
}

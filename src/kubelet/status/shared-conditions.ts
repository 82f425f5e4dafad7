import { findCondition, generationSeen } from "../../objects/conditions";
import { snapshot } from "../../objects/snapshot";
import type { Timestamps } from "../../objects/timestamps";
import type { Condition, Pod, PodStatus } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import type { ConditionValue } from "./conditions";

/** Gives a pod's condition of that type its value, and moves `lastTransitionTime` if the status is another. */
export type MakeCondition = (type: string, value: ConditionValue) => Condition;

/** Pods with conditions of their own, such as a message that names their containers, must not slow each other. */
const MOST_KEPT = 16;

function says(condition: Condition, value: ConditionValue, observedGeneration: number | undefined): boolean {
  return (
    condition.status === value.status &&
    condition.reason === value.reason &&
    condition.message === value.message &&
    condition.observedGeneration === observedGeneration
  );
}

/** Replicas make the same transitions in the same second, so one frozen condition serves them all. */
export class SharedConditions {
  #timestamp = "";
  /** The latest transitions with that timestamp. */
  #transitions: Condition[] = [];

  constructor(private readonly timestamps: Timestamps) {}

  makerFor(pod: Pod, previous: PodStatus, rules: Rules): MakeCondition {
    const observedGeneration = generationSeen(pod, rules);
    return (type, value) => {
      const before = findCondition(previous, type);
      if (before && says(before, value, observedGeneration)) return before;
      const since = before?.status === value.status && before.lastTransitionTime;
      if (since) return conditionOf(type, value, observedGeneration, since);
      return this.#transition(type, value, observedGeneration);
    };
  }

  #transition(type: string, value: ConditionValue, observedGeneration: number | undefined): Condition {
    const { now } = this.timestamps;
    if (now !== this.#timestamp) this.#transitions = [];
    this.#timestamp = now;

    const known = this.#transitions.find((each) => each.type === type && says(each, value, observedGeneration));
    if (known) return known;
    const condition = snapshot(conditionOf(type, value, observedGeneration, now));
    if (this.#transitions.push(condition) > MOST_KEPT) this.#transitions.shift();
    return condition;
  }
}

function conditionOf(
  type: string,
  { status, reason, message }: ConditionValue,
  observedGeneration: number | undefined,
  lastTransitionTime: string,
): Condition {
  return { type, observedGeneration, status, lastProbeTime: null, lastTransitionTime, reason, message };
}

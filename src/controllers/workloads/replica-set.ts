import { SECOND } from "../../clock/duration";
import { findCondition, withCondition, withoutCondition } from "../../objects/conditions";
import { isActive, isPod, isReady, isTerminal, isTerminating } from "../../objects/pod";
import { matchesLabels, matchesSelector } from "../../objects/selector";
import type { Pod, ReplicaSet } from "../../objects/types";
import { availableFrom } from "./availability";
import { PriorityQueue } from "./collections";
import { PodOwner } from "./pod-owner";
import { ScaleDown } from "./scale-down";

export class ReplicaSetReconciler extends PodOwner<ReplicaSet> {
  readonly #scaleDown = new ScaleDown(this.api, this.rules);
  /** The UIDs of the pods that are Ready but not yet available, by when they will be. */
  readonly #notYetAvailable = new PriorityQueue<string>();
  #totals = { active: 0, fullyLabeled: 0, ready: 0, terminating: 0 };
  /** The spec that the totals were counted under. */
  #spec = this.object.spec;

  protected podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    if (previous) this.#count(previous, -1);
    if (current) this.#count(current, 1);
    this.#scaleDown.podChanged(previous, current);
    this.syncNow();

    const { minReadySeconds } = this.#spec;
    if (minReadySeconds && !this.rules.availabilityIsCheckedOnTime && current && isActive(current))
      if (isReady(current) && !(previous && isReady(previous)))
        this.syncAt(this.clock.now + (minReadySeconds + 1) * SECOND);
  }

  protected syncPods(): void {
    const { spec } = this.object;
    if (spec.template !== this.#spec.template || spec.minReadySeconds !== this.#spec.minReadySeconds) this.#recount();
    this.#notYetAvailable.takeUpTo(this.clock.wallTime);
    const missing = isTerminating(this.object) ? 0 : spec.replicas - this.#totals.active;
    if (missing <= 0 && this.#notYetAvailable.size === 0) this.cancelDelayedSync();

    if (missing > 0) this.slowStart(missing, () => this.createPod(spec.template));
    if (missing < 0)
      for (const pod of this.#scaleDown.pick(this.object, -missing, this.clock.wallTime)) this.deletePod(pod);
    this.#updateStatus();
    this.#awaitAvailability();
  }

  #count(pod: Pod, sign: 1 | -1): void {
    if (isTerminal(pod)) return;
    if (isTerminating(pod)) {
      // It is not released if it loses its labels, but no longer counts.
      if (matchesSelector(this.#spec.selector, pod.metadata.labels)) this.#totals.terminating += sign;
      return;
    }
    this.#totals.active += sign;
    if (matchesLabels(this.#spec.template.metadata.labels, pod.metadata.labels)) this.#totals.fullyLabeled += sign;
    if (!isReady(pod)) return;
    this.#totals.ready += sign;
    const { minReadySeconds } = this.#spec;
    if (minReadySeconds)
      this.#notYetAvailable.set(pod.metadata.uid, sign > 0 ? availableFrom(pod, minReadySeconds) : undefined);
  }

  #recount(): void {
    this.#spec = this.object.spec;
    this.#totals = { active: 0, fullyLabeled: 0, ready: 0, terminating: 0 };
    this.#notYetAvailable.takeUpTo(Infinity);
    for (const pod of this.api.dependentsOf(this.object.metadata.uid).filter(isPod))
      if (this.api.controllerOf(pod) === this.object) this.#count(pod, 1);
  }

  #updateStatus(): void {
    const { active, fullyLabeled, ready, terminating } = this.#totals;
    let status: ReplicaSet["status"] = {
      replicas: active,
      fullyLabeledReplicas: fullyLabeled || undefined,
      readyReplicas: ready || undefined,
      availableReplicas: ready - this.#notYetAvailable.size || undefined,
      terminatingReplicas: this.rules.countsTerminatingReplicas ? terminating : undefined,
      observedGeneration: this.object.metadata.generation,
      conditions: this.object.status.conditions,
    };
    if (!this.refusal) status = withoutCondition(status, "ReplicaFailure");
    else if (!findCondition(status, "ReplicaFailure")) {
      const failure = { type: "ReplicaFailure", status: "True", reason: "FailedCreate" } as const;
      status = withCondition(status, { ...failure, message: this.refusal.message }, this.clock.wallTime);
    }
    this.api.updateStatus(this.object, status);
  }

  #awaitAvailability(): void {
    if (this.#notYetAvailable.size === 0) return;
    const { replicas, minReadySeconds = 0 } = this.object.spec;
    if (this.rules.availabilityIsCheckedOnTime) this.syncAtWallTime(this.#notYetAvailable.lowest);
    // A pod whose own check gave way to an earlier one waits for this, a whole period later (replica_set.go).
    else if (this.#totals.ready === replicas) this.syncAt(this.clock.now + minReadySeconds * SECOND);
  }
}

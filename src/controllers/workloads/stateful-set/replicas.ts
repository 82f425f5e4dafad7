import { isReady, isTerminating } from "../../../objects/pod";
import type { Pod, StatefulSet } from "../../../objects/types";
import type { Rules } from "../../../versions/rules";
import { availableFrom } from "../availability";
import { FlagCounts, PriorityQueue, setMember } from "../collections";
import { REVISION_HASH, type Revision } from "../revisions";
import { hasIdentity, startOf } from "./pods";

export interface Revisions {
  /** That of the last finished rollout. */
  readonly current: Revision;
  /** That of the template. */
  readonly update: Revision;
}

/** What a sync needs to know of a StatefulSet's pods, kept up to date. All of it is by ordinal. */
export class Replicas {
  readonly pods = new Map<number, Pod>();
  readonly totals = new FlagCounts<number, "ready" | "available" | "current" | "updated">();
  /** Ready but not yet available, by when they will be. */
  readonly notYetAvailable = new PriorityQueue<number>();
  /** Replicas that are absent or have ended, lowest first. */
  readonly needPod = new PriorityQueue<number>();
  /** Replicas whose pod is Pending, and has changed since its claims were last all there. */
  readonly pending = new Set<number>();
  /** Replicas whose pod lacks the label with its name. */
  readonly mislabelled = new Set<number>();
  /** Replicas that are absent, unavailable or terminating, lowest first. */
  readonly unavailable = new PriorityQueue<number>();
  /** Replicas that a rolling update waits for, highest first. */
  readonly unhealthy = new PriorityQueue<number>();
  /** Replicas that a rolling update has yet to delete, highest first: all of them, and the unhealthy ones. */
  readonly outdated = { all: new PriorityQueue<number>(), unhealthy: new PriorityQueue<number>() };
  /** Pods outside the set's ordinals: all of them, highest first; the unhealthy ones, lowest first; those not yet deleted. */
  readonly condemned = {
    all: new PriorityQueue<number>(),
    unhealthy: new PriorityQueue<number>(),
    undeleted: new Set<number>(),
  };

  constructor(private readonly rules: Rules) {}

  /** Puts an ordinal in each of the sets and counts where it belongs, and takes it out of the others. */
  classify(ordinal: number, set: StatefulSet, revisions: Revisions | undefined, wallTime: number): void {
    const { rules } = this;
    const pod = this.pods.get(ordinal);
    const isReplica = ordinal >= startOf(set) && ordinal < startOf(set) + set.spec.replicas;
    const isCondemned = pod !== undefined && !isReplica;
    const ready = pod?.status.phase === "Running" && isReady(pod);
    const from = ready ? availableFrom(pod, set.spec.minReadySeconds) : Infinity;
    const available = from <= wallTime;
    const stays = pod !== undefined && !isTerminating(pod);
    const phase = stays ? pod.status.phase : undefined;
    const hasEnded = phase === "Failed" || (phase === "Succeeded" && rules.statefulSetReplacesSucceededPods);
    const healthy = stays && (rules.statefulSetRolloutAwaitsAvailability ? available : ready);
    const has = (revision?: Revision): boolean =>
      stays && pod.metadata.labels?.[REVISION_HASH] === revision?.metadata.name;
    const updated = has(revisions?.update);
    const isOutdated = isReplica && stays && !updated;

    this.totals.set(ordinal, pod && { ready, available, updated, current: has(revisions?.current) });
    this.notYetAvailable.set(ordinal, ready && !available ? from : undefined);
    this.needPod.set(ordinal, isReplica && (!pod || hasEnded) ? ordinal : undefined);
    setMember(this.pending, ordinal, isReplica && phase === "Pending" && rules.statefulSetRestoresClaims);
    setMember(this.mislabelled, ordinal, isReplica && stays && !hasEnded && !hasIdentity(pod));
    this.unavailable.set(ordinal, isReplica && !(stays && available) ? ordinal : undefined);
    this.unhealthy.set(ordinal, isReplica && !healthy ? -ordinal : undefined);
    this.outdated.all.set(ordinal, isOutdated ? -ordinal : undefined);
    this.outdated.unhealthy.set(ordinal, isOutdated && !healthy ? -ordinal : undefined);
    this.condemned.all.set(ordinal, isCondemned ? -ordinal : undefined);
    this.condemned.unhealthy.set(ordinal, isCondemned && !healthy ? ordinal : undefined);
    setMember(this.condemned.undeleted, ordinal, isCondemned && stays);
  }
}

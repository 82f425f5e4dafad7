import { ApiError } from "../../../errors";
import { isReady, isTerminating } from "../../../objects/pod";
import type { Pod, StatefulSet } from "../../../objects/types";
import { createClaim } from "../../volumes/claim-template";
import { availableFrom } from "../availability";
import { setMember, PriorityQueue, FlagCounts } from "../collections";
import { PodOwner, type PodEventWording } from "../pod-owner";
import { RevisionHistory, REVISION_HASH, type Revision } from "../revisions";
import { applyRetentionPolicy, claimsFor } from "./claims";
import { identityOf, ordinalOf, podName } from "./pods";

export class StatefulSetReconciler extends PodOwner<StatefulSet> {
  protected override readonly wording: PodEventWording = {
    created: (pod) => `create Pod ${pod} in StatefulSet ${this.object.metadata.name} successful`,
    deleted: (pod) => `delete Pod ${pod} in StatefulSet ${this.object.metadata.name} successful`,
    refused: (error, pod) => `create Pod ${pod} in StatefulSet ${this.object.metadata.name} failed error: ${error}`,
  };

  readonly #history = new RevisionHistory(this.api, "controller.kubernetes.io/hash");
  /** `current` is the revision of the last finished rollout, and `update` that of the template. */
  #revisions: { readonly current: Revision; readonly update: Revision } | undefined;
  /** The spec that the fields below were worked out under. */
  #spec: StatefulSet["spec"] | undefined;

  // What a sync needs to know, kept up to date. All of it is by ordinal.
  readonly #pods = new Map<number, Pod>();
  readonly #totals = new FlagCounts<number, "ready" | "available" | "current" | "updated">();
  /** Ready but not yet available, by when they will be. */
  readonly #notYetAvailable = new PriorityQueue<number>();
  /** Replicas that are absent or have ended. */
  readonly #needPod = new Set<number>();
  /** Replicas whose pod is Pending, and has changed since its claims were last all there. */
  readonly #pending = new Set<number>();
  /** Replicas that are absent, unavailable or terminating, from either end. */
  readonly #unhealthy = { lowest: new PriorityQueue<number>(), highest: new PriorityQueue<number>() };
  /** Replicas that a rolling update has yet to delete, highest first. */
  readonly #outdated = new PriorityQueue<number>();
  /** Pods beyond `replicas`: all of them, highest first; the unhealthy ones, lowest first; those not yet deleted. */
  readonly #condemned = {
    all: new PriorityQueue<number>(),
    unhealthy: new PriorityQueue<number>(),
    undeleted: new Set<number>(),
  };

  protected podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    const pod = current ?? previous;
    const ordinal = pod && ordinalOf(this.object, pod);
    if (ordinal === undefined) return;
    if (current) this.#pods.set(ordinal, current);
    else this.#pods.delete(ordinal);
    this.#classify(ordinal);
    this.syncNow();
  }

  protected syncPods(): void {
    this.cancelDelayedSync();
    if (this.object.spec !== this.#spec) this.#observeSpec();
    for (const ordinal of this.#notYetAvailable.takeUpTo(this.clock.wallTime)) this.#classify(ordinal);
    if (!isTerminating(this.object)) {
      const isOrdered = this.object.spec.podManagementPolicy === "OrderedReady";
      this.decide(isOrdered ? this.#manageInOrder() : this.#manageInParallel());
    }
    this.#updateStatus();
    this.syncAtWallTime(this.#notYetAvailable.lowest);
  }

  get #start(): number {
    return this.object.spec.ordinals?.start ?? 0;
  }

  /** Ordinals below this keep the current revision. */
  get #partition(): number {
    return this.#start + (this.object.spec.updateStrategy.rollingUpdate?.partition ?? 0);
  }

  #observeSpec(): void {
    const { spec } = this.object;
    const known = [...this.#pods.keys(), ...this.#needPod];
    const update = this.#history.record(this.object);
    this.#revisions = { current: this.#revisions?.current ?? update, update };
    this.#spec = spec;
    this.#needPod.clear();
    for (let nth = 0; nth < spec.replicas; nth++) this.#classify(this.#start + nth);
    for (const ordinal of known) this.#classify(ordinal);
    for (const ordinal of this.#pods.keys()) this.#setClaimOwners(ordinal);
    this.#pruneHistory();
    if (spec.updateStrategy.rollingUpdate?.maxUnavailable !== undefined)
      this.ignore("maxUnavailable", "its pods are updated one at a time");
  }

  /** Puts an ordinal in each of the sets and counts where it belongs, and takes it out of the others. */
  #classify(ordinal: number): void {
    const { replicas, minReadySeconds } = this.object.spec;
    const pod = this.#pods.get(ordinal);
    const isReplica = ordinal >= this.#start && ordinal < this.#start + replicas;
    const ready = pod?.status.phase === "Running" && isReady(pod);
    const from = ready ? availableFrom(pod, minReadySeconds) : Infinity;
    const available = from <= this.clock.wallTime;
    const stays = pod !== undefined && !isTerminating(pod);
    const isPending = stays && pod.status.phase === "Pending";
    const healthy = available && stays;
    const has = (revision?: Revision): boolean =>
      stays && pod.metadata.labels?.[REVISION_HASH] === revision?.metadata.name;
    const updated = has(this.#revisions?.update);

    this.#totals.set(ordinal, pod && { ready, available, updated, current: has(this.#revisions?.current) });
    this.#notYetAvailable.set(ordinal, ready && !available ? from : undefined);
    setMember(this.#needPod, ordinal, isReplica && (!pod || this.#mustRecreate(pod)));
    setMember(this.#pending, ordinal, isReplica && isPending && this.rules.statefulSetRestoresClaims);
    this.#unhealthy.lowest.set(ordinal, isReplica && !healthy ? ordinal : undefined);
    this.#unhealthy.highest.set(ordinal, isReplica && !healthy ? -ordinal : undefined);
    this.#outdated.set(ordinal, isReplica && stays && !updated ? -ordinal : undefined);
    this.#condemned.all.set(ordinal, pod && !isReplica ? -ordinal : undefined);
    this.#condemned.unhealthy.set(ordinal, pod && !isReplica && !healthy ? ordinal : undefined);
    setMember(this.#condemned.undeleted, ordinal, stays && !isReplica);
  }

  #mustRecreate(pod: Pod): boolean {
    const { phase } = pod.status;
    if (isTerminating(pod)) return false;
    return phase === "Failed" || (phase === "Succeeded" && this.rules.statefulSetReplacesSucceededPods);
  }

  /** Each of these takes the next step if it can, and otherwise says what it waits for. */
  #manageInOrder(): string | undefined {
    const blocking = this.#unhealthy.lowest.first;
    if (blocking !== undefined) {
      if (this.#needPod.has(blocking)) return void this.#fill(blocking);
      if (this.#pending.has(blocking)) this.#restoreClaims(blocking);
      const holdsUp = this.#needPod.size + this.#condemned.all.size + this.#outdated.size > 0;
      return holdsUp ? this.#describeWait(blocking) : this.#describeTerminating(blocking);
    }
    const last = this.#condemned.all.first;
    if (last === undefined) return this.#update();
    // An unhealthy pod is scaled down only if it is the first such (stateful_set_control.go).
    const firstUnhealthy = this.#condemned.unhealthy.first;
    const mayGo = !this.#condemned.unhealthy.has(last) || last === firstUnhealthy;
    if (!this.#condemned.undeleted.has(last) || !mayGo) return this.#describeWait(last);
    return void this.#delete(last);
  }

  #manageInParallel(): string | undefined {
    for (const ordinal of this.#needPod) if (!this.#fill(ordinal)) return undefined;
    for (const ordinal of this.#pending) this.#restoreClaims(ordinal);
    for (const ordinal of [...this.#condemned.undeleted].sort((a, b) => b - a)) this.#delete(ordinal);
    return this.#update() ?? this.#describeTerminating(this.#unhealthy.highest.first);
  }

  #update(): string | undefined {
    const next = this.#outdated.first;
    if (next === undefined) return undefined;
    if (this.object.spec.updateStrategy.type === "OnDelete")
      return "The update strategy is OnDelete, so a pod gets the new template only when it is deleted.";
    if (next < this.#partition) return `The partition keeps the pods below ordinal ${this.#partition} as they are.`;
    const blocking = this.#unhealthy.highest.first ?? -1;
    return blocking > next ? this.#describeWait(blocking) : void this.#delete(next);
  }

  /** A pod that has ended is deleted first, and created by the sync that follows its removal. */
  #fill(ordinal: number): boolean {
    if (this.#pods.has(ordinal)) {
      this.#delete(ordinal);
      return false;
    }
    const revision = ordinal < this.#partition ? this.#revisions?.current : this.#revisions?.update;
    if (!revision || !this.api.namespaces.accepts(this.object.metadata.namespace)) return false;
    const identity = identityOf(this.object, ordinal, revision, this.rules.podIndexLabel);
    const fault = this.#createClaims(ordinal);
    if (fault) this.event("Warning", "FailedCreate", this.wording.refused(fault, podName(this.object, ordinal)));
    if (fault || !this.createPod(revision.data.spec.template, identity)) return false;
    this.#setClaimOwners(ordinal);
    return true;
  }

  /** Returns what went wrong. A claim that is there already is used as it is: that is how a pod finds its data again. */
  #createClaims(ordinal: number): string | undefined {
    const pod = podName(this.object, ordinal);
    const where = `Pod ${pod} in StatefulSet ${this.object.metadata.name}`;
    const errors: string[] = [];
    for (const { metadata, spec } of claimsFor(this.object, pod)) {
      const { namespace, name } = metadata;
      const existing = this.api.of("PersistentVolumeClaim").get(namespace, name);
      if (existing && isTerminating(existing)) errors.push(`pvc ${name} is being deleted`);
      if (existing) continue;
      const refusal = createClaim(this.api, metadata, spec)?.message;
      if (refusal) {
        errors.push(`failed to create PVC ${name}: ${refusal}`);
        this.event("Warning", "FailedCreate", `create Claim ${name} for ${where} failed error: ${refusal}`);
      } else this.event("Normal", "SuccessfulCreate", `create Claim ${name} ${where} success`);
    }
    if (errors.length === 0) return undefined;
    const message = errors.length > 1 ? `[${errors.join(", ")}]` : errors.join("");
    this.refusal ??= new ApiError(409, "Conflict", message);
    return message;
  }

  /** The controller watches no claims, so it finds that one has gone only when the waiting pod changes. */
  #restoreClaims(ordinal: number): void {
    if (!this.api.namespaces.accepts(this.object.metadata.namespace)) return;
    const fault = this.#createClaims(ordinal);
    if (fault) return;
    this.#pending.delete(ordinal);
    this.#setClaimOwners(ordinal);
  }

  #setClaimOwners(ordinal: number): void {
    const pod = this.#pods.get(ordinal);
    // The garbage collector is taking the references off the dependents of a set that is being orphaned.
    if (!pod || !this.rules.statefulSetDeletesClaims || isTerminating(this.object)) return;
    applyRetentionPolicy(this.api, this.object, pod, this.#condemned.all.has(ordinal));
  }

  #delete(ordinal: number): void {
    const pod = this.#pods.get(ordinal);
    if (pod) this.deletePod(pod);
  }

  #describeTerminating(ordinal: number | undefined): string | undefined {
    const pod = ordinal === undefined ? undefined : this.#pods.get(ordinal);
    if (!pod || !isTerminating(pod)) return undefined;
    return `Pod ${pod.metadata.name} is terminating, and the StatefulSet waits until its object has gone.`;
  }

  #describeWait(ordinal: number): string {
    const name = podName(this.object, ordinal);
    return this.#describeTerminating(ordinal) ?? `The StatefulSet goes no further until pod ${name} is available.`;
  }

  #updateStatus(): void {
    const { metadata, spec } = this.object;
    const totals = this.#totals;
    const isRolledOut = [this.#pods.size, totals.count("updated"), totals.count("ready")].every(
      (count) => count === spec.replicas,
    );
    if (isRolledOut && spec.updateStrategy.type === "RollingUpdate") this.#completeRollout();
    this.api.updateStatus(this.object, {
      observedGeneration: metadata.generation,
      replicas: this.#pods.size,
      readyReplicas: totals.count("ready") || undefined,
      currentReplicas: totals.count("current") || undefined,
      updatedReplicas: totals.count("updated") || undefined,
      currentRevision: this.#revisions?.current.metadata.name,
      updateRevision: this.#revisions?.update.metadata.name,
      collisionCount: 0,
      availableReplicas: totals.count("available"),
    });
  }

  #completeRollout(): void {
    if (!this.#revisions || this.#revisions.current === this.#revisions.update) return;
    this.#revisions = { ...this.#revisions, current: this.#revisions.update };
    for (const ordinal of this.#pods.keys()) this.#classify(ordinal);
    this.#pruneHistory();
  }

  #pruneHistory(): void {
    const inUse = new Set(Array.from(this.#pods.values(), (pod) => pod.metadata.labels?.[REVISION_HASH]));
    inUse.add(this.#revisions?.current.metadata.name);
    this.#history.prune(this.object.spec.revisionHistoryLimit, ({ metadata }) => inUse.has(metadata.name));
  }
}

import { SECOND } from "../../../clock/duration";
import { ApiError } from "../../../errors";
import { isTerminating } from "../../../objects/pod";
import type { Pod, StatefulSet } from "../../../objects/types";
import { createClaim } from "../../volumes/claim-template";
import { recheckDelay } from "../availability";
import { PodOwner } from "../pod-owner";
import { RevisionHistory, type Revision } from "../revisions";
import { scaled } from "../templates";
import { AvailabilityPoll } from "./availability-poll";
import { applyRetentionPolicy, claimsFor } from "./claims";
import { identityLabels, identityOf, ordinalOf, partitionOf, podName, startOf } from "./pods";
import { Replicas, type Revisions } from "./replicas";
import { StatefulSetWording } from "./wording";

export class StatefulSetReconciler extends PodOwner<StatefulSet> {
  protected override readonly wording = new StatefulSetWording(this.object.metadata.name, this.rules);

  readonly #replicas = new Replicas(this.rules);
  readonly #poll = new AvailabilityPoll();
  readonly #history = new RevisionHistory(this.api, "controller.kubernetes.io/hash");
  /** The ordinals whose claims have not been held to the present spec's retention policy. */
  readonly #claimsToReview = new Set<number>();
  #revisions: Revisions | undefined;
  /** The spec that the replicas were classified under. */
  #spec: StatefulSet["spec"] | undefined;

  protected podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    const pod = current ?? previous;
    const ordinal = pod && ordinalOf(this.object, pod);
    if (ordinal === undefined) return;
    if (current) this.#replicas.pods.set(ordinal, current);
    else this.#replicas.pods.delete(ordinal);
    this.#history.podChanged(previous, current);
    this.#classify(ordinal);
    this.syncNow();

    const delay = recheckDelay(previous, current, this.object.spec.minReadySeconds);
    if (delay) this.#poll.lookAfter(delay, this.clock.now);
  }

  protected syncPods(): void {
    if (!this.isRetrying) this.cancelDelayedSync();
    if (this.object.spec !== this.#spec) this.#observeSpec();
    for (const ordinal of this.#replicas.notYetAvailable.takeUpTo(this.clock.wallTime)) this.#classify(ordinal);
    if (!isTerminating(this.object)) {
      const isOrdered = this.object.spec.podManagementPolicy === "OrderedReady";
      this.decide(isOrdered ? this.#manageInOrder() : this.#manageInParallel());
    }
    this.#updateStatus();
    this.#history.pruneForStatefulSet(this.object.spec.revisionHistoryLimit, this.#revisions?.current);
    this.#awaitAvailability();
  }

  #observeSpec(): void {
    const { spec } = this.object;
    const { pods, needPod } = this.#replicas;
    const known = [...pods.keys(), ...needPod.takeUpTo(Infinity)];
    const update = this.#history.record(this.object);
    this.#revisions = { current: this.#revisions?.current ?? update, update };
    this.#spec = spec;
    for (let nth = 0; nth < spec.replicas; nth++) this.#classify(startOf(this.object) + nth);
    for (const ordinal of known) this.#classify(ordinal);
    if (spec.volumeClaimTemplates) for (const ordinal of pods.keys()) this.#claimsToReview.add(ordinal);
  }

  #classify(ordinal: number): void {
    this.#replicas.classify(ordinal, this.object, this.#revisions, this.clock.wallTime);
  }

  /** Each of these takes the next step if it can, and otherwise says what it waits for. */
  #manageInOrder(): string | undefined {
    const { unavailable, mislabelled, needPod, pending, outdated, condemned } = this.#replicas;
    const blocking = unavailable.first;
    for (const ordinal of mislabelled) if (ordinal < (blocking ?? Infinity)) this.#restoreIdentity(ordinal);
    this.#reviewClaims(blocking);
    if (blocking === undefined)
      return condemned.all.first === undefined ? this.#update() : this.#scaleDownInOrder(condemned.all.first);
    if (needPod.has(blocking)) return this.#fill(blocking) ? undefined : this.#describeNamesake(blocking);
    if (pending.has(blocking)) this.#restoreClaims(blocking);
    const holdsUp = needPod.size + condemned.all.size + outdated.all.size > 0;
    return holdsUp ? this.#describeWait(blocking) : this.#describeTerminating(blocking);
  }

  #scaleDownInOrder(last: number): string | undefined {
    const { condemned, notYetAvailable } = this.#replicas;
    const isAvailable = !condemned.unhealthy.has(last) && !notYetAvailable.has(last);
    // An unavailable pod is scaled down only if it is the first unhealthy one (stateful_set_control.go).
    const mayGo = isAvailable || last === condemned.unhealthy.first;
    return mayGo && condemned.undeleted.has(last) ? void this.#delete(last) : this.#describeWait(last);
  }

  #manageInParallel(): string | undefined {
    const { pending, mislabelled, condemned, unhealthy } = this.#replicas;
    const failed = this.#fillInBatches();
    if (failed !== undefined) return this.#describeNamesake(failed);
    for (const ordinal of pending) this.#restoreClaims(ordinal);
    for (const ordinal of mislabelled) this.#restoreIdentity(ordinal);
    this.#reviewClaims();
    for (const ordinal of [...condemned.undeleted].sort((a, b) => b - a)) this.#delete(ordinal);
    return this.#update() ?? this.#describeTerminating(unhealthy.first);
  }

  /** The replicas are taken in batches of 1, 2, 4 and so on, up to one with a refusal. Gives the first that failed. */
  #fillInBatches(): number | undefined {
    const batchOf = (ordinal: number): number => Math.floor(Math.log2(ordinal - startOf(this.object) + 1));
    const { needPod } = this.#replicas;
    const failed: number[] = [];
    for (let next = needPod.first; next !== undefined; next = needPod.first) {
      if (batchOf(next) > batchOf(failed[0] ?? next)) break;
      if (this.#fill(next)) continue;
      failed.push(next);
      needPod.set(next, undefined);
    }
    for (const ordinal of failed) this.#classify(ordinal);
    return failed[0];
  }

  #update(): string | undefined {
    const next = this.#replicas.outdated.all.first;
    const partition = partitionOf(this.object);
    if (next === undefined) return undefined;
    if (this.object.spec.updateStrategy.type === "OnDelete")
      return "The update strategy is OnDelete, so a pod gets the new template only when it is deleted.";
    if (next < partition) return `The partition keeps the pods below ordinal ${partition} as they are.`;
    if (this.rules.statefulSetMaxUnavailable) return this.#updateWithinBudget(partition);
    const blocking = this.#replicas.unhealthy.first ?? -1;
    return blocking > next ? this.#describeWait(blocking) : void this.#delete(next);
  }

  /** Every unhealthy replica counts against `maxUnavailable`, whatever its ordinal and revision. */
  #updateWithinBudget(partition: number): string | undefined {
    const { outdated, unhealthy } = this.#replicas;
    const { replicas, updateStrategy } = this.object.spec;
    const budget = Math.max(1, scaled(updateStrategy.rollingUpdate?.maxUnavailable ?? 1, replicas, Math.floor));
    const room = budget - unhealthy.size;
    if (this.rules.statefulSetUpdatesBrokenPodsFirst) this.#deleteBroken(partition);
    if (room <= 0 && unhealthy.first !== undefined) return this.#describeWait(unhealthy.first);
    for (let deleted = 0; deleted < room; deleted++) {
      const next = outdated.all.first ?? -1;
      if (next < partition) break;
      this.#delete(next);
    }
    return undefined;
  }

  /** An old pod that is unavailable anyway needs no turn. It can come back as it was, to be deleted again. */
  #deleteBroken(partition: number): void {
    const broken = this.#replicas.outdated.unhealthy;
    for (let next = broken.first; next !== undefined && next >= partition; next = broken.first) {
      this.#delete(next);
      this.paceReplacement();
    }
  }

  /** False if the pod was refused, or has to wait. One that has ended is deleted, and created once it has gone. */
  #fill(ordinal: number): boolean {
    if (this.#replicas.pods.has(ordinal)) {
      this.#delete(ordinal);
      return true;
    }
    const revision = this.#revisionFor(ordinal);
    if (!revision || !this.api.namespaces.accepts(this.object.metadata.namespace)) return false;
    const identity = identityOf(this.object, ordinal, revision, this.rules);
    const fault = this.#createClaims(ordinal);
    if (fault) this.event("Warning", "FailedCreate", this.wording.refused(fault, podName(this.object, ordinal)));
    if (fault || !this.createPod(revision.data.spec.template, identity)) return false;
    this.#setClaimOwners(ordinal);
    return true;
  }

  /** With no `rollingUpdate`, the number of old pods in the last status serves as a partition (stateful_set_utils.go). */
  #revisionFor(ordinal: number): Revision | undefined {
    const { spec, status } = this.object;
    const lacksPartition = spec.updateStrategy.type === "RollingUpdate" && !spec.updateStrategy.rollingUpdate;
    const firstUpdated = lacksPartition
      ? startOf(this.object) + (status.currentReplicas ?? 0)
      : partitionOf(this.object);
    return ordinal < firstUpdated ? this.#revisions?.current : this.#revisions?.update;
  }

  /** Returns what went wrong. A claim that is there already is used as it is: that is how a pod finds its data again. */
  #createClaims(ordinal: number): string | undefined {
    const pod = podName(this.object, ordinal);
    const errors: string[] = [];
    for (const { metadata, spec } of claimsFor(this.object, pod)) {
      const { namespace, name } = metadata;
      const existing = this.api.of("PersistentVolumeClaim").get(namespace, name);
      if (existing && isTerminating(existing)) errors.push(`pvc ${name} is being deleted`);
      if (existing) continue;
      const refusal = createClaim(this.api, metadata, spec)?.message;
      if (refusal) {
        errors.push(`failed to create PVC ${name}: ${refusal}`);
        this.event("Warning", "FailedCreate", this.wording.claimRefused(refusal, name, pod));
      } else this.event("Normal", "SuccessfulCreate", this.wording.claimCreated(name, pod));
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
    this.#replicas.pending.delete(ordinal);
    this.#setClaimOwners(ordinal);
  }

  /** An ordered set gets no further than the replica that blocks it, so scaling back up does not save that one's claims. */
  #reviewClaims(blocking?: number): void {
    for (const ordinal of this.#claimsToReview) {
      const isCondemned = this.#replicas.condemned.all.has(ordinal);
      if (blocking !== undefined && (isCondemned || ordinal >= blocking)) continue;
      this.#claimsToReview.delete(ordinal);
      const hasChanged = this.#setClaimOwners(ordinal);
      if (hasChanged && !isCondemned) this.#reportUpdate(ordinal);
    }
  }

  /** True if a claim changed. */
  #setClaimOwners(ordinal: number): boolean {
    const pod = this.#replicas.pods.get(ordinal);
    // The garbage collector is taking the references off the dependents of a set that is being orphaned.
    if (!pod || !this.rules.statefulSetDeletesClaims || isTerminating(this.object)) return false;
    return applyRetentionPolicy(this.api, this.object, pod, this.#replicas.condemned.all.has(ordinal));
  }

  #restoreIdentity(ordinal: number): void {
    const pod = this.#replicas.pods.get(ordinal);
    if (!pod) return;
    const labels = { ...pod.metadata.labels, ...identityLabels(this.object, ordinal, this.rules) };
    this.api.update({ ...pod, metadata: { ...pod.metadata, labels } });
    this.#reportUpdate(ordinal);
  }

  #reportUpdate(ordinal: number): void {
    this.event("Normal", "SuccessfulUpdate", this.wording.updated(podName(this.object, ordinal)));
  }

  #delete(ordinal: number): void {
    const pod = this.#replicas.pods.get(ordinal);
    if (pod) this.deletePod(pod);
  }

  /** No Event tells of this. */
  #describeNamesake(ordinal: number): string | undefined {
    const name = podName(this.object, ordinal);
    if (!this.api.pods.get(this.object.metadata.namespace, name)) return undefined;
    return `Pod ${name} does not belong to the StatefulSet, but has the name that the StatefulSet needs. The controller retries with a growing delay.`;
  }

  #describeTerminating(ordinal: number | undefined): string | undefined {
    const pod = ordinal === undefined ? undefined : this.#replicas.pods.get(ordinal);
    if (!pod || !isTerminating(pod)) return undefined;
    return `Pod ${pod.metadata.name} is terminating, and the StatefulSet waits until its object has gone.`;
  }

  #describeWait(ordinal: number): string {
    const name = podName(this.object, ordinal);
    return this.#describeTerminating(ordinal) ?? `The StatefulSet goes no further until pod ${name} is available.`;
  }

  #updateStatus(): void {
    const { metadata, spec } = this.object;
    const { pods, totals } = this.#replicas;
    const isRolledOut = [pods.size, totals.count("updated"), totals.count("ready")].every(
      (count) => count === spec.replicas,
    );
    const completes = spec.updateStrategy.type === "RollingUpdate" || this.rules.statefulSetCompletesOnDelete;
    if (isRolledOut && completes) this.#completeRollout();
    this.api.updateStatus(this.object, {
      observedGeneration: metadata.generation,
      replicas: pods.size,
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
    if (!this.#revisions || this.#revisions.current.metadata.name === this.#revisions.update.metadata.name) return;
    this.#revisions = { ...this.#revisions, current: this.#revisions.update };
    for (const ordinal of this.#replicas.pods.keys()) this.#classify(ordinal);
  }

  #awaitAvailability(): void {
    const { notYetAvailable, totals } = this.#replicas;
    if (this.rules.statefulSetChecksAvailabilityOnTime) return this.syncAtWallTime(notYetAvailable.lowest);
    const { replicas, minReadySeconds = 0 } = this.object.spec;
    const looksAgain = !this.refusal && totals.count("available") !== replicas;
    this.#poll.synced(this.clock.now, looksAgain ? minReadySeconds * SECOND : undefined);
    if (notYetAvailable.size > 0) this.syncAt(this.#poll.next);
  }
}

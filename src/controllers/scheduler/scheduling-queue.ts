import type { Cause, Clock } from "../../clock/clock";
import { controllerOf, priorityOf } from "../../objects/pod";
import { isEqual } from "../../objects/plain";
import type { Pod } from "../../objects/types";
import type { PodSelector } from "./census";

/** Waiting pods of one controller that are alike, so that one search of the nodes serves them all. */
export interface Batch {
  readonly sample: Pod;
  readonly serial: number;
  /** By UID, each with the record that made it wait. */
  readonly pods: Map<string, Cause>;
  /** Why the batch last found no node, and the pods whose status does not say so yet. */
  failure?: string;
  readonly unreported: Set<string>;
}

/** A batch that found no node, and that the placing of other pods could help. */
export interface Wait {
  readonly awaited: readonly PodSelector[];
  readonly since: number;
}

/** A nomination is a pod's own, and so is the claim of an ephemeral volume. */
function isOneOfAKind({ spec, status }: Pod): boolean {
  return Boolean(status.nominatedNodeName) || Boolean(spec.volumes?.some((volume) => volume.ephemeral));
}

function isAlike(a: Pod, b: Pod): boolean {
  return isEqual(a.spec, b.spec) && isEqual(a.metadata.labels, b.metadata.labels);
}

/** The pods that have no node. */
export class SchedulingQueue {
  readonly waits = new Map<Batch, Wait>();
  readonly #batches = new Set<Batch>();
  /** Each with the record that woke it, if one did. */
  readonly #due = new Map<Batch, Cause>();
  readonly #byPod = new Map<string, Batch>();
  readonly #newestByOwner = new Map<string | undefined, Batch>();
  #serial = 0;

  constructor(private readonly clock: Clock) {}

  get isEmpty(): boolean {
    return this.#batches.size === 0;
  }

  batchOf({ metadata: { uid } }: Pod): Batch | undefined {
    return this.#byPod.get(uid);
  }

  add(pod: Pod): void {
    const { uid } = pod.metadata;
    const owner = isOneOfAKind(pod) ? undefined : controllerOf(pod)?.uid;
    let batch = this.#newestByOwner.get(owner);
    if (!batch || !isAlike(batch.sample, pod)) {
      batch = { sample: pod, serial: this.#serial++, pods: new Map(), unreported: new Set() };
      this.#batches.add(batch);
      if (owner) this.#newestByOwner.set(owner, batch);
    }
    batch.pods.set(uid, this.clock.cause);
    batch.unreported.add(uid);
    this.#byPod.set(uid, batch);
    if (!this.#due.has(batch)) this.#due.set(batch, undefined);
  }

  remove({ metadata: { uid } }: Pod): void {
    const batch = this.#byPod.get(uid);
    if (!batch) return;
    this.#byPod.delete(uid);
    batch.pods.delete(uid);
    batch.unreported.delete(uid);
    if (batch.pods.size > 0) return;
    this.#batches.delete(batch);
    this.#due.delete(batch);
    this.waits.delete(batch);
    const owner = controllerOf(batch.sample)?.uid;
    if (this.#newestByOwner.get(owner) === batch) this.#newestByOwner.delete(owner);
  }

  wake(batch: Batch): void {
    this.#due.set(batch, this.#due.get(batch) ?? this.clock.cause);
  }

  /** The batch has had its turn, and its pods say why they wait. */
  settle(batch: Batch, failure: string): void {
    batch.failure = failure;
    batch.unreported.clear();
    this.#due.delete(batch);
  }

  /**
   * Highest priority first, and then oldest, each with the cause of its retry.
   * @param retry Is given if all the batches should try again.
   */
  takeDue(retry: { readonly cause: Cause } | undefined): [Batch, Cause][] {
    const batches = [...(retry ? this.#batches : this.#due.keys())];
    batches.sort((a, b) => priorityOf(b.sample) - priorityOf(a.sample) || a.serial - b.serial);
    const due = batches.map((batch): [Batch, Cause] => [batch, this.#due.get(batch) ?? retry?.cause]);
    this.#due.clear();
    return due;
  }
}

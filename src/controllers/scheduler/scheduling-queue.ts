import type { Cause, Clock } from "../../clock/clock";
import { controllerOf } from "../../objects/pod";
import { isEqual } from "../../objects/plain";
import type { Pod } from "../../objects/types";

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

function isAlike(a: Pod, b: Pod): boolean {
  return isEqual(a.spec, b.spec) && isEqual(a.metadata.labels, b.metadata.labels);
}

/** The pods that have no node. */
export class SchedulingQueue {
  readonly #batches = new Set<Batch>();
  readonly #due = new Set<Batch>();
  readonly #byPod = new Map<string, Batch>();
  readonly #newestByOwner = new Map<string | undefined, Batch>();
  #serial = 0;

  constructor(private readonly clock: Clock) {}

  get isEmpty(): boolean {
    return this.#batches.size === 0;
  }

  add(pod: Pod): void {
    const { uid } = pod.metadata;
    const owner = controllerOf(pod)?.uid;
    let batch = this.#newestByOwner.get(owner);
    if (!batch || !isAlike(batch.sample, pod)) {
      batch = { sample: pod, serial: this.#serial++, pods: new Map(), unreported: new Set() };
      this.#batches.add(batch);
      if (owner) this.#newestByOwner.set(owner, batch);
    }
    batch.pods.set(uid, this.clock.cause);
    batch.unreported.add(uid);
    this.#byPod.set(uid, batch);
    this.#due.add(batch);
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
    const owner = controllerOf(batch.sample)?.uid;
    if (this.#newestByOwner.get(owner) === batch) this.#newestByOwner.delete(owner);
  }

  /** Highest priority first, and then oldest. */
  takeDue(includingFailed: boolean): Batch[] {
    const priority = ({ sample }: Batch): number => sample.spec.priority ?? 0;
    const due = [...(includingFailed ? this.#batches : this.#due)];
    this.#due.clear();
    return due.sort((a, b) => priority(b) - priority(a) || a.serial - b.serial);
  }
}

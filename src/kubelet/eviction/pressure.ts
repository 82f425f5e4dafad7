import type { UsedResource } from "../../process/usage";
import { bytesIn, type EvictionConfig, type Threshold } from "./thresholds";

export interface Observation {
  readonly capacity: number;
  readonly available: number;
}

export type Observations = Readonly<Record<UsedResource, Observation>>;

/** Which thresholds a node has crossed, and since when. */
export class Pressure {
  /** Those that were met at the last look, each with when it was first seen so. */
  readonly #metSince = new Map<Threshold, number>();
  readonly #lastSeen = new Map<UsedResource, number>();
  #due: Threshold[] = [];

  constructor(private readonly config: EvictionConfig) {}

  /** Whether any threshold was met at the last look, be its grace period over or not. */
  get isMet(): boolean {
    return this.#metSince.size > 0;
  }

  /** Whether the node's condition is on. It outlasts the shortage by the transition period. */
  isOn(resource: UsedResource): boolean {
    return this.#lastSeen.has(resource);
  }

  /** When the first condition goes off, if no threshold is met again. */
  get endsAt(): number {
    return Math.min(...this.#lastSeen.values()) + this.config.pressureTransitionPeriod;
  }

  /** Returns the thresholds for which a pod has to go, those of memory first. */
  observe(observations: Observations, now: number): readonly Threshold[] {
    for (const threshold of this.config.thresholds) {
      const { capacity, available } = observations[threshold.resource];
      const reclaim = this.#due.includes(threshold) ? bytesIn(threshold.minimumReclaim, capacity) : 0;
      if (available < bytesIn(threshold.amount, capacity) + reclaim) {
        this.#metSince.set(threshold, this.#metSince.get(threshold) ?? now);
        this.#lastSeen.set(threshold.resource, now);
      } else this.#metSince.delete(threshold);
    }
    for (const [resource, at] of this.#lastSeen)
      if (now - at >= this.config.pressureTransitionPeriod) this.#lastSeen.delete(resource);

    const isDue = (threshold: Threshold): boolean =>
      now - (this.#metSince.get(threshold) ?? Infinity) >= threshold.gracePeriod;
    const isOfMemory = ({ resource }: Threshold): number => Number(resource === "memory");
    this.#due = this.config.thresholds.filter(isDue).sort((a, b) => isOfMemory(b) - isOfMemory(a));
    return this.#due;
  }
}

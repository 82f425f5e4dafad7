import type { Clock } from "../../../clock/clock";
import { isReady, isTerminating } from "../../../objects/pod";
import type { Pod } from "../../../objects/types";
import { worldOf } from "../../../simulation/simulation";
import type { Trial } from "../trial";

/** For how long the workload has had each number of Ready pods. One that is terminating does not count. */
export class ReadyCount {
  readonly #clock: Clock;
  readonly #ready = new Set<string>();
  readonly #timeByCount = new Map<number, number>();
  readonly #unwatch: () => void;
  #changedAt: number;

  constructor(trial: Trial) {
    const { api, clock } = worldOf(trial.sim).cluster;
    const onPod = (previous: Pod | undefined, current: Pod | undefined): void => {
      this.#tally();
      const { uid } = ((current ?? previous) as Pod).metadata;
      if (current && isReady(current) && !isTerminating(current) && trial.owns(current)) this.#ready.add(uid);
      else this.#ready.delete(uid);
    };
    this.#clock = clock;
    this.#changedAt = clock.now;
    for (const pod of api.pods.list()) onPod(undefined, pod);
    this.#unwatch = api.pods.watch(onPod);
  }

  /** The fewest, and for how long in all. */
  stop(recovers: boolean): { pods: number; lasts: number } {
    this.#unwatch();
    this.#tally();
    if (!recovers) this.#timeByCount.set(this.#ready.size, Infinity);
    const pods = Math.min(this.#ready.size, ...this.#timeByCount.keys());
    return { pods, lasts: this.#timeByCount.get(pods) ?? 0 };
  }

  /** A count that holds for no time is one that no client sees. */
  #tally(): void {
    const passed = this.#clock.now - this.#changedAt;
    if (passed > 0) this.#timeByCount.set(this.#ready.size, (this.#timeByCount.get(this.#ready.size) ?? 0) + passed);
    this.#changedAt = this.#clock.now;
  }
}

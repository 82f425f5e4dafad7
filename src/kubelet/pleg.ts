import type { Cause, Timer } from "../clock/clock";
import { Signal, type Scope } from "../clock/coroutine";
import type { Grid } from "../clock/grid";

export interface Relisted {
  /** Takes the runtime's present status into the cache, and syncs if that has changed. */
  relist(): void;
}

/**
 * The pod lifecycle event generator. The kubelet learns what its containers did only when it lists them, once a second,
 * which is why status trails the truth.
 */
export class Pleg {
  readonly #changed = new Map<Relisted, Cause>();
  readonly #timer: Timer;
  #next: Signal | undefined;
  #lastRelist = -Infinity;

  constructor(
    private readonly scope: Scope,
    private readonly relists: Grid,
  ) {
    this.#timer = scope.timer(() => this.#relist());
  }

  noteChange(pod: Relisted): void {
    if (!this.#changed.has(pod)) this.#changed.set(pod, this.scope.clock.cause);
    this.#arm();
  }

  hasRelistedAfter(time: number): boolean {
    const { now } = this.scope.clock;
    const isDue = this.#timer.isSet && this.#timer.at === now;
    return Math.max(this.#lastRelist, this.relists.atOrBefore(isDue ? now - 1 : now)) > time;
  }

  /** Fires at the first relist after `time`; `undefined` if there has been one. */
  relistAfter(time: number): Signal | undefined {
    if (this.hasRelistedAfter(time)) return undefined;
    this.#arm();
    return (this.#next ??= new Signal());
  }

  #arm(): void {
    this.#timer.setNoLaterThan(this.relists.after(this.scope.clock.now));
  }

  #relist(): void {
    const { clock } = this.scope;
    this.#lastRelist = clock.now;
    for (const [pod, cause] of this.#changed) clock.because(cause, () => pod.relist());
    this.#changed.clear();
    this.#next?.fire();
    this.#next = undefined;
  }
}

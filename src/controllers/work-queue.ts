import type { Cause, Clock, Timer } from "../clock/clock";

/**
 * A controller's keys that need a sync. A key that is added many times is synced once, within the same instant,
 * and the sync is put down to the first thing that asked for it.
 */
export class WorkQueue<Key = string> {
  #ready = new Map<Key, Cause>();
  readonly #delayed = new Map<Key, Timer>();
  readonly #drain: Timer;

  constructor(
    private readonly clock: Clock,
    private readonly sync: (key: Key) => void,
  ) {
    this.#drain = clock.timer(() => this.#syncReady());
  }

  add(key: Key): void {
    if (!this.#ready.has(key)) this.#ready.set(key, this.clock.cause);
    this.#drain.setNoLaterThan(this.clock.now);
  }

  /** As in client-go, a key waits only once, for the earliest of its times. */
  addAt(key: Key, at: number): void {
    let timer = this.#delayed.get(key);
    if (!timer) {
      timer = this.clock.timer(() => {
        this.#delayed.delete(key);
        this.add(key);
      });
      this.#delayed.set(key, timer);
    }
    timer.setNoLaterThan(at);
  }

  /** Drops a delayed sync that would find nothing to do. */
  cancelDelayed(key: Key): void {
    this.#delayed.get(key)?.cancel();
    this.#delayed.delete(key);
  }

  #syncReady(): void {
    const batch = this.#ready;
    this.#ready = new Map();
    for (const [key, cause] of batch) this.clock.because(cause, () => this.sync(key));
  }
}

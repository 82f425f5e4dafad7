/**
 * When a StatefulSet next looks for pods that have become available, in the releases where it polls (stateful_set.go).
 * Of the looks that are asked for, only the earliest takes place, so a pod can be found almost a period late.
 * A poll that would find nothing needs no timer: it is enough to know its phase.
 */
export class AvailabilityPoll {
  #next = Infinity;
  /** Set while each look asks for another. */
  #period: number | undefined;

  get next(): number {
    return this.#next;
  }

  lookAfter(delay: number, now: number): void {
    this.#passOverLooksUpTo(now);
    this.#next = Math.min(this.#next, now + delay);
  }

  /** @param period Given if the sync asks for another look. */
  synced(now: number, period: number | undefined): void {
    this.#passOverLooksUpTo(now);
    this.#period = period;
    if (period) this.lookAfter(period, now);
  }

  /** A look that falls on this instant is the present sync, which has yet to ask for another. */
  #passOverLooksUpTo(now: number): void {
    if (this.#next > now) return;
    const period = this.#period ?? 0;
    const sinceLast = period > 0 ? (now - this.#next) % period : 0;
    this.#next = sinceLast > 0 ? now - sinceLast + period : Infinity;
  }
}

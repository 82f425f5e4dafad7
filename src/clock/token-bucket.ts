/** A rate limit that is worked out when asked, and so needs no timer. */
export class TokenBucket {
  /** When the bucket will be full again. */
  #fullAt = 0;

  /** @param interval The time in which one token comes back. */
  constructor(
    private readonly burst: number,
    private readonly interval: number,
  ) {}

  /** The first instant, from `now` on, with a token to take. */
  availableAt(now: number): number {
    return Math.max(now, this.#fullAt - (this.burst - 1) * this.interval);
  }

  /** Takes a token, borrowing from the future if need be, and returns when it may be used. */
  reserve(now: number): number {
    const at = this.availableAt(now);
    this.#fullAt = Math.max(this.#fullAt, now) + this.interval;
    return at;
  }

  tryTake(now: number): boolean {
    if (this.availableAt(now) > now) return false;
    this.reserve(now);
    return true;
  }
}

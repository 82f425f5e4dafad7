import type { ContainerRun } from "../host/container-run";
import type { Share } from "./arrivals";

/** The connections that were in use as a process closed its port. The idle ones closed with it, and no new one opens. */
export class KeptConnections {
  /** How many requests have come since. */
  #requests = 0n;

  constructor(
    readonly run: ContainerRun,
    readonly count: bigint,
    /** When the latest request on any of them ends. */
    public busyUntil: number,
  ) {}

  /**
   * Those of the share that find every connection busy.
   * @param needed How many connections it would take to carry them all.
   * @param stride From one request of the share to the next.
   */
  overflowOf(share: Share, needed: bigint, stride: bigint): Share | undefined {
    const earlier = this.#requests;
    this.#requests += share.count;
    const lacking = needed - this.count;
    if (lacking <= 0n) return undefined;

    // Requests take the connections in turn, and the first turns of each round fall to those that have closed.
    const overflowAmong = (requests: bigint): bigint => {
      const turn = requests % needed;
      return (requests / needed) * lacking + (turn < lacking ? turn : lacking);
    };
    const numberOf = (overflowed: bigint): bigint => {
      const place = (overflowed / lacking) * needed + (overflowed % lacking);
      return share.first + (place - earlier) * stride;
    };
    const [before, after] = [overflowAmong(earlier), overflowAmong(this.#requests)];
    return after > before ? { count: after - before, first: numberOf(before), last: numberOf(after - 1n) } : undefined;
  }
}

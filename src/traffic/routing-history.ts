import { shareOf, type Range, type Share } from "./arrivals";
import type { Backend } from "./backend";
import { placeIn } from "./proxy";

interface Rotation {
  /** The first request that it routes. */
  readonly first: bigint;
  readonly backends: readonly Backend[];
}

/** Which backends took turns at which requests, as far back as a request can be in flight. */
export class RoutingHistory {
  /** Newest first. */
  readonly #rotations: Rotation[] = [];

  get isEmpty(): boolean {
    return !this.#rotations[0]?.backends.length;
  }

  /** Those that take turns now. */
  get backends(): readonly Backend[] {
    return this.#rotations[0]?.backends ?? [];
  }

  includes(backend: Backend): boolean {
    const { backends } = this;
    return backends[placeIn(backends, backend)] === backend;
  }

  begin(first: bigint, backends: readonly Backend[]): void {
    if (this.#rotations[0]?.first === first) this.#rotations.shift();
    this.#rotations.unshift({ first, backends });
  }

  forgetBefore(request: bigint): void {
    while ((this.#rotations.at(-2)?.first ?? Infinity) <= request) this.#rotations.pop();
  }

  /** Those of the range that went to the backend. */
  shareOf(backend: Backend, range: Range): Share | undefined {
    let total: Share | undefined;
    let { end } = range;
    for (const rotation of this.#rotations) {
      if (end <= range.first) break;
      if (rotation.first >= end) continue;
      const { backends } = rotation;
      const first = rotation.first > range.first ? rotation.first : range.first;
      const place = placeIn(backends, backend);
      const share = backends[place] === backend && shareOf({ first, end }, place, backends.length);
      if (share) total = total ? { count: share.count + total.count, first: share.first, last: total.last } : share;
      end = first;
    }
    return total;
  }
}

import { shareOf, type Range, type Share } from "./arrivals";
import type { Backend } from "./backend";
import { placeIn } from "./proxy";

interface Round {
  /** The first request that it routes. */
  readonly first: bigint;
  readonly backends: readonly Backend[];
}

/** Which backends took turns at which requests, as far back as a request can be in flight. */
export class Rounds {
  /** Newest first. */
  readonly #rounds: Round[] = [];

  get isEmpty(): boolean {
    return !this.#rounds[0]?.backends.length;
  }

  includes(backend: Backend): boolean {
    const backends = this.#rounds[0]?.backends ?? [];
    return backends[placeIn(backends, backend)] === backend;
  }

  begin(first: bigint, backends: readonly Backend[]): void {
    if (this.#rounds[0]?.first === first) this.#rounds.shift();
    this.#rounds.unshift({ first, backends });
  }

  forgetBefore(request: bigint): void {
    while ((this.#rounds.at(-2)?.first ?? Infinity) <= request) this.#rounds.pop();
  }

  /** Those of the range that went to the backend. */
  shareOf(backend: Backend, range: Range): Share | undefined {
    let total: Share | undefined;
    let { end } = range;
    for (const round of this.#rounds) {
      if (end <= range.first) break;
      if (round.first >= end) continue;
      const { backends } = round;
      const first = round.first > range.first ? round.first : range.first;
      const place = placeIn(backends, backend);
      const share = backends[place] === backend && shareOf({ first, end }, place, backends.length);
      if (share) total = total ? { count: share.count + total.count, first: share.first, last: total.last } : share;
      end = first;
    }
    return total;
  }
}

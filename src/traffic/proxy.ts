import { EventQueue, type Queued } from "../clock/queue";
import type { Backend } from "./backend";
import type { Standing } from "./listing";

export interface RoutingLag<Time = number> {
  /** Until the proxy uses a new endpoint. */
  readonly add: Time;
  /** Until it stops using an old one. */
  readonly remove: Time;
}

type Flag = keyof Standing;

interface News extends Queued {
  readonly backend: Backend;
  readonly flag: Flag;
  readonly value: boolean;
}

interface Knowledge {
  /** The API's last word. */
  standing: Standing;
  /** The `order` of the newest news that has arrived. */
  readonly heard: Record<Flag, number>;
  underWay: number;
}

const FLAGS = ["ready", "usable"] as const;
const UNLISTED: Standing = { ready: false, usable: false };

/** Where the backend is, or would go, in a list sorted by key. */
export function placeIn(backends: readonly Backend[], { key }: Backend): number {
  let [low, high] = [0, backends.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((backends[middle] as Backend).key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A proxy's late view of the endpoints. It sets no timer: whoever counts requests has it catch up. */
export class Proxy {
  readonly #lists: Record<Flag, Backend[]> = { ready: [], usable: [] };
  readonly #knowledge = new Map<Backend, Knowledge>();
  readonly #news = new EventQueue<News>();
  /** The changes of the latest instant. Only their sum is news. */
  readonly #unsent = new Map<Backend, Standing>();
  #sent = 0;

  /** The ready endpoints or, only if there are none, those that still serve (pkg/proxy/topology.go). */
  get backends(): Backend[] {
    const { ready, usable } = this.#lists;
    return [...(ready.length > 0 ? ready : usable)];
  }

  get nextNewsAt(): number {
    return this.#news.first?.at ?? Infinity;
  }

  /** Whether it uses the backend, may use it, or has yet to hear of it. */
  knows(backend: Backend): boolean {
    return this.#knowledge.has(backend) || this.#unsent.has(backend);
  }

  note(backend: Backend, standing = UNLISTED): void {
    this.#unsent.set(backend, standing);
  }

  /** Sends what has been noted at an instant that is now over. */
  send(instant: number, lag: RoutingLag): void {
    for (const [backend, standing] of this.#unsent) {
      const known = this.#knowledge.get(backend) ?? { standing: UNLISTED, heard: { ready: 0, usable: 0 }, underWay: 0 };
      for (const flag of FLAGS) {
        const value = standing[flag];
        if (value === known.standing[flag]) continue;
        const at = instant + (value ? lag.add : lag.remove);
        this.#news.add({ at, order: ++this.#sent, index: -1, backend, flag, value });
        known.underWay++;
      }
      known.standing = standing;
      if (known.underWay > 0) this.#knowledge.set(backend, known);
    }
    this.#unsent.clear();
  }

  /** Takes in the news that is due. Returns whether there was any. */
  learn(instant: number): boolean {
    const hasNews = this.nextNewsAt <= instant;
    for (let news = this.#news.first; news && news.at <= instant; news = this.#news.first) {
      this.#news.remove(news);
      const known = this.#knowledge.get(news.backend) as Knowledge;
      // With unequal lags a change can overtake an older one, which is then stale.
      if (news.order > known.heard[news.flag]) {
        known.heard[news.flag] = news.order;
        this.#apply(news);
      }
      if (--known.underWay === 0 && !known.standing.usable) this.#knowledge.delete(news.backend);
    }
    return hasNews;
  }

  #apply({ backend, flag, value }: News): void {
    const list = this.#lists[flag];
    const place = placeIn(list, backend);
    if (value === (list[place] === backend)) return;
    if (value) list.splice(place, 0, backend);
    else list.splice(place, 1);
  }
}

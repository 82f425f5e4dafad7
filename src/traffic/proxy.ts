import { EventQueue, type Queued } from "../clock/queue";
import type { Backend } from "./backend";
import type { Conditions } from "./proxy-endpoint";

export interface RoutingLag<Time = number> {
  /** Until the proxy uses a new endpoint. */
  readonly add: Time;
  /** Until it stops using an old one. */
  readonly remove: Time;
}

type Flag = keyof Conditions;

interface Update extends Queued {
  readonly backend: Backend;
  readonly flag: Flag;
  readonly value: boolean;
}

interface BackendState {
  /** As the API last showed it. */
  conditions: Conditions;
  /** The `order` of the newest update that has arrived. */
  readonly newestApplied: Record<Flag, number>;
  inTransit: number;
}

const FLAGS = ["ready", "usable"] as const;
const ABSENT: Conditions = { ready: false, usable: false };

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
  readonly #states = new Map<Backend, BackendState>();
  readonly #updates = new EventQueue<Update>();
  /** The changes of the latest instant. Only their sum is sent. */
  readonly #unsent = new Map<Backend, Conditions>();
  #sent = 0;

  /** The ready endpoints or, only if there are none, those that still serve (pkg/proxy/topology.go). */
  get backends(): Backend[] {
    const { ready, usable } = this.#lists;
    return [...(ready.length > 0 ? ready : usable)];
  }

  get nextUpdateAt(): number {
    return this.#updates.first?.at ?? Infinity;
  }

  /** Whether it uses the backend, may use it, or has yet to hear of it. */
  knows(backend: Backend): boolean {
    return this.#states.has(backend) || this.#unsent.has(backend);
  }

  note(backend: Backend, conditions = ABSENT): void {
    this.#unsent.set(backend, conditions);
  }

  /** Sends what has been noted at an instant that is now over. */
  send(instant: number, lag: RoutingLag): void {
    for (const [backend, conditions] of this.#unsent) {
      const known = this.#states.get(backend) ?? {
        conditions: ABSENT,
        newestApplied: { ready: 0, usable: 0 },
        inTransit: 0,
      };
      for (const flag of FLAGS) {
        const value = conditions[flag];
        if (value === known.conditions[flag]) continue;
        const at = instant + (value ? lag.add : lag.remove);
        this.#updates.add({ at, order: ++this.#sent, index: -1, backend, flag, value });
        known.inTransit++;
      }
      known.conditions = conditions;
      if (known.inTransit > 0) this.#states.set(backend, known);
    }
    this.#unsent.clear();
  }

  /** Takes in the updates that are due. Returns whether there were any. */
  learn(instant: number): boolean {
    const hasUpdates = this.nextUpdateAt <= instant;
    for (let update = this.#updates.first; update && update.at <= instant; update = this.#updates.first) {
      this.#updates.remove(update);
      const known = this.#states.get(update.backend) as BackendState;
      // With unequal lags a change can overtake an older one, which is then stale.
      if (update.order > known.newestApplied[update.flag]) {
        known.newestApplied[update.flag] = update.order;
        this.#apply(update);
      }
      if (--known.inTransit === 0 && !known.conditions.usable) this.#states.delete(update.backend);
    }
    return hasUpdates;
  }

  #apply({ backend, flag, value }: Update): void {
    const list = this.#lists[flag];
    const place = placeIn(list, backend);
    if (value === (list[place] === backend)) return;
    if (value) list.splice(place, 0, backend);
    else list.splice(place, 1);
  }
}

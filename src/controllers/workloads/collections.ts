// Running totals and orders, so that a sync costs what has changed and not what there is.
import { EventQueue, type Queued } from "../../clock/queue";

export function setMember<Key>(set: Set<Key>, key: Key, belongs: boolean): void {
  if (belongs) set.add(key);
  else set.delete(key);
}

/** Keys by a number, lowest first. */
export class PriorityQueue<Key> {
  readonly #entries = new Map<Key, Queued & { readonly key: Key }>();
  readonly #heap = new EventQueue<Queued & { readonly key: Key }>();
  #added = 0;

  get size(): number {
    return this.#entries.size;
  }

  get first(): Key | undefined {
    return this.#heap.first?.key;
  }

  /** The rank of the first key; `Infinity` if there is none. */
  get lowest(): number {
    return this.#heap.first?.at ?? Infinity;
  }

  has(key: Key): boolean {
    return this.#entries.has(key);
  }

  /** A rank of `undefined` removes the key. */
  set(key: Key, rank: number | undefined): void {
    const known = this.#entries.get(key);
    if (known?.at === rank) return;
    if (known) this.#heap.remove(known);
    this.#entries.delete(key);
    if (rank === undefined) return;
    const entry = { key, at: rank, order: this.#added++, index: -1 };
    this.#entries.set(key, entry);
    this.#heap.add(entry);
  }

  /** Removes the keys up to and including a rank, and gives them. */
  takeUpTo(rank: number): Key[] {
    const taken: Key[] = [];
    for (let entry = this.#heap.first; entry && entry.at <= rank; entry = this.#heap.first) {
      taken.push(entry.key);
      this.set(entry.key, undefined);
    }
    return taken;
  }
}

type Flags<Flag extends string> = Readonly<Partial<Record<Flag, boolean>>>;

/** How many keys have each flag. */
export class FlagCounts<Key, Flag extends string> {
  readonly #flags = new Map<Key, Flags<Flag>>();
  readonly #totals = new Map<Flag, number>();

  count(flag: Flag): number {
    return this.#totals.get(flag) ?? 0;
  }

  /** Flags of `undefined` remove the key. */
  set(key: Key, flags: Flags<Flag> | undefined): void {
    this.#add(this.#flags.get(key), -1);
    this.#add(flags, 1);
    if (flags) this.#flags.set(key, flags);
    else this.#flags.delete(key);
  }

  #add(flags: Flags<Flag> | undefined, amount: number): void {
    if (flags) for (const flag in flags) if (flags[flag]) this.#totals.set(flag, this.count(flag) + amount);
  }
}

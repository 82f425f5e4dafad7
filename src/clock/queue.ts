/** An entry of the event queue. `index` is its place in the heap, or -1 while it is not queued. */
export interface Queued {
  at: number;
  readonly rank?: number;
  order: number;
  index: number;
}

export function precedes(a: Queued, b: Queued): boolean {
  if (a.at !== b.at) return a.at < b.at;
  return a.rank === b.rank ? a.order < b.order : (a.rank ?? 0) < (b.rank ?? 0);
}

/** A binary heap by time, rank and order. Entries know their place, so a cancelled one leaves at once. */
export class EventQueue<T extends Queued> {
  readonly #heap: T[] = [];

  get first(): T | undefined {
    return this.#heap[0];
  }

  add(entry: T): void {
    this.#siftUp(entry, this.#heap.length);
  }

  remove(entry: T): void {
    const last = this.#heap.pop();
    const hole = entry.index;
    entry.index = -1;
    if (last && last !== entry) this.#siftUp(last, this.#sinkHole(hole));
  }

  /** Moves a hole down to a leaf, by the earlier child each time. */
  #sinkHole(index: number): number {
    const heap = this.#heap;
    for (let child = 2 * index + 1; child < heap.length; child = 2 * index + 1) {
      if (child + 1 < heap.length && precedes(heap[child + 1] as T, heap[child] as T)) child++;
      this.#place(heap[child] as T, index);
      index = child;
    }
    return index;
  }

  #siftUp(entry: T, index: number): void {
    while (index > 0) {
      const above = (index - 1) >> 1;
      const parent = this.#heap[above] as T;
      if (!precedes(entry, parent)) break;
      this.#place(parent, index);
      index = above;
    }
    this.#place(entry, index);
  }

  #place(entry: T, index: number): void {
    this.#heap[index] = entry;
    entry.index = index;
  }
}

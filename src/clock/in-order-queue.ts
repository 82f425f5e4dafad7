import { precedes, type Queued } from "./queue";

/** An entry of a doubly linked list. */
export interface Linked<T> extends Queued {
  previous: T | undefined;
  next: T | undefined;
}

/**
 * A queue for entries that arrive in order, as the ticks of one period do. Unlike a heap, it never has to sort:
 * with the heap alone, probes that are listened to take a fifth longer.
 */
export class InOrderQueue<T extends Linked<T>> {
  first: T | undefined;
  #last: T | undefined;

  has(entry: T): boolean {
    return entry === this.first || entry.previous !== undefined;
  }

  /** False if the entry would be out of order, and was not added. */
  append(entry: T): boolean {
    const last = this.#last;
    if (last && precedes(entry, last)) return false;
    if (last) last.next = entry;
    else this.first = entry;
    entry.previous = last;
    this.#last = entry;
    return true;
  }

  remove(entry: T): void {
    const { previous, next } = entry;
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    else this.#last = previous;
    entry.previous = entry.next = undefined;
  }
}

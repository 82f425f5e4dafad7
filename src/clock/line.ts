import { precedes, type Queued } from "./queue";

/** An entry that can stand in a line. */
export interface Linked<T> extends Queued {
  ahead: T | undefined;
  behind: T | undefined;
}

/** A queue for entries that arrive in order, as the ticks of one period do. Unlike a heap, it never has to sort. */
export class Line<T extends Linked<T>> {
  first: T | undefined;
  #last: T | undefined;

  has(entry: T): boolean {
    return entry === this.first || entry.ahead !== undefined;
  }

  /** False if the entry would be out of order, and was not added. */
  join(entry: T): boolean {
    const last = this.#last;
    if (last && precedes(entry, last)) return false;
    if (last) last.behind = entry;
    else this.first = entry;
    entry.ahead = last;
    this.#last = entry;
    return true;
  }

  leave(entry: T): void {
    const { ahead, behind } = entry;
    if (ahead) ahead.behind = behind;
    else this.first = behind;
    if (behind) behind.ahead = ahead;
    else this.#last = ahead;
    entry.ahead = entry.behind = undefined;
  }
}

type Run = readonly [first: number, last: number];

/** Some of an Indexed Job's indexes, kept as runs, since there can be very many. */
export class IndexSet {
  /** Ascending, and none overlaps another. */
  #runs: Run[] = [];

  /** @param text As in `0,1,3-5`, and valid. */
  static parse(text: string): IndexSet {
    const set = new IndexSet();
    for (const run of text ? text.split(",") : []) {
      const [first = 0, last = first] = run.split("-").map(Number);
      set.#runs.push([first, last]);
    }
    return set;
  }

  get size(): number {
    return this.#runs.reduce((sum, [first, last]) => sum + last - first + 1, 0);
  }

  has(index: number): boolean {
    return this.#runOf(index) !== undefined;
  }

  add(index: number): void {
    const below = this.#runs.filter(([, last]) => last < index - 1);
    const above = this.#runs.filter(([first]) => first > index + 1);
    const joined = [index, ...this.#runs.slice(below.length, this.#runs.length - above.length).flat()];
    this.#runs = [...below, [Math.min(...joined), Math.max(...joined)], ...above];
  }

  delete(index: number): void {
    const split = ([first, last]: Run): Run[] => [
      [first, Math.min(last, index - 1)],
      [Math.max(first, index + 1), last],
    ];
    this.#runs = this.#runs.flatMap(split).filter(([first, last]) => first <= last);
  }

  /** An elastic Job can lose its highest indexes. */
  keepBelow(completions: number): void {
    this.#runs = this.#runs
      .filter(([first]) => first < completions)
      .map(([first, last]) => [first, Math.min(last, completions - 1)]);
  }

  /** How many indexes are in both sets. */
  overlap(other: IndexSet): number {
    let count = 0;
    for (const [first, last] of this.#runs)
      for (const [from, to] of other.#runs) count += Math.max(0, Math.min(last, to) - Math.max(first, from) + 1);
    return count;
  }

  /** The indexes below `completions` that the set lacks, lowest first. */
  *missing(completions: number): Generator<number> {
    let index = 0;
    for (const [first, last] of [...this.#runs, [completions, completions] as const]) {
      for (; index < first; index++) yield index;
      index = last + 1;
    }
  }

  /** As in `0,1,3-5`. */
  toString(): string {
    const text = ([first, last]: Run): string =>
      first === last ? `${first}` : `${first}${last - first > 1 ? "-" : ","}${last}`;
    return this.#runs.map(text).join(",");
  }

  #runOf(index: number): Run | undefined {
    let [low, high] = [0, this.#runs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#runs[middle]?.[1] ?? Infinity) < index) low = middle + 1;
      else high = middle;
    }
    const run = this.#runs[low];
    return run && run[0] <= index ? run : undefined;
  }
}

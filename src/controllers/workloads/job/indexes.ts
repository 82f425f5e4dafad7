import type { Job, Pod } from "../../../objects/types";
import type { PodVariation } from "../pod-owner";

const COMPLETION_INDEX = "batch.kubernetes.io/job-completion-index";
const LONGEST_PREFIX = 58;

/** `NaN` for a pod that has none. */
export function indexOf({ metadata }: Pod): number {
  return Number(metadata.annotations?.[COMPLETION_INDEX]);
}

export function indexedPod(
  { metadata: { name }, spec: { template } }: Job,
  index: number,
  hasLabel: boolean,
): PodVariation {
  const mark = { [COMPLETION_INDEX]: String(index) };
  const { labels, annotations } = template.metadata;
  return {
    metadata: {
      generateName: prefixWithIndex(name, index),
      labels: hasLabel ? { ...labels, ...mark } : labels,
      annotations: { ...annotations, ...mark },
    },
    spec: { hostname: `${name}-${index}` },
  };
}

export function prefixWithIndex(name: string, index: number): string {
  const suffix = `-${index}-`;
  return name.slice(0, LONGEST_PREFIX - suffix.length) + suffix;
}

type Run = readonly [first: number, last: number];

/** The indexes of an Indexed Job that have succeeded. */
export class CompletedIndexes {
  /** Ascending, with a gap between each two. */
  #runs: Run[] = [];

  get size(): number {
    return this.#runs.reduce((sum, [first, last]) => sum + last - first + 1, 0);
  }

  add(index: number): void {
    const below = this.#runs.filter(([, last]) => last < index - 1);
    const above = this.#runs.filter(([first]) => first > index + 1);
    const joined = [index, ...this.#runs.slice(below.length, this.#runs.length - above.length).flat()];
    this.#runs = [...below, [Math.min(...joined), Math.max(...joined)], ...above];
  }

  /** An elastic Job can lose its highest indexes. */
  keepBelow(completions: number): void {
    this.#runs = this.#runs
      .filter(([first]) => first < completions)
      .map(([first, last]) => [first, Math.min(last, completions - 1)]);
  }

  /** The lowest `count` indexes that have neither succeeded nor a pod. */
  pending(count: number, completions: number, taken: ReadonlySet<number>): number[] {
    const found: number[] = [];
    let index = 0;
    for (const [first, last] of [...this.#runs, [completions, completions] as const]) {
      for (; index < first && found.length < count; index++) if (!taken.has(index)) found.push(index);
      index = last + 1;
    }
    return found;
  }

  /** As in `0,1,3-5`. */
  toString(): string {
    const text = ([first, last]: Run): string =>
      first === last ? `${first}` : `${first}${last - first > 1 ? "-" : ","}${last}`;
    return this.#runs.map(text).join(",");
  }
}

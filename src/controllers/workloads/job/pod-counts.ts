import { isTerminal } from "../../../objects/pod";
import type { Job, Pod } from "../../../objects/types";
import { finishTime, hasFailed, isIgnoredFailure, matchFailurePolicy } from "./failures";
import { IndexSet } from "./index-set";
import { earlierFailures, hasValidIndex, indexOf } from "./indexes";
import { isTracked } from "./tracking";

/** A pod that the Job is done with, and the counter of its status that the pod has raised. */
export interface CountedPod {
  readonly pod: Pod;
  readonly counter?: "succeeded" | "failed";
}

/**
 * Counts each of a Job's pods once. The tracking finalizer marks those that are still to be counted.
 * A release without it counts the ended pods that exist, and so forgets one that is removed.
 */
export class JobPodCounts {
  failed = 0;
  /** The failures since the last success, and when the last of them finished. */
  failuresInARow = 0;
  lastFailureAt = 0;
  /** Why `podFailurePolicy` fails the Job, once it does. */
  fatalFailure: string | undefined;
  readonly completedIndexes = new IndexSet();
  readonly failedIndexes = new IndexSet();
  /** By index. A failed pod is left uncounted until it has a replacement, to which it passes its failure count. */
  readonly awaitingReplacement = new Map<number, Pod>();

  #succeeded = 0;
  /** By UID. */
  readonly #uncounted = new Map<string, Pod>();
  /** By UID, and only without finalizers: what each pod that still exists was counted as. */
  readonly #existing = new Map<string, CountedPod>();
  #justCounted: CountedPod[] = [];

  constructor(private readonly hasFinalizers: boolean) {}

  succeeded({ spec }: Job): number {
    return spec.completionMode === "Indexed" ? this.completedIndexes.size : this.#succeeded;
  }

  /** What `backoffLimit` is held against. */
  failuresSoFar(job: Job): number {
    return this.failed + [...this.awaitingReplacement.values()].filter((pod) => !isIgnoredFailure(job, pod)).length;
  }

  /** The lowest `count` indexes that have not succeeded, have not been given up, and are not taken. */
  pendingIndexes({ spec }: Job, count: number, taken: ReadonlySet<number>): number[] {
    const pending: number[] = [];
    for (const index of this.completedIndexes.missing(spec.completions ?? 0)) {
      if (pending.length === count) break;
      if (!taken.has(index) && !this.failedIndexes.has(index)) pending.push(index);
    }
    return pending;
  }

  podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    const uid = (current ?? previous)?.metadata.uid ?? "";
    const isToBeCounted = current && (this.hasFinalizers ? isTracked(current) : !previous || this.#uncounted.has(uid));
    if (isToBeCounted) this.#uncounted.set(uid, current);
    else this.#uncounted.delete(uid);
    if (!current) this.#uncount(uid);
  }

  /** A pod that the controller itself has no more use for is no failure. */
  forget(pod: Pod): void {
    this.#uncounted.delete(pod.metadata.uid);
  }

  countEnded(job: Job, active: readonly Pod[]): void {
    const hasEnded = (pod: Pod): boolean => isTerminal(pod) || (this.hasFinalizers && hasFailed(job, pod));
    const ended = [...this.#uncounted.values()].filter(hasEnded).sort((a, b) => finishTime(a) - finishTime(b));
    for (const indexes of [this.completedIndexes, this.failedIndexes]) indexes.keepBelow(job.spec.completions ?? 0);
    for (const pod of ended) if (hasValidIndex(job, pod)) this.#judge(job, pod);

    this.#findAwaitingReplacement(job, ended, active);
    for (const pod of ended) if (this.awaitingReplacement.get(indexOf(pod)) !== pod) this.#count(job, pod, true);
  }

  /**
   * A Job that has its result, or is being deleted, lets go of all its pods.
   * @param jobHasFailed Then those that it cuts short have failed too.
   */
  countTheRest(job: Job, jobHasFailed: boolean): void {
    const failures = new Set(this.awaitingReplacement.values());
    this.awaitingReplacement.clear();
    for (const pod of this.#uncounted.values()) this.#count(job, pod, jobHasFailed || failures.has(pod));
  }

  /** Returns the function that takes back what is counted from now on, for a status that cannot be written. */
  checkpoint(): () => void {
    const { failed, failuresInARow, lastFailureAt } = this;
    const succeeded = this.#succeeded;
    return () => {
      Object.assign(this, { failed, failuresInARow, lastFailureAt });
      this.#succeeded = succeeded;
      for (const { pod } of this.takeCounted()) this.#uncounted.set(pod.metadata.uid, pod);
    };
  }

  /** Those since the last call. */
  takeCounted(): CountedPod[] {
    const counted = this.#justCounted;
    this.#justCounted = [];
    return counted;
  }

  /** What an ended pod means for its index, and for the whole Job. */
  #judge(job: Job, pod: Pod): void {
    const { completionMode, backoffLimitPerIndex = Infinity } = job.spec;
    if (pod.status.phase === "Succeeded") {
      if (completionMode === "Indexed") this.completedIndexes.add(indexOf(pod));
      return;
    }
    const match = matchFailurePolicy(job, pod);
    const isOverLimit = match?.action !== "Ignore" && earlierFailures(pod).counted >= backoffLimitPerIndex;
    if (match?.action === "FailJob") this.fatalFailure ??= match.message;
    if (match?.action === "FailIndex" || isOverLimit) this.failedIndexes.add(indexOf(pod));
  }

  #findAwaitingReplacement(job: Job, ended: readonly Pod[], active: readonly Pod[]): void {
    this.awaitingReplacement.clear();
    if (job.spec.backoffLimitPerIndex === undefined || ended.length === 0) return;
    const running = new Set(active.map(indexOf));
    for (const pod of ended) {
      const index = indexOf(pod);
      const isSettled = this.completedIndexes.has(index) || this.failedIndexes.has(index);
      if (hasValidIndex(job, pod) && !isSettled && !running.has(index)) this.awaitingReplacement.set(index, pod);
    }
  }

  #count(job: Job, pod: Pod, mayHaveFailed: boolean): void {
    this.forget(pod);
    let counter: CountedPod["counter"];
    if (!hasValidIndex(job, pod)) counter = undefined;
    else if (pod.status.phase === "Succeeded") counter = this.#countSuccess(job);
    else if (mayHaveFailed) counter = this.#countFailure(job, pod);
    if (this.hasFinalizers) this.#justCounted.push({ pod, counter });
    else this.#existing.set(pod.metadata.uid, { pod, counter });
  }

  /** An Indexed Job's successes are its completed indexes, and need no counter. */
  #countSuccess({ spec }: Job): CountedPod["counter"] {
    this.failuresInARow = 0;
    if (spec.completionMode === "Indexed") return undefined;
    this.#succeeded++;
    return "succeeded";
  }

  #countFailure(job: Job, pod: Pod): CountedPod["counter"] {
    // An ignored failure spares the limit, but still lengthens the delay.
    this.failuresInARow++;
    this.lastFailureAt = finishTime(pod);
    if (isIgnoredFailure(job, pod)) return undefined;
    this.failed++;
    return "failed";
  }

  #uncount(uid: string): void {
    const counted = this.#existing.get(uid);
    if (!counted) return;
    this.#existing.delete(uid);
    const { pod, counter } = counted;
    if (counter === "failed") this.failed--;
    else if (counter === "succeeded") this.#succeeded--;
    else if (pod.status.phase === "Succeeded" && indexOf(pod) >= 0) this.completedIndexes.delete(indexOf(pod));
  }
}

import { isTerminal, isTerminating } from "../../../objects/pod";
import type { Job, Pod } from "../../../objects/types";
import { finishTime, matchFailurePolicy } from "./failures";
import { CompletedIndexes, indexOf } from "./indexes";

/** Counts each of a Job's pods once, even if it has gone by then. Upstream holds the pod with a finalizer for this. */
export class JobPodCounts {
  failed = 0;
  /** The failures since the last success, and when the last of them finished. */
  failuresInARow = 0;
  lastFailureAt = 0;
  /** Why `podFailurePolicy` fails the Job, once it does. */
  fatalFailure: string | undefined;
  readonly completedIndexes = new CompletedIndexes();

  #succeeded = 0;
  readonly #uncounted = new Map<string, { readonly pod: Pod; readonly gone: boolean }>();

  succeeded({ spec }: Job): number {
    return spec.completionMode === "Indexed" ? this.completedIndexes.size : this.#succeeded;
  }

  podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    const pod = current ?? previous;
    if (pod && (!previous || this.#uncounted.has(pod.metadata.uid)))
      this.#uncounted.set(pod.metadata.uid, { pod, gone: !current });
  }

  /** A pod that the controller itself has no more use for is no failure. */
  forget(pod: Pod): void {
    this.#uncounted.delete(pod.metadata.uid);
  }

  /** @param terminatingHasFailed Whether a pod counts as failed from its deletion on, however it then ends. */
  countEnded(job: Job, terminatingHasFailed: boolean): void {
    const ended = [...this.#uncounted.values()]
      .filter(({ pod, gone }) => gone || isTerminal(pod) || (terminatingHasFailed && isTerminating(pod)))
      .map(({ pod }) => ({ pod, at: finishTime(pod) }))
      .sort((a, b) => a.at - b.at);
    for (const { pod, at } of ended) {
      this.forget(pod);
      if (pod.status.phase === "Succeeded") this.#countSuccess(pod);
      else this.#countFailure(job, pod, at);
    }
    this.completedIndexes.keepBelow(job.spec.completions ?? 0);
  }

  #countSuccess(pod: Pod): void {
    this.failuresInARow = 0;
    this.#succeeded++;
    if (indexOf(pod) >= 0) this.completedIndexes.add(indexOf(pod));
  }

  #countFailure(job: Job, pod: Pod, at: number): void {
    const match = matchFailurePolicy(job, pod);
    if (match?.action === "FailJob") this.fatalFailure ??= match.message;
    // An ignored failure spares the limit, but still lengthens the delay.
    if (match?.action !== "Ignore") this.failed++;
    this.failuresInARow++;
    this.lastFailureAt = at;
  }
}

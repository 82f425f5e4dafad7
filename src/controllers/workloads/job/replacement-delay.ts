import { formatDuration, MINUTE, SECOND } from "../../../clock/duration";
import type { Pod } from "../../../objects/types";
import type { Rules } from "../../../versions/rules";
import type { ControlPlane } from "../../control-plane";
import { backOff } from "../backoff";
import { finishTime } from "./failures";
import { earlierFailures, indexOf } from "./indexes";
import type { JobPodCounts } from "./pod-counts";

export function jobBackOff(failures: number, rules: Rules): number {
  return backOff(failures, 10 * SECOND, (rules.jobBackOffTenMinutes ? 10 : 6) * MINUTE);
}

/** With this one. An ignored failure lengthens the delay too. */
function failuresOfIndex(failed: Pod): number {
  const { counted, ignored } = earlierFailures(failed);
  return counted + ignored + 1;
}

/** Under `backoffLimitPerIndex` each index has its own delay, from its last failed pod if it has one. */
export function indexDueAt(failed: Pod | undefined, rules: Rules): number {
  return failed ? finishTime(failed) + jobBackOff(failuresOfIndex(failed), rules) : 0;
}

export function describeIndexDelay(failed: Pod, rules: Rules): string {
  const failures = failuresOfIndex(failed);
  const delay = formatDuration(jobBackOff(failures, rules));
  const count = failures === 1 ? "once" : `${failures} times`;
  return `Index ${indexOf(failed)} has failed ${count}, so the Job waits ${delay} from its end before it runs it again.`;
}

/** Says when a Job may replace its failed pods. Times are on the wall clock. */
export class ReplacementDelay {
  #failures = 0;
  #retries = 0;
  #retryAt = 0;
  #dueAt = 0;

  constructor(
    private readonly cluster: ControlPlane,
    private readonly uid: string,
  ) {}

  dueAt({ failuresInARow, lastFailureAt }: JobPodCounts): number {
    const { rules } = this.cluster;
    if (rules.jobForgetsBackOff) return 0;
    if (rules.jobDelaysFirstReplacement) return failuresInARow && lastFailureAt + jobBackOff(failuresInARow, rules);

    if (failuresInARow < this.#failures) this.#retries = this.#dueAt = 0;
    if (failuresInARow > this.#failures) this.#requeue(lastFailureAt);
    this.#failures = failuresInARow;
    return this.#dueAt;
  }

  /**
   * Older controllers wait by way of their work queue (job_controller.go before 1.27): the sync that replaces a failed pod
   * returns an error, and that retry ends the next wait if it comes first.
   */
  #requeue(failedAt: number): void {
    const { clock, random, rules } = this.cluster;
    const now = clock.wallTime;
    const waited = this.#retries === 0 ? now : now + jobBackOff(this.#retries, rules);
    this.#dueAt = this.#retryAt > now ? Math.min(this.#retryAt, waited) : waited;
    this.#retryAt = this.#dueAt + jobBackOff(++this.#retries, rules);
    // A sync that still has the Job's old status meets the same failure again.
    this.#retries += random.fork(`${this.uid}/${failedAt}`).below(2);
  }
}

import { formatDuration, MINUTE, SECOND } from "../../../clock/duration";
import { isActive, isReady, isTerminal, isTerminating } from "../../../objects/pod";
import { formatTime, parseTime } from "../../../objects/time";
import type { Job, Pod } from "../../../objects/types";
import { backOff } from "../backoff";
import { PodOwner, type PodVariation } from "../pod-owner";
import { inDeletionOrder } from "../scale-down";
import { externalManagerOf, finishedCondition, withJobCondition, type JobStatus } from "./conditions";
import { replacesOnlyFailed } from "./failures";
import { hasValidIndex, indexedPod, indexOf, prefixWithIndex } from "./indexes";
import { JobPodCounts } from "./pod-counts";
import { describeIndexDelay, indexDueAt, jobBackOff, ReplacementDelay } from "./replacement-delay";
import { deadlineOf, failureOf, successOf, type JobResult } from "./result";
import { withCounts, withUncounted } from "./status";
import { isSuspensionChanged, RESUMED_TOO_LATE, withStartTime, withSuspension } from "./suspension";
import { stopTracking, trackedFinalizers } from "./tracking";

const BATCH_PERIOD = SECOND;

/** Why a Job has fewer pods than it wants. */
interface Wait {
  readonly why: string;
  /** A back-off kept this sync from creating any pod. */
  readonly isBackOff?: boolean;
}

/** A sync walks only the pods that have not ended or are still to be counted, and their changes are batched. */
export class JobReconciler extends PodOwner<Job> {
  readonly #counts = new JobPodCounts(this.rules.jobTracksWithFinalizers);
  readonly #delay = new ReplacementDelay(this.cluster, this.object.metadata.uid);
  /** By UID: the active pods and the terminating ones. */
  readonly #unended = new Map<string, Pod>();
  #result: JobResult | undefined;

  protected podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    if (current && !isTerminal(current)) this.#unended.set(current.metadata.uid, current);
    else if (previous) this.#unended.delete(previous.metadata.uid);
    this.#counts.podChanged(previous, current);
    if (finishedCondition(this.object) || externalManagerOf(this.object)) return;
    if (current?.status.phase === "Failed" && !this.rules.jobDelaysFirstReplacement) this.syncNow();
    else this.#syncInBatch();
  }

  override claimIsDue(): void {
    this.#syncInBatch();
  }

  protected override retryDelay(failures: number): number {
    return this.rules.jobBackOffTenMinutes ? backOff(failures, SECOND, MINUTE) : jobBackOff(failures, this.rules);
  }

  protected syncPods(): void {
    const { status: before } = this.object;
    const manager = externalManagerOf(this.object);
    if (manager) {
      this.decide(`The Job is managed by ${manager}, so the Job controller makes no pods for it and writes no status.`);
    } else if (!finishedCondition(this.object)) {
      this.#run();
      // The controller hears of its own write as of any other change.
      if (this.object.status !== before && this.#unended.size > 0) this.#syncInBatch();
    }
    this.#expire();
  }

  get #active(): Pod[] {
    return [...this.#unended.values()].filter(isActive);
  }

  #syncInBatch(): void {
    if (this.rules.jobBatchesPodChanges) this.syncAt(this.clock.now + BATCH_PERIOD);
    else this.syncNow();
  }

  #run(): void {
    const [counts, active] = [this.#counts, this.#active];
    let job = withStartTime(this.object, this.clock.wallTime);
    const takeBackCounts = counts.checkpoint();
    counts.countEnded(job, active);
    this.#result ??= failureOf(job, counts, active, this.clock.wallTime) ?? successOf(job, counts, active, this.rules);
    const result = this.#result;
    let hidesActive = false;
    if (result) {
      if (result.reason === "DeadlineExceeded" && isSuspensionChanged(job)) this.decide(RESUMED_TOO_LATE);
      counts.countTheRest(job, result.type === "Failed");
      for (const pod of active) this.deletePod(pod);
    } else if (isTerminating(job)) {
      counts.countTheRest(job, false);
    } else {
      job = this.#noteSuspension(job);
      const wait = this.#manage();
      this.decide(wait?.why);
      this.syncAtWallTime(deadlineOf(job));
      hidesActive = Boolean(wait?.isBackOff) && this.rules.jobBackOffHidesActive;
    }
    // The API refuses a status with more ready pods than active ones (job_controller.go, kubernetes#139428).
    if (hidesActive && this.rules.jobManagedBy && this.#active.some(isReady)) return takeBackCounts();

    const counted = counts.takeCounted();
    const status = (): JobStatus => ({
      ...withCounts(job, counts, [...this.#unended.values()], this.rules),
      ...(hidesActive && { active: undefined }),
    });
    const interim = (): JobStatus => (result ? this.#withInterimCondition(status(), result) : status());
    if (counted.length > 0) this.api.updateStatus(job, withUncounted(interim(), counted));
    for (const { pod } of counted) stopTracking(this.api, pod);
    this.api.updateStatus(job, result ? this.#withFinalCondition(interim(), result) : interim());
  }

  #noteSuspension(job: Job): Job {
    if (!isSuspensionChanged(job)) return job;
    if (job.spec.suspend) this.event("Normal", "Suspended", "Job suspended");
    else this.event("Normal", "Resumed", "Job resumed");
    return withSuspension(job, this.clock.wallTime, this.rules);
  }

  /** The two policies have always announced their result before the pods are let go. */
  #withInterimCondition(status: JobStatus, { type, reason, message }: JobResult): JobStatus {
    if (!this.rules.jobWaitsForTerminatingPods && reason !== "PodFailurePolicy" && reason !== "SuccessPolicy")
      return status;
    const interim = type === "Failed" ? "FailureTarget" : "SuccessCriteriaMet";
    return withJobCondition(status, { type: interim, status: "True", reason, message }, this.clock.wallTime);
  }

  #withFinalCondition(status: JobStatus, { type, reason, message }: JobResult): JobStatus {
    const waits = this.rules.jobWaitsForTerminatingPods && this.#unended.size > 0;
    this.decide(waits ? `The Job is marked ${type} only once its terminating pods have ended.` : undefined);
    if (waits) return status;
    if (type === "Failed") this.event("Warning", reason ?? "", message ?? "");
    else this.event("Normal", "Completed", "Job completed");
    const { wallTime } = this.clock;
    const completionTime = type === "Complete" ? formatTime(wallTime) : undefined;
    return withJobCondition({ ...status, completionTime }, { type, status: "True", reason, message }, wallTime);
  }

  /** How many pods should be running. Without `completions`, the first success ends the making of new ones. */
  #wanted(active: number): number {
    const { suspend, completions, parallelism } = this.object.spec;
    const succeeded = this.#counts.succeeded(this.object);
    if (suspend) return 0;
    if (completions === undefined) return succeeded > 0 ? active : parallelism;
    return Math.max(0, Math.min(parallelism, completions - succeeded));
  }

  /** Deletes and creates pods, or says what it waits for. */
  #manage(): Wait | undefined {
    const job = this.object;
    const dueAt = job.spec.backoffLimitPerIndex === undefined ? this.#delay.dueAt(this.#counts) : 0;
    this.#deleteUncounted(this.#active.filter((pod) => !hasValidIndex(job, pod)));
    const active = this.#active;
    const wanted = this.#wanted(active.length);
    if (active.length > wanted) this.#deleteUncounted(inDeletionOrder(active).slice(0, active.length - wanted));
    if (active.length >= wanted) return undefined;

    const placed = replacesOnlyFailed(job) ? [...this.#unended.values()] : active;
    if (placed.length >= wanted)
      return { why: "A terminating pod is replaced only once it has ended: the policy is Failed." };
    const { failuresInARow: failures, lastFailureAt } = this.#counts;
    if (this.clock.wallTime < dueAt) {
      this.#syncWhenDue(dueAt);
      const delay = formatDuration(dueAt - lastFailureAt);
      const count = failures === 1 ? "A pod has failed" : `${failures} pods in a row have failed`;
      return { why: `${count}, so the Job waits ${delay} from its end before it creates another.`, isBackOff: true };
    }

    const missing = wanted - placed.length;
    if (job.spec.completionMode === "Indexed") return this.#createIndexed(missing, new Set(placed.map(indexOf)));
    const generateName = prefixWithIndex(job.metadata.name, -1);
    const variation = this.rules.jobPodNamesAlwaysHaveIndex ? { metadata: { generateName } } : {};
    return void this.slowStart(missing, () => this.#create(variation));
  }

  /** The lowest indexes are picked first, so one that waits out its back-off keeps a higher one from its place. */
  #createIndexed(count: number, taken: ReadonlySet<number>): Wait | undefined {
    const { awaitingReplacement } = this.#counts;
    const dueAt = (index: number): number => indexDueAt(awaitingReplacement.get(index), this.rules);
    const indexes = this.#counts.pendingIndexes(this.object, count, taken);
    const due = indexes.filter((index) => dueAt(index) <= this.clock.wallTime);
    this.slowStart(due.length, (nth) => {
      const index = due[nth] ?? 0;
      return this.#create(indexedPod(this.object, index, awaitingReplacement.get(index), this.rules));
    });

    const [next] = indexes.filter((index) => dueAt(index) > this.clock.wallTime).sort((a, b) => dueAt(a) - dueAt(b));
    const failed = next === undefined ? undefined : awaitingReplacement.get(next);
    if (!failed) return undefined;
    this.#syncWhenDue(indexDueAt(failed, this.rules));
    return { why: describeIndexDelay(failed, this.rules), isBackOff: due.length === 0 };
  }

  #syncWhenDue(wallTime: number): void {
    this.syncAtWallTime(Math.max(wallTime, this.clock.wallTime + BATCH_PERIOD));
  }

  #create({ metadata, spec }: PodVariation): boolean {
    const tracking = this.rules.jobTracksWithFinalizers ? { finalizers: trackedFinalizers(this.object) } : {};
    return this.createPod(this.object.spec.template, { metadata: { ...metadata, ...tracking }, spec });
  }

  #deleteUncounted(pods: readonly Pod[]): void {
    for (const pod of pods) {
      this.#counts.forget(pod);
      stopTracking(this.api, pod);
      this.deletePod(pod);
    }
  }

  /** The work of the TTL-after-finished controller. */
  #expire(): void {
    const finishedAt = finishedCondition(this.object)?.lastTransitionTime;
    if (!finishedAt) return;
    this.cancelDelayedSync();
    const { ttlSecondsAfterFinished: ttl = Infinity } = this.object.spec;
    const expiry = parseTime(finishedAt) + ttl * SECOND;
    if (expiry > this.clock.wallTime) this.syncAtWallTime(expiry);
    else if (!isTerminating(this.object)) this.api.delete(this.object, { cascade: "foreground" });
  }
}

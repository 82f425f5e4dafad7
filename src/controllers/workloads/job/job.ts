import { formatDuration, MINUTE, SECOND } from "../../../clock/duration";
import { findCondition, isConditionTrue, withCondition } from "../../../objects/conditions";
import { isActive, isReady, isTerminal, isTerminating } from "../../../objects/pod";
import { formatTime, parseTime } from "../../../objects/time";
import type { Condition, Job, Pod } from "../../../objects/types";
import { backOff } from "../backoff";
import { hasRestartedTooOften } from "./failures";
import { indexedPod, indexOf, prefixWithIndex } from "./indexes";
import { JobPodCounts } from "./pod-counts";
import { jobBackOff, ReplacementDelay } from "./replacement-delay";
import { PodOwner } from "../pod-owner";
import { inDeletionOrder } from "../scale-down";

const BATCH_PERIOD = SECOND;
const OWN_CONTROLLER = "kubernetes.io/job-controller";
const NOT_MODELLED = {
  backoffLimitPerIndex: "only backoffLimit ends its retries",
  maxFailedIndexes: "no index is ever given up",
  successPolicy: "it completes only when every index has succeeded",
} as const;

type Status = Job["status"];

/** How a Job ends. It is decided once. */
interface JobResult {
  readonly type: "Complete" | "Failed";
  readonly reason?: string;
  readonly message?: string;
}

/** The condition that says that a Job has finished. */
export function finishedCondition({ status }: Job): Condition | undefined {
  return status.conditions?.find(({ type, status }) => status === "True" && (type === "Complete" || type === "Failed"));
}

/** A sync walks only the pods that have not ended, and their changes are batched. */
export class JobReconciler extends PodOwner<Job> {
  readonly #counts = new JobPodCounts();
  readonly #delay = new ReplacementDelay(this.cluster, this.object.metadata.uid);
  /** By UID: the active pods and the terminating ones. */
  readonly #unended = new Map<string, Pod>();
  #result: JobResult | undefined;

  protected podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    if (current && !isTerminal(current)) this.#unended.set(current.metadata.uid, current);
    else if (previous) this.#unended.delete(previous.metadata.uid);
    this.#counts.podChanged(previous, current);
    if (finishedCondition(this.object)) return;
    if (current?.status.phase === "Failed" && !this.rules.jobDelaysFirstReplacement) this.syncNow();
    else this.#syncInBatch();
  }

  protected override retryDelay(failures: number): number {
    return this.rules.jobBackOffTenMinutes ? backOff(failures, SECOND, MINUTE) : jobBackOff(failures, this.rules);
  }

  protected syncPods(): void {
    const { spec, status: before } = this.object;
    if ((spec.managedBy ?? OWN_CONTROLLER) !== OWN_CONTROLLER) return this.ignore("managedBy", "nothing runs it");
    if (!finishedCondition(this.object)) {
      for (const [field, instead] of Object.entries(NOT_MODELLED)) if (field in spec) this.ignore(field, instead);
      this.#run();
      // The controller hears of its own write as of any other change.
      if (this.object.status !== before && this.#unended.size > 0) this.#syncInBatch();
    }
    this.#expire();
  }

  get #active(): Pod[] {
    return [...this.#unended.values()].filter(isActive);
  }

  /** Whether a terminating pod keeps its place until it has ended. */
  get #replacesOnlyFailed(): boolean {
    const { podReplacementPolicy, podFailurePolicy } = this.object.spec;
    return podReplacementPolicy === "Failed" || podFailurePolicy !== undefined;
  }

  #syncInBatch(): void {
    if (this.rules.jobBatchesPodChanges) this.syncAt(this.clock.now + BATCH_PERIOD);
    else this.syncNow();
  }

  #run(): void {
    let status = this.#result ? this.object.status : this.#withSuspension(this.object.status);
    this.#counts.countEnded(this.object, !this.#replacesOnlyFailed);
    this.#result ??= this.#decideResult(status);
    if (this.#result) {
      this.decide(undefined);
      for (const pod of this.#active) this.deletePod(pod);
      this.#counts.countEnded(this.object, true);
      status = this.#withResult(status, this.#result);
    } else if (!isTerminating(this.object)) {
      this.decide(this.#manage());
      this.syncAtWallTime(this.#deadline(status));
    }
    this.api.updateStatus(this.object, this.#withCounts(status));
  }

  #withCondition(status: Status, condition: Condition): Status {
    const { wallTime } = this.clock;
    if (findCondition(status, condition.type)?.status === condition.status) return status;
    return withCondition(status, { ...condition, lastProbeTime: formatTime(wallTime) }, wallTime);
  }

  /** The deadline counts from `startTime`, which is set again when a Job is resumed. */
  #withSuspension(status: Status): Status {
    const { suspend = false } = this.object.spec;
    const startTime = formatTime(this.clock.wallTime);
    if (suspend === isConditionTrue(status, "Suspended")) return suspend ? status : { startTime, ...status };
    const [reason, message] = suspend ? ["Suspended", "Job suspended"] : ["Resumed", "Job resumed"];
    this.event("Normal", reason, message);
    const condition = {
      type: "Suspended",
      status: suspend ? "True" : "False",
      reason: `Job${reason}`,
      message,
    } as const;
    return this.#withCondition(suspend ? status : { ...status, startTime }, condition);
  }

  /** In wall-clock time; `Infinity` if there is none. */
  #deadline({ startTime }: Status): number {
    const { activeDeadlineSeconds, suspend } = this.object.spec;
    if (activeDeadlineSeconds === undefined || suspend || !startTime) return Infinity;
    return parseTime(startTime) + activeDeadlineSeconds * SECOND;
  }

  #decideResult(status: Status): JobResult | undefined {
    const job = this.object;
    const counts = this.#counts;
    const failure = (reason: string, message: string): JobResult => ({ type: "Failed", reason, message });
    if (counts.fatalFailure) return failure("PodFailurePolicy", counts.fatalFailure);
    if (counts.failed > job.spec.backoffLimit || hasRestartedTooOften(job, this.#active))
      return failure("BackoffLimitExceeded", "Job has reached the specified backoff limit");
    if (this.clock.wallTime >= this.#deadline(status))
      return failure("DeadlineExceeded", "Job was active longer than specified deadline");
    if (counts.succeeded(job) < (job.spec.completions ?? 1) || this.#active.length > 0) return undefined;
    return this.rules.jobWaitsForTerminatingPods
      ? { type: "Complete", reason: "CompletionsReached", message: "Reached expected number of succeeded pods" }
      : { type: "Complete" };
  }

  #withResult(status: Status, { type, reason, message }: JobResult): Status {
    const waits = this.rules.jobWaitsForTerminatingPods;
    if (waits || reason === "PodFailurePolicy") {
      const interim = type === "Failed" ? "FailureTarget" : "SuccessCriteriaMet";
      status = this.#withCondition(status, { type: interim, status: "True", reason, message });
    }
    if (waits && this.#unended.size > 0) {
      this.decide(`The Job is marked ${type} only once its terminating pods have ended.`);
      return status;
    }
    if (type === "Failed") this.event("Warning", reason ?? "", message ?? "");
    else this.event("Normal", "Completed", "Job completed");
    const completionTime = type === "Complete" ? formatTime(this.clock.wallTime) : undefined;
    return this.#withCondition({ ...status, completionTime }, { type, status: "True", reason, message });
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
  #manage(): string | undefined {
    const { completionMode, completions = 0 } = this.object.spec;
    const dueAt = this.#delay.dueAt(this.#counts);
    const isIndexed = completionMode === "Indexed";
    if (isIndexed) this.#deleteUncounted(this.#active.filter((pod) => !(indexOf(pod) < completions)));
    const active = this.#active;
    const wanted = this.#wanted(active.length);
    if (active.length > wanted) this.#deleteUncounted(inDeletionOrder(active).slice(0, active.length - wanted));
    if (active.length >= wanted) return undefined;

    const placed = this.#replacesOnlyFailed ? [...this.#unended.values()] : active;
    if (placed.length >= wanted) return "A terminating pod is replaced only once it has ended: the policy is Failed.";
    const { failuresInARow: failures, lastFailureAt } = this.#counts;
    if (this.clock.wallTime < dueAt) {
      this.syncAtWallTime(Math.max(dueAt, this.clock.wallTime + BATCH_PERIOD));
      const delay = formatDuration(dueAt - lastFailureAt);
      const count = failures === 1 ? "A pod has failed" : `${failures} pods in a row have failed`;
      return `${count}, so the Job waits ${delay} from its end before it creates another.`;
    }

    const { template } = this.object.spec;
    const missing = wanted - placed.length;
    if (!isIndexed) {
      const generateName = prefixWithIndex(this.object.metadata.name, -1);
      const variation = this.rules.jobPodNamesAlwaysHaveIndex ? { metadata: { generateName } } : {};
      return void this.slowStart(missing, () => this.createPod(template, variation));
    }
    const indexes = this.#counts.completedIndexes.pending(missing, completions, new Set(placed.map(indexOf)));
    return void this.slowStart(indexes.length, (nth) =>
      this.createPod(template, indexedPod(this.object, indexes[nth] ?? 0, this.rules.podIndexLabel)),
    );
  }

  #deleteUncounted(pods: readonly Pod[]): void {
    for (const pod of pods) {
      this.#counts.forget(pod);
      this.deletePod(pod);
    }
  }

  #withCounts(status: Status): Status {
    const active = this.#active;
    return {
      ...status,
      active: active.length || undefined,
      succeeded: this.#counts.succeeded(this.object) || undefined,
      failed: this.#counts.failed || undefined,
      terminating: this.rules.jobPodReplacementPolicy ? this.#unended.size - active.length : undefined,
      completedIndexes: String(this.#counts.completedIndexes) || undefined,
      ready: active.filter(isReady).length,
    };
  }

  /** The work of the TTL-after-finished controller. */
  #expire(): void {
    const finishedAt = finishedCondition(this.object)?.lastTransitionTime;
    if (!finishedAt) return;
    this.cancelDelayedSync();
    const { ttlSecondsAfterFinished: ttl = Infinity } = this.object.spec;
    const expiry = parseTime(finishedAt) + ttl * SECOND;
    if (expiry > this.clock.wallTime) this.syncAtWallTime(expiry);
    else if (!isTerminating(this.object)) this.api.delete(this.object);
  }
}

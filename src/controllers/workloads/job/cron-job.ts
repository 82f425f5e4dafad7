import { MINUTE, SECOND } from "../../../clock/duration";
import { ApiError } from "../../../errors";
import { applyDefaults } from "../../../objects/defaults";
import { controllerReference, isTerminating } from "../../../objects/pod";
import { isJob } from "../../../objects/pod-specs";
import { nextScheduleTime, previousScheduleTime } from "../../../objects/schedule";
import { formatTime, parseTime } from "../../../objects/time";
import type { CronJob, Draft, Job, KubeObject, ObjectReference } from "../../../objects/types";
import { retryDelay } from "../backoff";
import { attempt, Reconciler } from "../reconciler";
import { finishedCondition } from "./conditions";

/** The controller wakes this long after each time that is due, against clock skew. */
const SKEW = 100;

function referenceTo({ apiVersion, kind, metadata: { namespace, name, uid, resourceVersion } }: Job): ObjectReference {
  return { kind, namespace, name, uid, apiVersion, resourceVersion };
}

export class CronJobReconciler extends Reconciler<CronJob> {
  /** By UID, oldest first. */
  readonly #finishedJobs = new Map<string, Job>();
  /** Reading a schedule is slow, so the first time due since the last run is kept. */
  #due: { readonly key: string; readonly at: number } | undefined;
  #refusals = 0;

  dependentChanged(previous: KubeObject | undefined, current: KubeObject | undefined): void {
    if (current && isJob(current) && finishedCondition(current)) this.#finishedJobs.set(current.metadata.uid, current);
    else if (previous && !current) this.#finishedJobs.delete(previous.metadata.uid);
    else return;
    this.syncNow();
  }

  sync(): void {
    this.cancelDelayedSync();
    this.#noteEndedJobs();
    this.#pruneHistory();
    if (isTerminating(this.object)) return;
    if (this.object.spec.suspend) return this.decide("The CronJob is suspended, so it starts no Job.");

    const { wallTime } = this.clock;
    if (wallTime >= this.#firstDue()) this.#startDueJob();
    const { schedule, timeZone } = this.object.spec;
    const next = this.#firstDue() > wallTime ? this.#firstDue() : nextScheduleTime(schedule, timeZone, wallTime);
    this.syncAtWallTime((next ?? Infinity) + SKEW);
  }

  get #lastRun(): number {
    return parseTime(this.object.status.lastScheduleTime ?? this.object.metadata.creationTimestamp);
  }

  #firstDue(): number {
    const { schedule, timeZone } = this.object.spec;
    const key = `${this.#lastRun} ${timeZone} ${schedule}`;
    if (this.#due?.key !== key)
      this.#due = { key, at: nextScheduleTime(schedule, timeZone, this.#lastRun) ?? Infinity };
    return this.#due.at;
  }

  #setStatus(change: CronJob["status"]): void {
    const status = { ...this.object.status, ...change };
    this.api.updateStatus(this.object, { ...status, active: status.active?.length ? status.active : undefined });
  }

  #noteEndedJobs(): void {
    let { lastSuccessfulTime } = this.object.status;
    const active: ObjectReference[] = [];
    for (const reference of this.object.status.active ?? []) {
      const job = this.api.byUid(reference.uid ?? "");
      const finish = job && isJob(job) ? finishedCondition(job) : undefined;
      if (!job) this.event("Normal", "MissingJob", `Active job went missing: ${reference.name}`);
      else if (!finish) active.push(reference);
      else this.event("Normal", "SawCompletedJob", `Saw completed job: ${reference.name}, condition: ${finish.type}`);
      if (finish?.type === "Complete") lastSuccessfulTime = finish.lastTransitionTime;
    }
    this.#setStatus({ active, lastSuccessfulTime });
  }

  #pruneHistory(): void {
    const { successfulJobsHistoryLimit, failedJobsHistoryLimit } = this.object.spec;
    const jobs = [...this.#finishedJobs.values()].filter((job) => !isTerminating(job));
    const started = (job: Job): number => parseTime(job.status.startTime ?? job.metadata.creationTimestamp);
    jobs.sort((a, b) => started(a) - started(b));
    for (const [type, limit] of Object.entries({
      Complete: successfulJobsHistoryLimit,
      Failed: failedJobsHistoryLimit,
    })) {
      const history = jobs.filter((job) => finishedCondition(job)?.type === type);
      for (const job of history.slice(0, Math.max(0, history.length - limit))) this.#deleteJob(job);
    }
  }

  #deleteJob(job: KubeObject): void {
    this.api.delete(job);
    this.event("Normal", "SuccessfulDelete", `Deleted job ${job.metadata.name}`);
  }

  /** Of the times that have been missed, only the last is made up for. */
  #startDueJob(): void {
    const { schedule, timeZone, startingDeadlineSeconds = Infinity, concurrencyPolicy } = this.object.spec;
    const { wallTime } = this.clock;
    const isOnTime = wallTime - this.#firstDue() < SECOND;
    const due = isOnTime ? this.#firstDue() : previousScheduleTime(schedule, timeZone, wallTime, this.#lastRun);
    if (due === undefined) return;
    if (wallTime - due >= startingDeadlineSeconds * SECOND)
      return this.decide(`The run due at ${formatTime(due)} is skipped, because its starting deadline has passed.`);

    const { active = [] } = this.object.status;
    if (concurrencyPolicy === "Forbid" && active.length > 0) {
      const message = "Not starting job because prior execution is running and concurrency policy is Forbid";
      this.event("Normal", "JobAlreadyActive", message);
      return this.decide(`Job ${active[0]?.name} has not finished, and under Forbid no other starts until it has.`);
    }
    if (concurrencyPolicy === "Replace") {
      for (const job of active.flatMap(({ uid = "" }) => this.api.byUid(uid) ?? [])) this.#deleteJob(job);
      this.#setStatus({ active: [] });
    }
    this.decide(undefined);
    this.#createJob(due);
  }

  #createJob(due: number): void {
    if (!this.api.namespaces.accepts(this.object.metadata.namespace)) return;
    const job = attempt(() => this.api.create(this.#draftJob(due)));
    const lastScheduleTime = formatTime(due);
    if (!(job instanceof ApiError)) {
      this.#refusals = 0;
      this.event("Normal", "SuccessfulCreate", `Created job ${job.metadata.name}`);
      this.#setStatus({ active: [...(this.object.status.active ?? []), referenceTo(job)], lastScheduleTime });
    } else if (job.reason === "AlreadyExists") {
      // A Job is named after its minute, so there is at most one to a minute.
      this.#setStatus({ lastScheduleTime });
    } else {
      this.event("Warning", "FailedCreate", `Error creating job: ${job.message}`);
      this.syncAt(this.clock.now + retryDelay(++this.#refusals));
    }
  }

  #draftJob(due: number): Draft<Job> {
    const { name, namespace } = this.object.metadata;
    const { metadata: { labels, annotations } = {}, spec } = this.object.spec.jobTemplate;
    const metadata = {
      name: `${name}-${Math.floor(due / MINUTE)}`,
      namespace,
      labels,
      annotations: { ...annotations, "batch.kubernetes.io/cronjob-scheduled-timestamp": formatTime(due) },
      ownerReferences: [controllerReference(this.object)],
    };
    const draft = { apiVersion: "batch/v1", kind: "Job", metadata, spec: { ...spec }, status: {} };
    applyDefaults("Job", draft, this.rules);
    return draft as Draft<Job>;
  }
}

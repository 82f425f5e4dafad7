import { MINUTE, SECOND } from "../../../clock/duration";
import { ApiError } from "../../../errors";
import { parseSchedule, type Schedule } from "../../../objects/cron/schedule";
import { formatTimeIn, type OffsetAt, offsetsOf } from "../../../objects/cron/time-zone";
import { applyDefaults } from "../../../objects/defaults";
import { controllerReference, isTerminating } from "../../../objects/pod";
import { isJob } from "../../../objects/pod-specs";
import { formatTime, parseTime } from "../../../objects/time";
import type { CronJob, Draft, Job, KubeObject, ObjectReference } from "../../../objects/types";
import { retryDelay } from "../backoff";
import { attempt, Reconciler } from "../reconciler";
import { finishedCondition } from "./conditions";
import { beyondHistory, lastSuccessOf } from "./cron-job-history";
import { missedStarts, type MissedStarts, MOST_MISSED } from "./missed-starts";

/** The controller wakes this long after each time that is due, against clock skew. */
const SKEW = 100;
const SCHEDULED_AT = "batch.kubernetes.io/cronjob-scheduled-timestamp";
const SET_A_DEADLINE = "Set or decrease .spec.startingDeadlineSeconds or check clock skew";
const CRON_JOB_DOCS = "https://kubernetes.io/docs/concepts/workloads/controllers/cron-jobs/";

/** A CronJob's `schedule` and `timeZone`, as written and as read. */
interface Timetable {
  readonly text: string;
  readonly next: Schedule;
  readonly offsetAt: OffsetAt;
}

function textOf({ spec }: CronJob): string {
  return `${spec.timeZone} ${spec.schedule}`;
}

function timetableOf(cronJob: CronJob): Timetable {
  const { schedule, timeZone } = cronJob.spec;
  return { text: textOf(cronJob), next: parseSchedule(schedule, timeZone), offsetAt: offsetsOf(timeZone) };
}

function referenceTo({ apiVersion, kind, metadata: { namespace, name, uid, resourceVersion } }: Job): ObjectReference {
  return { kind, namespace, name, uid, apiVersion, resourceVersion };
}

export class CronJobReconciler extends Reconciler<CronJob> {
  /** By UID, oldest first. */
  readonly #jobs = new Map<string, Job>();
  #timetable = timetableOf(this.object);
  #refusals = 0;

  dependentChanged(previous: KubeObject | undefined, current: KubeObject | undefined): void {
    if (previous && !current) this.#jobs.delete(previous.metadata.uid);
    if (current && isJob(current)) this.#jobs.set(current.metadata.uid, current);
    if (!previous || !current || (isJob(current) && finishedCondition(current))) this.syncNow();
  }

  sync(): void {
    // A new schedule only sets a timer. What it has missed is made up for when that, or the old one's, runs out.
    const isRescheduled = this.#timetable.text !== textOf(this.object);
    if (isRescheduled) this.#timetable = timetableOf(this.object);
    const mayStart = !isRescheduled || !this.rules.cronJobControllerV2;
    if (mayStart) this.cancelDelayedSync();

    this.#reviewJobs();
    if (isTerminating(this.object)) return;
    if (this.object.spec.suspend) return this.decide("The CronJob is suspended, so it starts no Job.");
    if (mayStart) this.#startDueJob();
    else this.decide(undefined);
    this.syncAtWallTime(this.#nextDue() + SKEW);
  }

  get #active(): readonly ObjectReference[] {
    return this.object.status.active ?? [];
  }

  get #lastRun(): number {
    return parseTime(this.object.status.lastScheduleTime ?? this.object.metadata.creationTimestamp);
  }

  get #isNeverDue(): boolean {
    return this.#timetable.next(this.#lastRun) === Infinity;
  }

  #missedSince(since: number): MissedStarts {
    return missedStarts(this.#timetable.next, since, this.clock.wallTime, this.rules);
  }

  #nextDue(): number {
    const { next } = this.#timetable;
    const { wallTime } = this.clock;
    const { count, latest = this.#lastRun } = this.#missedSince(this.#lastRun);
    const hasDeadline = this.object.spec.startingDeadlineSeconds !== undefined;
    if (count > MOST_MISSED && !this.rules.cronJobControllerV2 && !hasDeadline) return Infinity;
    // `@every` has no calendar, and counts from its last start.
    const due = next(latest);
    return due > wallTime ? due : next(wallTime);
  }

  #setStatus(change: CronJob["status"]): void {
    const status = { ...this.object.status, ...change };
    this.api.updateStatus(this.object, { ...status, active: status.active?.length ? status.active : undefined });
  }

  #reviewJobs(): void {
    const jobs = [...this.#jobs.values()];
    for (const job of beyondHistory(this.object, jobs)) this.#deleteJob(job);
    const listed = new Set(this.#active.map(({ uid }) => uid));
    for (const { metadata } of jobs.filter((job) => !listed.has(job.metadata.uid) && !finishedCondition(job)))
      this.event(
        "Warning",
        "UnexpectedJob",
        `Saw a job that the controller did not create or forgot: ${metadata.name}`,
      );

    const active: ObjectReference[] = [];
    const label = this.rules.cronJobEventSaysCondition ? "condition" : "status";
    for (const reference of this.#active) {
      const job = this.api.byUid(reference.uid ?? "");
      const finish = job && isJob(job) ? finishedCondition(job) : undefined;
      if (!job) this.event("Normal", "MissingJob", `Active job went missing: ${reference.name}`);
      else if (!finish) active.push(reference);
      else this.event("Normal", "SawCompletedJob", `Saw completed job: ${reference.name}, ${label}: ${finish.type}`);
    }
    const lastSuccessfulTime = this.rules.cronJobControllerV2 ? lastSuccessOf(this.object, jobs) : undefined;
    this.#setStatus({ active, lastSuccessfulTime });
  }

  #deleteJob(job: KubeObject): void {
    this.api.delete(job);
    this.event("Normal", "SuccessfulDelete", `Deleted job ${job.metadata.name}`);
    this.#setStatus({ active: this.#active.filter(({ uid }) => uid !== job.metadata.uid) });
  }

  #startDueJob(): void {
    this.#warnOfSchedule();
    const { startingDeadlineSeconds = Infinity, concurrencyPolicy } = this.object.spec;
    const since = Math.max(this.#lastRun, this.clock.wallTime - startingDeadlineSeconds * SECOND);
    const { count, latest: due } = this.#missedSince(since);
    if (count > MOST_MISSED && !this.rules.cronJobControllerV2) return this.#giveUp();
    if (due === undefined) return this.#explainNoStart(count);
    if (count > MOST_MISSED) {
      const figure = this.rules.cronJobKeepsToSchedule ? "" : `: ${count}`;
      this.event("Warning", "TooManyMissedTimes", `too many missed start times${figure}. ${SET_A_DEADLINE}`);
    }
    // A Job is named after its minute, so there is at most one to a minute.
    if (this.#active.some(({ name }) => name === this.#jobName(due))) return this.decide(undefined);

    const [running] = this.#active;
    if (concurrencyPolicy === "Forbid" && running) {
      const message = "Not starting job because prior execution is running and concurrency policy is Forbid";
      if (this.rules.cronJobControllerV2) this.event("Normal", "JobAlreadyActive", message);
      return this.decide(`Job ${running.name} has not finished, and under Forbid no other starts until it has.`);
    }
    if (concurrencyPolicy === "Replace")
      for (const job of this.#active.flatMap(({ uid = "" }) => this.api.byUid(uid) ?? [])) this.#deleteJob(job);
    this.decide(undefined);
    this.#createJob(due);
  }

  #warnOfSchedule(): void {
    if (!this.rules.cronJobControllerV2) return;
    const { schedule } = this.object.spec;
    if (schedule.includes("TZ")) {
      const message = `CRON_TZ or TZ used in schedule ${JSON.stringify(schedule)} is not officially supported`;
      this.event("Warning", "UnsupportedSchedule", `${message}, see ${CRON_JOB_DOCS} for more details`);
    }
    if (this.#isNeverDue) {
      const problem = "time difference between two schedules is less than 1 second";
      this.event("Warning", "InvalidSchedule", `invalid schedule: ${schedule} : ${problem}`);
    }
  }

  #giveUp(): void {
    const problem = `too many missed start time (> ${MOST_MISSED}). ${SET_A_DEADLINE}`;
    this.event("Warning", "FailedNeedsStart", `Cannot determine if job needs to be started: ${problem}`);
    this.decide(
      `The CronJob has missed over ${MOST_MISSED} starts, so it starts no Job until it has a shorter deadline.`,
    );
  }

  #explainNoStart(missedInTime: number): void {
    if (missedInTime > 0)
      return this.decide("No missed run is started late, because the last one was due too long ago.");
    if (this.#isNeverDue) return this.decide("No date fits the schedule, so the CronJob never starts a Job.");
    const { latest } = this.#missedSince(this.#lastRun);
    if (latest === undefined) return this.decide(undefined);
    this.decide(`The run due at ${formatTime(latest)} is skipped, because its starting deadline has passed.`);
  }

  #jobName(due: number): string {
    return `${this.object.metadata.name}-${Math.floor(due / MINUTE)}`;
  }

  #createJob(due: number): void {
    if (!this.api.namespaces.accepts(this.object.metadata.namespace)) return;
    const job = attempt(() => this.api.create(this.#draftJob(due)));
    const lastScheduleTime = formatTime(due);
    if (!(job instanceof ApiError)) {
      this.#refusals = 0;
      this.event("Normal", "SuccessfulCreate", `Created job ${job.metadata.name}`);
      this.#setStatus({ active: [...this.#active, referenceTo(job)], lastScheduleTime });
    } else if (job.reason === "AlreadyExists") {
      this.#setStatus({ lastScheduleTime });
    } else {
      this.event("Warning", "FailedCreate", `Error creating job: ${job.message}`);
      this.syncAt(this.clock.now + retryDelay(++this.#refusals));
    }
  }

  #draftJob(due: number): Draft<Job> {
    const { metadata: { labels, annotations } = {}, spec } = this.object.spec.jobTemplate;
    const metadata = {
      name: this.#jobName(due),
      namespace: this.object.metadata.namespace,
      labels,
      annotations: this.rules.cronJobAnnotatesJobs
        ? { ...annotations, [SCHEDULED_AT]: formatTimeIn(this.#timetable.offsetAt, due) }
        : annotations,
      ownerReferences: [controllerReference(this.object)],
    };
    const draft = { apiVersion: "batch/v1", kind: "Job", metadata, spec: { ...spec }, status: {} };
    applyDefaults("Job", draft, this.rules);
    return draft as Draft<Job>;
  }
}

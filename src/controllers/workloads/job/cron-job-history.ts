import { isTerminating } from "../../../objects/pod";
import { parseTime } from "../../../objects/time";
import type { CronJob, Job } from "../../../objects/types";
import { finishedCondition } from "./conditions";

function startOf({ metadata, status }: Job): number {
  return parseTime(status.startTime ?? metadata.creationTimestamp);
}

/** The finished Jobs for which the history limits leave no room: those that started first. */
export function beyondHistory({ spec }: CronJob, jobs: readonly Job[]): Job[] {
  const limits = { Complete: spec.successfulJobsHistoryLimit, Failed: spec.failedJobsHistoryLimit };
  return Object.entries(limits).flatMap(([ending, limit]) => {
    const history = jobs.filter((job) => finishedCondition(job)?.type === ending && !isTerminating(job));
    history.sort((a, b) => startOf(a) - startOf(b));
    return history.slice(0, Math.max(0, history.length - limit));
  });
}

/** A Job that was started by hand counts too, if the CronJob owns it. */
export function lastSuccessOf({ status }: CronJob, jobs: readonly Job[]): string | undefined {
  const times = [status.lastSuccessfulTime, ...jobs.map((job) => job.status.completionTime)];
  return times
    .filter((time) => time !== undefined)
    .sort((a, b) => parseTime(a) - parseTime(b))
    .at(-1);
}

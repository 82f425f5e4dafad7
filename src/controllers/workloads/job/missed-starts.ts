// Which of the starts that a CronJob has missed its controller makes up for.
import type { Schedule } from "../../../objects/cron/schedule";
import type { Rules } from "../../../versions/rules";

export const MOST_MISSED = 100;

export interface MissedStarts {
  /** As the controller reckons it, which need not be right. */
  readonly count: number;
  /** The one to make up for, if the controller finds any. */
  readonly latest?: number;
}

function lastDue(next: Schedule, after: number, now: number): number | undefined {
  let last: number | undefined;
  for (let due = next(after); due <= now; due = next(due)) last = due;
  return last;
}

/** The first controller lists them, and gives up when there are too many. */
function listed(next: Schedule, first: number, now: number): MissedStarts {
  let [latest, count] = [first, 1];
  for (let due = next(first); due <= now; due = next(due)) {
    if (++count > MOST_MISSED) return { count };
    latest = due;
  }
  return { count, latest };
}

/**
 * The second takes the gap between the first two for the gap between all (pkg/controller/cronjob/utils.go). It looks
 * back only one or two such gaps from now, and so finds nothing of `0 9-17 * * *` at 21:00.
 */
function estimated(next: Schedule, first: number, now: number, rules: Rules): MissedStarts {
  const second = next(first);
  if (now < second) return { count: 1, latest: first };
  const gap = second - first;
  const gapsPassed = Math.floor((now - first) / gap);
  const estimate = first + gapsPassed * gap;
  return {
    count: gapsPassed + 1,
    latest: rules.cronJobKeepsToSchedule ? lastDue(next, estimate - gap, now) : estimate,
  };
}

/** The starts that fell due after `since`, and up to `now`. */
export function missedStarts(next: Schedule, since: number, now: number, rules: Rules): MissedStarts {
  const first = next(since);
  if (now < first) return { count: 0 };
  return rules.cronJobControllerV2 ? estimated(next, first, now, rules) : listed(next, first, now);
}

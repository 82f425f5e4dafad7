import { type CronExpression, CronExpressionParser } from "cron-parser";
import { floorToSecond, parseDuration, SECOND } from "../clock/duration";
import { InputError } from "../errors";

/** A fixed interval in milliseconds, a calendar, or `undefined` for a date that never comes, such as 31 February. */
type Schedule = number | CronExpression | undefined;

const DESCRIPTORS = new Map([
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
  ["@monthly", "0 0 1 * *"],
  ["@weekly", "0 0 * * 0"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@hourly", "0 * * * *"],
]);

/** Kubernetes reads schedules with robfig/cron, which lacks cron-parser's L, H and #. */
const TERM = /^(?:[*?]|(\d{1,9}|[a-z]{3})(?:-(\d{1,9}|[a-z]{3}))?)(?:\/\d{1,9})?$/i;

function refuse(problem: string): never {
  throw new InputError("schedule", problem);
}

function checkFields(fields: readonly string[]): void {
  if (fields.length !== 5) refuse(`expected exactly 5 fields, found ${fields.length}: [${fields.join(" ")}]`);
  fields.forEach((field, index) => {
    for (const term of field.split(",")) {
      const [matched, start, end = start] = TERM.exec(term) ?? [];
      if (!matched) refuse(`failed to parse int from ${term}`);
      if (index === 4 && Number(end) > 6) refuse(`end of range (${end}) above maximum (6): ${term}`);
    }
  });
}

/** cron-parser refuses a list whose terms overlap, so each term is expanded alone. */
function withoutOverlaps(field: string, index: number): string {
  if (!field.includes(",")) return field;
  const name = (["minute", "hour", "dayOfMonth", "month", "dayOfWeek"] as const)[index] ?? "minute";
  const values = [...new Set(field.split(","))].flatMap((term): unknown[] => {
    const alone = ["*", "*", "*", "*", "*"].with(index, term).join(" ");
    return CronExpressionParser.parse(alone, { currentDate: 0, tz: "UTC" }).fields[name].values;
  });
  return [...new Set(values)].filter((value) => name !== "dayOfWeek" || value !== 7).join(",");
}

function parseSchedule(schedule: string, timeZone = "UTC"): Schedule {
  const [prefix = "", zoneInSchedule] = /^(?:CRON_)?TZ=(\S+) +/.exec(schedule) ?? [];
  const [tz, text] = [zoneInSchedule ?? timeZone, schedule.slice(prefix.length)];
  if (!isTimeZone(tz)) refuse(`unknown time zone ${tz}`);
  if (text.startsWith("@every ")) {
    const interval = text.slice("@every ".length);
    if (interval.includes("d")) refuse(`failed to parse duration ${text}: the longest unit is h`);
    return Math.max(SECOND, floorToSecond(parseDuration(interval, "schedule")));
  }
  const expression = text.startsWith("@")
    ? (DESCRIPTORS.get(text) ?? refuse(`unrecognized descriptor: ${text}`))
    : text;
  const fields = expression.trim().split(/\s+/);
  checkFields(fields);
  try {
    return CronExpressionParser.parse(fields.map(withoutOverlaps).join(" "), { currentDate: 0, tz });
  } catch (error) {
    const problem = error instanceof Error ? error.message : String(error);
    return problem.includes("explicit day of month") ? undefined : refuse(problem);
  }
}

export function isTimeZone(name: string): boolean {
  if (name === "UTC") return true;
  try {
    // Intl also takes offsets, and ignores case. The tz database does neither.
    const known = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
    return /^[A-Z]/.test(name) && (known === name || known.toLowerCase() !== name.toLowerCase());
  } catch {
    return false;
  }
}

/** What is wrong with a CronJob's schedule, if anything. */
export function checkSchedule(schedule: string): string[] {
  try {
    parseSchedule(schedule);
    return [];
  } catch (error) {
    if (error instanceof InputError) return [error.problem];
    throw error;
  }
}

function stepFrom(calendar: CronExpression | undefined, time: number, direction: 1 | -1): number | undefined {
  calendar?.reset(new Date(time));
  return calendar?.take(direction)[0]?.getTime();
}

/** The first time due after `afterMs`, or `undefined` if none ever is. Times count from the Unix epoch. */
export function nextScheduleTime(schedule: string, timeZone: string | undefined, afterMs: number): number | undefined {
  const parsed = parseSchedule(schedule, timeZone);
  if (typeof parsed === "number") return floorToSecond(afterMs) + parsed;
  return stepFrom(parsed, afterMs, 1);
}

/**
 * The last time due at or before `untilMs` and after `afterMs`, if any.
 * `@every` has no calendar, and counts its intervals from `afterMs`.
 */
export function previousScheduleTime(
  schedule: string,
  timeZone: string | undefined,
  untilMs: number,
  afterMs = 0,
): number | undefined {
  const parsed = parseSchedule(schedule, timeZone);
  const time =
    typeof parsed === "number"
      ? untilMs - ((untilMs - floorToSecond(afterMs)) % parsed)
      : stepFrom(parsed, floorToSecond(untilMs) + SECOND, -1);
  return time !== undefined && time > afterMs && time <= untilMs ? time : undefined;
}

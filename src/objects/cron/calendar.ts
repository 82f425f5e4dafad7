// When a schedule of five fields is due: whenever the zone's clocks show a minute that fits. So a time that a change of
// the clocks skips does not come, and one that it repeats comes twice.
import { DAY, HOUR, MINUTE } from "../../clock/duration";
import type { OffsetAt } from "./time-zone";

export interface CalendarField {
  readonly values: ReadonlySet<number>;
  /** It has a `*` or `?` with no step above 1. A range that happens to cover every value does not count. */
  readonly isWildcard: boolean;
}

export type Calendar = Readonly<Record<"minute" | "hour" | "day" | "month" | "weekday", CalendarField>>;

/** A date that has not come by then never will, such as 31 February. */
const HORIZON = 5 * 366 * DAY;

/** If both the day of the month and the weekday are restricted, either will do. */
function fitsDate({ day, month, weekday }: Calendar, date: Date): boolean {
  if (!month.values.has(date.getUTCMonth() + 1)) return false;
  const fitsDay = day.values.has(date.getUTCDate());
  const fitsWeekday = weekday.values.has(date.getUTCDay());
  return day.isWildcard || weekday.isWildcard ? fitsDay && fitsWeekday : fitsDay || fitsWeekday;
}

function startOfNext(unit: number, time: number): number {
  return (Math.floor(time / unit) + 1) * unit;
}

/** For how long nothing can be due, from the moment that the clocks show `shown`. 0 if that minute is due. */
function idleFor(calendar: Calendar, shown: number): number {
  const date = new Date(shown);
  if (!fitsDate(calendar, date)) return startOfNext(DAY, shown) - shown;
  if (!calendar.hour.values.has(date.getUTCHours())) return startOfNext(HOUR, shown) - shown;
  const now = date.getUTCMinutes();
  const later = [...calendar.minute.values].filter((minute) => minute >= now);
  return (Math.min(60, ...later) - now) * MINUTE;
}

export function nextOnCalendar(calendar: Calendar, offsetAt: OffsetAt, after: number): number {
  let time = startOfNext(MINUTE, after);
  while (time < after + HORIZON) {
    const offset = offsetAt(time);
    let idle = idleFor(calendar, time + offset);
    if (idle === 0) return time;
    // A change of the clocks is approached in halves, and then crossed in one minute.
    while (idle > MINUTE && offsetAt(time + idle) !== offset) idle = Math.ceil(idle / MINUTE / 2) * MINUTE;
    time += idle;
  }
  return Infinity;
}

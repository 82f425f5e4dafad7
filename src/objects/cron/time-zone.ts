import { HOUR, MINUTE } from "../../clock/duration";
import { formatTime } from "../time";

/** How far a zone's clocks are ahead of UTC at a time. Both are in milliseconds. */
export type OffsetAt = (time: number) => number;

/** Intl also knows Java's abbreviations, such as PST and IST. The tz database has only these. */
const ABBREVIATIONS = new Set("CET EET EST GMT HST MET MST PRC ROC ROK UCT UTC WET".split(" "));

export function isTimeZone(name: string): boolean {
  if (/^[a-z]{3}$/i.test(name)) return ABBREVIATIONS.has(name);
  try {
    // Intl also takes offsets, and ignores case. The tz database does neither.
    const known = new Intl.DateTimeFormat("en", { timeZone: name }).resolvedOptions().timeZone;
    return /^[A-Z]/.test(name) && (known === name || known.toLowerCase() !== name.toLowerCase());
  } catch {
    return false;
  }
}

/** UTC does without Intl, whose first use is slow. */
export function offsetsOf(timeZone = "UTC"): OffsetAt {
  if (timeZone === "UTC" || timeZone === "Etc/UTC") return () => 0;
  const format = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  return (time) => {
    const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(time)) ?? [];
    const offset = Number(hours) * HOUR + Number(minutes) * MINUTE;
    return sign === "-" ? -offset : offset;
  };
}

/** RFC 3339 on a zone's clocks, as in `2025-01-01T09:00:00-05:00`. */
export function formatTimeIn(offsetAt: OffsetAt, time: number): string {
  const offset = offsetAt(time);
  if (offset === 0) return formatTime(time);
  const hoursAndMinutes = formatTime(Math.abs(offset)).slice("1970-01-01T".length, -":00Z".length);
  return formatTime(time + offset).replace("Z", `${offset < 0 ? "-" : "+"}${hoursAndMinutes}`);
}

import { InputError } from "../errors";

/** Text with units, as Go writes it (`"1m30s"`, `"250ms"`; also `"7d"`), or a number of milliseconds. */
export type Duration = string | number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** A thousand years: every time stays an exact integer and a valid date. */
const LONGEST = 365_000 * DAY;
const UNITS: Readonly<Record<string, number>> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const TERM = /(\d+(?:\.\d*)?|\.\d+)(ms|s|m|h|d)/y;

/** Milliseconds, or `undefined` if the text is no duration. */
function sumOfTerms(text: string): number | undefined {
  let total = 0;
  for (let at = 0; at < text.length; at = TERM.lastIndex) {
    TERM.lastIndex = at;
    const [, amount, unit = ""] = TERM.exec(text) ?? [];
    if (amount === undefined) return undefined;
    total += Number(amount) * (UNITS[unit] ?? NaN);
  }
  return text === "" ? undefined : total;
}

/** Whole milliseconds. `path` names the field in the error. */
export function parseDuration(duration: unknown, path = "duration"): number {
  const ms = typeof duration === "string" ? sumOfTerms(duration) : duration;
  const shown = typeof duration === "string" ? JSON.stringify(duration.slice(0, 60)) : typeof duration;
  if (typeof ms !== "number") {
    const bare = typeof duration === "string" && /^\d{1,15}(\.\d{1,9})?$/.test(duration);
    const fix = bare ? `it needs a unit, as in "${duration}s"` : 'write one like "1m30s", with ms, s, m, h or d';
    throw new InputError(path, `${shown} is not a duration: ${fix}`);
  }
  if (!(ms >= 0 && ms <= LONGEST)) throw new InputError(path, `${ms} ms is not between 0 and 1,000 years`);
  return Math.round(ms);
}

/** As Go prints a duration, which is how Kubernetes' messages do: `250ms`, `1.5s`, `5m0s`. */
export function formatGoDuration(ms: number): string {
  if (ms > 0 && ms < SECOND) return `${ms}ms`;
  const hours = ms >= HOUR ? `${Math.floor(ms / HOUR)}h` : "";
  const minutes = ms >= MINUTE ? `${Math.floor((ms % HOUR) / MINUTE)}m` : "";
  return `${hours}${minutes}${(ms % MINUTE) / SECOND}s`;
}

/** For people, and readable by `parseDuration`: `250ms`, `1.5s`, `5m`, `1h30m`. */
export function formatDuration(ms: number): string {
  return formatGoDuration(ms).replace(/m0s$/, "m").replace(/h0m/, "h");
}

/** Kubernetes' timestamps and its arithmetic on grace periods drop the fraction of a second. */
export function floorToSecond(ms: number): number {
  return Math.floor(ms / SECOND) * SECOND;
}

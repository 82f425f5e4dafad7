import { DAY, HOUR, MINUTE, SECOND } from "../clock/duration";

// Date's own formatting and parsing are slow, and nearly every call is about the same time as the one before.
let today = { day: NaN, date: "" };
let formatted = { second: NaN, text: "" };
let parsed = { text: "", time: NaN };

/** An API timestamp: RFC 3339, in whole seconds. */
export function formatTime(wallTime: number): string {
  const [day, second] = [Math.floor(wallTime / DAY), Math.floor(wallTime / SECOND)];
  if (second === formatted.second) return formatted.text;
  if (day !== today.day) today = { day, date: new Date(day * DAY).toISOString().slice(0, -13) };
  const part = (unit: number, within: number): string =>
    String(Math.floor(((wallTime - day * DAY) % within) / unit)).padStart(2, "0");
  formatted = { second, text: `${today.date}${part(HOUR, DAY)}:${part(MINUTE, HOUR)}:${part(SECOND, MINUTE)}Z` };
  return formatted.text;
}

/** Milliseconds since 1970. */
export function parseTime(text: string): number {
  if (text !== parsed.text) parsed = { text, time: Date.parse(text) };
  return parsed.time;
}

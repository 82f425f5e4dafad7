import { SECOND } from "../clock/duration";

// Nearly every call is about the same second as the one before, so each function remembers its last answer.
let formatted = { second: NaN, text: "" };
let parsed = { text: "", time: NaN };

/** An API timestamp: RFC 3339, in whole seconds. */
export function formatTime(wallTime: number): string {
  const second = Math.floor(wallTime / SECOND);
  if (second !== formatted.second)
    formatted = { second, text: `${new Date(second * SECOND).toISOString().slice(0, -5)}Z` };
  return formatted.text;
}

/** Milliseconds since 1970. */
export function parseTime(text: string): number {
  if (text !== parsed.text) parsed = { text, time: Date.parse(text) };
  return parsed.time;
}

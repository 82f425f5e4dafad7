const TWO_DIGITS = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, "0"));

/**
 * An API timestamp: RFC 3339, in whole seconds. Every status needs a few, and `toISOString` takes twice as long.
 * A template would keep each of its pieces in memory, where `join` makes one text.
 */
export function formatTime(wallTime: number): string {
  const time = new Date(wallTime);
  const year = String(time.getUTCFullYear()).padStart(4, "0");
  const date = `${year}-${TWO_DIGITS[time.getUTCMonth() + 1]}-${TWO_DIGITS[time.getUTCDate()]}`;
  const ofDay = `${TWO_DIGITS[time.getUTCHours()]}:${TWO_DIGITS[time.getUTCMinutes()]}:${TWO_DIGITS[time.getUTCSeconds()]}`;
  return [date, "T", ofDay, "Z"].join("");
}

/** Milliseconds since 1970. */
export function parseTime(text: string): number {
  return Date.parse(text);
}

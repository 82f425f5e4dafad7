const pad = (part: number, digits = 2): string => String(part).padStart(digits, "0");

/** An API timestamp: RFC 3339, in whole seconds. `toISOString` takes twice as long, and every status needs a few. */
export function formatTime(wallTime: number): string {
  const time = new Date(wallTime);
  const date = `${pad(time.getUTCFullYear(), 4)}-${pad(time.getUTCMonth() + 1)}-${pad(time.getUTCDate())}`;
  return `${date}T${pad(time.getUTCHours())}:${pad(time.getUTCMinutes())}:${pad(time.getUTCSeconds())}Z`;
}

/** Milliseconds since 1970. */
export function parseTime(text: string): number {
  return Date.parse(text);
}

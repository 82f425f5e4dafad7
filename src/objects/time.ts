/** An API timestamp: RFC 3339, in whole seconds. */
export function formatTime(wallTime: number): string {
  return `${new Date(wallTime).toISOString().slice(0, -".000Z".length)}Z`;
}

/** Milliseconds since 1970. */
export function parseTime(text: string): number {
  return Date.parse(text);
}

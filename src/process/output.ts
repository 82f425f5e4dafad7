// What a process prints, as data, so that no line needs a timer. Times count from the start of its command.
import type { LogEntry } from "./behavior";

/** Where a container's stdout and stderr lead. */
export const LOG = "/dev/stdout";

/** Text that goes to the log or to a file. */
export interface Write {
  readonly at: number;
  readonly to: string;
  readonly text: string;
  /** It empties the file first. */
  readonly replaces?: boolean;
}

/** The writes of one round of a loop, made again so many more times. */
export interface Repetition {
  readonly round: readonly Write[];
  readonly every: number;
  readonly times: number;
}

/** In the order of the script, which background jobs make differ from that of time. */
export type Output = readonly (Write | Repetition)[];

export interface Line {
  readonly at: number;
  readonly text: string;
}

/** A text with no time follows the entry before it at once. */
export function declaredOutput(entries: readonly LogEntry<number>[]): Output {
  let at = 0;
  return entries.map((entry) => {
    if (typeof entry !== "string") at = entry.at;
    return { at, to: LOG, text: `${typeof entry === "string" ? entry : entry.line}\n` };
  });
}

export interface Stretch {
  /** The rounds of a loop that end well before this may be left out. */
  readonly from?: number;
  readonly until: number;
  /** The same for those that come before the last so many writes. */
  readonly most: number;
}

function repeated({ round, every, times }: Repetition, to: string, { from = 0, until, most }: Stretch): Write[] {
  const own = round.filter((write) => write.to === to);
  const [start] = own;
  if (!start) return [];
  const last = Math.min(times, Math.floor((until - start.at) / every));
  // One round more than is asked for, in which a line may have begun.
  const first = Math.max(1, Math.floor((from - start.at) / every) - 1, last - Math.ceil(most / own.length));
  const writes: Write[] = [];
  for (let nth = first; nth <= last; nth++)
    for (const write of own) writes.push({ ...write, at: write.at + nth * every });
  return writes;
}

/** In order of time. */
export function writesTo(output: Output, to: string, stretch: Stretch): Write[] {
  return output
    .flatMap((each) => ("round" in each ? repeated(each, to, stretch) : each))
    .filter((write) => write.to === to && write.at <= stretch.until)
    .sort((a, b) => a.at - b.at);
}

export function contentAfter(writes: readonly Write[]): string {
  return writes.reduce((content, { text, replaces }) => (replaces ? text : content + text), "");
}

/** A runtime holds text back until its line ends, or the process does. @param endedAt When that was, if it has. */
export function linesOf(writes: readonly Write[], endedAt: number | undefined): Line[] {
  const lines: Line[] = [];
  let held = "";
  for (const { at, text } of writes) {
    const pieces = (held + text).split("\n");
    held = pieces.pop() ?? "";
    for (const piece of pieces) lines.push({ at, text: piece });
  }
  if (held && endedAt !== undefined) lines.push({ at: endedAt, text: held });
  return lines;
}

function nextRepeatOf({ at }: Write, { every, times }: Repetition, after: number): number {
  const nth = Math.max(1, Math.floor((after - at) / every) + 1);
  return nth <= times ? at + nth * every : Infinity;
}

/** When the log is next written to. */
export function nextLogWrite(output: Output, after: number): number {
  const isLogged = ({ to }: Write): boolean => to === LOG;
  const times = output.flatMap((each) => {
    if ("round" in each) return each.round.filter(isLogged).map((write) => nextRepeatOf(write, each, after));
    return isLogged(each) && each.at > after ? each.at : [];
  });
  return times.reduce((earliest, at) => Math.min(earliest, at), Infinity);
}

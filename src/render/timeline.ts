import { formatDuration, MINUTE, SECOND } from "../clock/duration";
import { InputError } from "../errors";
import { printable } from "../escape";
import { describeGuesses } from "../trace/assumptions";
import { excerptOf, type Excerpt, type TimelineRange, type TimelineSubject } from "./excerpt";
import { storyOf, type Entry } from "./story";

export interface TimelineOptions extends TimelineRange {
  /** Adds ANSI colours. Default false. */
  readonly color?: boolean;
}

interface TableRow {
  readonly at: number;
  readonly who: string;
  readonly entries: Entry[];
}

/** What happens to one subject at one instant shares a line, up to about this many characters. */
const LINE_LENGTH = 80;
const STYLES = { bold: 1, dim: 2, red: 31, yellow: 33, cyan: 36 } as const;
type Paint = (style: keyof typeof STYLES, text: string) => string;

/** With every millisecond, so that a column of them lines up: `4.200s`, `1m04.200s`. */
function formatInstant(ms: number): string {
  const seconds = `${((ms % MINUTE) / SECOND).toFixed(3)}s`;
  return ms < MINUTE ? seconds : formatDuration(ms - (ms % MINUTE)).replace(/h$/, "h0m") + seconds.padStart(7, "0");
}

function textOf({ what, times, at, lastAt }: Entry): string {
  const until = lastAt > at ? `, until ${formatDuration(lastAt)}` : "";
  return printable(times > 1 ? `${what} (${times.toLocaleString("en-US")} times${until})` : what);
}

function linesOf(entries: readonly Entry[]): TableRow[] {
  const spansNamespaces = new Set(entries.flatMap(({ who }) => who.namespace || [])).size > 1;
  const lines: TableRow[] = [];
  const latest = new Map<string, TableRow>();
  for (const entry of entries) {
    const { ref, namespace } = entry.who;
    const who = printable(spansNamespaces && namespace ? `${ref} -n ${namespace}` : ref);
    const line = latest.get(who);
    if (line?.at === entry.at && [...line.entries, entry].map(textOf).join("; ").length <= LINE_LENGTH) {
      line.entries.push(entry);
      continue;
    }
    const next = { at: entry.at, who, entries: [entry] };
    lines.push(next);
    latest.set(who, next);
  }
  return lines;
}

function table(lines: readonly TableRow[], paint: Paint): string[] {
  const timeWidth = lines.reduce((most, { at }) => Math.max(most, formatInstant(at).length), 0);
  const whoWidth = lines.reduce((most, { who }) => Math.max(most, who.length), 0);
  const painted = (entry: Entry): string =>
    entry.isBad || entry.isStep ? paint(entry.isBad ? "red" : "bold", textOf(entry)) : textOf(entry);
  return lines.map(({ at, who, entries }) =>
    [
      paint("dim", formatInstant(at).padStart(timeWidth)),
      paint("cyan", who.padEnd(whoWidth)),
      entries.map(painted).join("; "),
    ].join("  "),
  );
}

function guessLines({ guesses }: Excerpt, paint: Paint): string[] {
  if (guesses.length === 0) return [];
  const safe = guesses.map((guess) => ({
    ...guess,
    id: printable(guess.id),
    message: printable(guess.message),
    declare: printable(guess.declare),
  }));
  return ["", paint("yellow", "This rests on guesses:"), describeGuesses(safe)];
}

/** What happened, a line at a time: when, to whom, and what. It ends with the guesses that are open. */
export function timeline(subject: TimelineSubject, options?: TimelineOptions): string {
  const { color = false, ...range } = options ?? {};
  if (typeof color !== "boolean") throw new InputError("options.color", "must be true or false");
  const paint: Paint = (style, text) => (color ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
  const excerpt = excerptOf(subject, range);
  const { from, to, gap } = excerpt;
  const body = [...(gap ? [paint("yellow", gap)] : []), ...table(linesOf(storyOf(excerpt)), paint)];
  const nothing = `Nothing happened from ${formatDuration(from)} to ${formatDuration(to)}.`;
  return [...(body.length > 0 ? body : [nothing]), ...guessLines(excerpt, paint)].join("\n");
}

import { DAY, HOUR, MINUTE, SECOND } from "../clock/duration";

// The few programs whose effect the simulator knows.

/** `echo` and the like take no time and succeed. */
const INSTANT = new Set(["true", ":", "echo", "date", "set", "export", "cd"]);
const SHELL_PROGRAMS = new Set(["sh", "bash", "dash", "ash"]);
const SLEEP_UNITS: Readonly<Record<string, number>> = { "": SECOND, s: SECOND, m: MINUTE, h: HOUR, d: DAY };
/** A longer sleep is meant never to end, and would leave the range in which times are exact. */
const LONGEST_SLEEP = 100 * 365 * DAY;

export function programOf(words: readonly string[]): string {
  const [path = ""] = words;
  return path.slice(path.lastIndexOf("/") + 1);
}

function sleepTime(word: string): number {
  if (/^inf(inity)?$/i.test(word)) return Infinity;
  const [, amount, unit = ""] = /^(\d+(?:\.\d*)?|\.\d+)([smhd]?)$/.exec(word) ?? [];
  const time = Math.round(Number(amount) * (SLEEP_UNITS[unit] ?? NaN));
  return time > LONGEST_SLEEP ? Infinity : time;
}

/** With `--pid`, it follows only until that process ends. */
function followsForEver(args: readonly string[]): boolean {
  const follows = (word: string): boolean => word.startsWith("--follow") || (/^-\w+$/.test(word) && /f/i.test(word));
  return args.some(follows) && !args.some((word) => word.startsWith("--pid"));
}

/** What a plain program does; `undefined` if it is opaque. */
export function effectOf(words: readonly string[]): { takes: number; code: number } | undefined {
  const [program, args] = [programOf(words), words.slice(1)];
  if (INSTANT.has(program)) return { takes: 0, code: 0 };
  if (program === "false") return { takes: 0, code: 1 };
  if (program === "tail") return followsForEver(args) ? { takes: Infinity, code: 0 } : undefined;
  // Two slips that manifests invite: `["sleep 30"]` names no program, and `["sh", "-c", "sleep", "30"]` passes no time.
  if (/^sleep \d+$/.test(program)) return { takes: 0, code: 127 };
  if (program !== "sleep") return undefined;
  const takes = args.reduce((sum, word) => sum + sleepTime(word), 0);
  return Number.isNaN(takes) ? undefined : { takes, code: args.length > 0 ? 0 : 1 };
}

/** The text that a command line hands to a shell, as in `sh -c TEXT` or `bash -eo pipefail -c TEXT`. */
export function shellCallOf(argv: readonly string[]): { text: string; exitsOnError: boolean } | undefined {
  if (!SHELL_PROGRAMS.has(programOf(argv))) return undefined;
  const isOption = (word: string, index: number): boolean =>
    index === 0 || /^[-+][a-zA-Z-]*$/.test(word) || /^[-+][a-z]*o$/i.test(argv[index - 1] ?? "");
  const operand = argv.findIndex((word, index) => !isOption(word, index));
  const letters = argv
    .slice(1, operand)
    .filter((word) => /^-\w/.test(word))
    .join("");
  const text = argv[operand];
  return text !== undefined && letters.includes("c") ? { text, exitsOnError: letters.includes("e") } : undefined;
}

/** Whether the command needs a shell or its tools, which a distroless image lacks. */
export function needsShellTools(argv: readonly string[]): boolean {
  return shellCallOf(argv) !== undefined || effectOf(argv) !== undefined;
}

import { DAY, HOUR, MINUTE, SECOND } from "../../clock/duration";
import type { Budget } from "./budget";
import type { Command, Word, WordPart } from "./syntax";

/** A word as the shell passes it on; `undefined` if only the running shell knows it. */
export type Value = string | undefined;

const LONGEST_VALUE = 128 * 1024;
const TIME_UNITS: Readonly<Record<string, number>> = { "": SECOND, s: SECOND, m: MINUTE, h: HOUR, d: DAY };
/** A longer time is meant never to end, and would leave the range in which times are exact. */
const LONGEST_TIME = 100 * 365 * DAY;

/** What the words of a command can refer to. */
export interface Scope {
  readonly budget: Budget;
  /** `$1`, `$2` and so on; `undefined` if they are unknown. */
  readonly args: readonly Value[] | undefined;
  variable(name: string): Value;
  /** From now on the variable's value is unknown. */
  forget(name: string): void;
  /** Runs a command, and gives what it prints. */
  substitute(command: Command): Value;
}

function valueOfPart(part: WordPart, scope: Scope): Value {
  if (part.kind === "text") return part.text;
  if (part.kind === "substitution") return scope.substitute(part.command);
  if (part.kind === "unknown") {
    for (const name of part.assigns ?? []) scope.forget(name);
    return undefined;
  }
  const { args } = scope;
  const position = /^[1-9]$/.test(part.name) ? Number(part.name) - 1 : undefined;
  // An unknown word may have been split into any number of arguments.
  const count = args && !args.includes(undefined) ? args.length : Infinity;
  const isPastArgs = position !== undefined && position >= count;
  const given = position === undefined ? scope.variable(part.name) : args?.[position];
  const value = isPastArgs ? "" : given;
  return value === "" && part.fallback ? valueOf(part.fallback, scope) : value;
}

/** As in an assignment, where a word is never split. */
export function valueOf(word: Word, scope: Scope): Value {
  const values = word.map((part) => valueOfPart(part, scope));
  const length = values.reduce((sum, value) => sum + (value?.length ?? 0), 0);
  scope.budget.spend(word.length + length / 64);
  return values.includes(undefined) || length > LONGEST_VALUE ? undefined : values.join("");
}

function fieldsOf(word: Word, scope: Scope): readonly Value[] {
  const [first] = word;
  if (word.length === 1 && first?.kind === "variable" && first.name === "@") return scope.args ?? [undefined];
  const value = valueOf(word, scope);
  const splits = word.some((part) => "isQuoted" in part && !part.isQuoted);
  if (value === undefined || !splits) return [value];
  const separators = scope.variable("IFS")?.trim() ?? "";
  if ([...separators].some((separator) => value.includes(separator))) return [undefined];
  return value.split(/\s+/).filter(Boolean);
}

/** The arguments that the words of a command become. */
export function expand(words: readonly Word[], scope: Scope): Value[] {
  return words.flatMap((word) => {
    const fields = fieldsOf(word, scope);
    scope.budget.spend(fields.length);
    return fields;
  });
}

/** The name of the program that a command line runs, without its directory. */
export function programOf([path = ""]: readonly Value[]): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function operandsOf(args: readonly Value[]): Value[] {
  return args.filter((arg) => !arg?.startsWith("-"));
}

/** Whether one of the letters is among the short options. */
export function hasOption(args: readonly Value[], letters: string): boolean {
  return args.some((arg = "") => /^-\w+$/.test(arg) && [...letters].some((letter) => arg.includes(letter)));
}

/** A time as `sleep` and `timeout` take it, in milliseconds; `NaN` if it is none. */
export function timeIn(word: Value = ""): number {
  if (/^inf(inity)?$/i.test(word)) return Infinity;
  const [, amount, unit = ""] = /^(\d+(?:\.\d*)?|\.\d+)([smhd]?)$/.exec(word) ?? [];
  const time = Math.round(Number(amount) * (TIME_UNITS[unit] ?? NaN));
  return time > LONGEST_TIME ? Infinity : time;
}

/** The words of a text that could be the names of variables. */
export function namesIn(text: string): string[] {
  return text.match(/[a-z_]\w*/gi) ?? [];
}

/** The variables that a built-in command such as `read` or `let` may set; `undefined` for any other command. */
export function variablesSetBy([name = "", ...args]: readonly Value[]): string[] | undefined {
  if (name === "printf") return args[0] === "-v" ? namesIn(args[1] ?? "") : undefined;
  return /^(read|let|getopts|mapfile|readarray)$/.test(name) ? namesIn(args.join(" ")) : undefined;
}

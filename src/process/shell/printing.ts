// What `echo` and `printf` print, where that is plain.
import type { ShellState } from "./state";
import { programOf, type Value } from "./words";

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", "\\": "\\" };

function unescape(text: string): Value {
  const hasOthers = [...text.matchAll(/\\(.?)/gs)].some(([, letter = ""]) => !ESCAPES[letter]);
  return hasOthers ? undefined : text.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? "");
}

/** Dash's own `echo` has no option but `-n`, and always reads escapes. Any other reads them only with `-e`. */
function echo(args: readonly string[], isOfDash: boolean): Value {
  const isOption = (arg: string, index: number): boolean =>
    isOfDash ? index === 0 && arg === "-n" : /^-[ne]+$/.test(arg);
  const firstWord = args.findIndex((arg, index) => !isOption(arg, index));
  const count = firstWord < 0 ? args.length : firstWord;
  const options = args.slice(0, count).join("");
  const text = args.slice(count).join(" ") + (options.includes("n") ? "" : "\n");
  return isOfDash || options.includes("e") ? unescape(text) : text;
}

/** Only a format of `%s` and escapes, with an argument for each. */
function printf([format = "", ...values]: readonly string[]): Value {
  const pieces = format.split("%s");
  if (pieces.length !== values.length + 1 || format.startsWith("-") || pieces.join("").includes("%")) return undefined;
  const texts = pieces.map(unescape);
  return texts.includes(undefined) ? undefined : texts.map((text, index) => text + (values[index] ?? "")).join("");
}

/** Prints for a program that only takes time and exits. @param isBuiltIn The shell runs it itself. */
export function printFor(shell: ShellState, argv: readonly Value[], isBuiltIn: boolean): void {
  const program = programOf(argv);
  const args = argv.slice(1);
  if (program === "tail" && args.at(-1) === "/dev/null") return;
  if (!args.every((arg) => arg !== undefined)) return shell.emit("stdout", undefined);
  if (program !== "echo") return shell.emit("stdout", program === "printf" ? printf(args) : undefined);

  shell.emit("stdout", echo(args, isBuiltIn && shell.name === "dash"));
  const restsOnShell = shell.playback.given.shIsGuessed && echo(args, true) !== echo(args, false);
  const mayBeGlob = args.some((arg) => /^\S*\*\S*$/.test(arg) && !/\*\*/.test(arg));
  if (isBuiltIn && (restsOnShell || mayBeGlob)) shell.emit("stdout", undefined);
}

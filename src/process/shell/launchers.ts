// Programs whose job is to run another one. What each does with a signal was found by running it as PID 1.
import { signalNamed } from "../signals";
import { hasOption, programOf, type Value } from "./words";

export type Shell = "dash" | "bash" | "busybox";

export type Launch =
  /** `sh -c TEXT`. `shell` is undefined for `sh`, which differs from image to image. */
  | {
      readonly kind: "shell";
      readonly shell: Shell | undefined;
      readonly text: string;
      readonly options: readonly Value[];
      readonly args: readonly Value[];
    }
  /** It starts the command as its child, passes signals on, and exits as soon as the child does. */
  | {
      readonly kind: "init";
      readonly argv: readonly Value[];
      readonly signalsGroup: boolean;
      readonly rewrites: ReadonlyMap<string, string>;
    }
  /** It becomes the command. `changes` names the variables that it sets or unsets first. */
  | { readonly kind: "exec"; readonly argv: readonly Value[]; readonly changes?: readonly string[] }
  /** It runs a script of package.json with `sh -c`, and passes signals on to that shell. */
  | { readonly kind: "packageScript"; readonly waits: boolean };

const SHELLS = new Map<string, Shell | undefined>([
  ["sh", undefined],
  ["bash", "bash"],
  ["dash", "dash"],
  ["ash", "busybox"],
]);

const SHELL_OPTION_WITH_VALUE = /^[-+][a-z]*o$/i;

export function isShell(program: string): boolean {
  return SHELLS.has(program);
}

/** Where the options end. `takesValue` tells those that are followed by a word of their own. */
function endOfOptions(args: readonly Value[], takesValue: RegExp): number {
  let index = 0;
  while (/^[-+]/.test(args[index] ?? "")) {
    if (args[index] === "--") return index + 1;
    index += takesValue.test(args[index] ?? "") ? 2 : 1;
  }
  return index;
}

function shellLaunch(program: string, args: readonly Value[]): Launch | undefined {
  const end = endOfOptions(args, SHELL_OPTION_WITH_VALUE);
  const options = args.slice(0, end);
  const text = args[end];
  if (text === undefined || !hasOption(options, "c")) return undefined;
  // The word after the script is `$0`.
  return { kind: "shell", shell: SHELLS.get(program), text, options, args: args.slice(end + 2) };
}

/**
 * A shell that is given nothing to run, as the script that does the same. With no input it ends at once, `-c` needs a
 * script, and a script without `-c` is taken for the name of a file.
 */
export function withoutSlips(argv: readonly string[], hasInput: boolean): readonly string[] {
  const [shell = "", ...args] = argv;
  if (!isShell(programOf(argv))) return argv;
  const end = endOfOptions(args, SHELL_OPTION_WITH_VALUE);
  const operand = args[end];
  if (hasOption(args.slice(0, end), "c")) return operand === undefined ? [shell, "-c", "exit 2"] : argv;
  if (operand === undefined) return hasInput ? argv : [shell, "-c", ":"];
  return /\s/.test(operand) ? [shell, "-c", programOf(argv) === "bash" ? "exit 127" : "exit 2"] : argv;
}

function tiniLaunch(args: readonly Value[], env: ReadonlyMap<string, Value>): Launch {
  const end = endOfOptions(args, /^-[pe]$/);
  const signalsGroup = hasOption(args.slice(0, end), "g") || env.has("TINI_KILL_PROCESS_GROUP");
  return { kind: "init", argv: args.slice(end), signalsGroup, rewrites: new Map() };
}

function dumbInitLaunch(args: readonly Value[], env: ReadonlyMap<string, Value>): Launch {
  const end = endOfOptions(args, /^(-r|--rewrite)$/);
  const options = args.slice(0, end);
  const rewrites = new Map<string, string>();
  for (const option of options) {
    const [, from, to] = /^(?:--rewrite=)?(\d+):(\d+)$/.exec(option ?? "") ?? [];
    if (from && to) rewrites.set(signalNamed(from), signalNamed(to));
  }
  const isSingle = hasOption(options, "c") || options.includes("--single-child") || env.get("DUMB_INIT_SETSID") === "0";
  return { kind: "init", argv: args.slice(end), signalsGroup: !isSingle, rewrites };
}

function envLaunch(args: readonly Value[], env: ReadonlyMap<string, Value>): Launch | undefined {
  const end = endOfOptions(args, /^(-u|--unset)$/);
  const options = args.slice(0, end);
  // With these it splits a string into a command, moves to another directory, or changes what signals do.
  if (options.some((option = "") => /^(-[a-z]*[SC]|--split|--chdir|--\w+-signal)/.test(option))) return undefined;
  const words = args.slice(end);
  const start = words.findIndex((word) => !word?.includes("="));
  if (words[start] === undefined) return undefined;
  const assigned = words.slice(0, start).map((word = "") => word.slice(0, word.indexOf("=")));
  return { kind: "exec", argv: words.slice(start), changes: options.length > 0 ? [...env.keys()] : assigned };
}

function packageLaunch(program: string, args: readonly Value[]): Launch | undefined {
  const end = endOfOptions(args, /^(-[CFw]|--(prefix|dir|cwd|workspace|filter|loglevel|cache|userconfig))$/);
  const runsScript = /^(start|run|run-script)$/.test(args[end] ?? "");
  return runsScript ? { kind: "packageScript", waits: program !== "yarn" } : undefined;
}

function launch(program: string, args: readonly Value[], env: ReadonlyMap<string, Value>): Launch | undefined {
  if (isShell(program)) return shellLaunch(program, args);
  if (/^(tini(-static)?|docker-init)$/.test(program)) return tiniLaunch(args, env);
  if (program === "dumb-init") return dumbInitLaunch(args, env);
  if (program === "gosu" || program === "su-exec") return { kind: "exec", argv: args.slice(1) };
  if (program === "env") return envLaunch(args, env);
  if (program === "nohup") return { kind: "exec", argv: args.slice(args[0] === "--" ? 1 : 0) };
  if (program === "busybox" && /^a?sh$/.test(args[0] ?? "")) return { kind: "exec", argv: ["ash", ...args.slice(1)] };
  if (/^(npm|pnpm|yarn)$/.test(program)) return packageLaunch(program, args);
  return undefined;
}

export function launchOf(argv: readonly Value[], env: ReadonlyMap<string, Value>): Launch | undefined {
  const found = launch(programOf(argv), argv.slice(1), env);
  return found && "argv" in found && found.argv.length === 0 ? undefined : found;
}

/** Whether an opaque command looks like a script, or like something that runs a shell, and so may not be the app. */
export function mayHideShell(argv: readonly Value[]): boolean {
  const isAnyShell = (word: Value): boolean => /^(|a|ba|da|z|k|mk|c|tc|fi)sh$/.test(programOf([word]));
  const isScript = (word: Value = ""): boolean => /^[^-].*\.(ba)?sh$/.test(word);
  const isWrapper = /^(npx|pnpx|npm|pnpm|yarn)$|entrypoint/.test(programOf(argv));
  return isWrapper || argv.some((word) => isAnyShell(word) || isScript(word));
}

import { DAY, HOUR, MINUTE, SECOND } from "../clock/duration";
import { parseScript, UNKNOWN, type Command, type List, type SimpleCommand } from "./shell-syntax";

export type Shell = "dash" | "bash" | "busybox";

/** A stretch of a command's life that takes time, or might. */
export interface Step {
  /** The known part, in milliseconds. */
  readonly takes: number;
  /** A program that the simulator knows nothing about. */
  readonly opaque: boolean;
  /** `itself`: the process that was started is the program. `wait`: the shell waits for background children. */
  readonly runsAs: "itself" | "child" | "wait";
  /** Whether it keeps the command's stdout or stderr open. */
  readonly holdsOutput: boolean;
  /** The shell's trap on TERM during this step. `unknown`: syntax that was not read may have set one. */
  readonly trap?: Script | "ignore" | "unknown";
}

/** What a command line does, as far as a small language tells. */
export interface Script {
  readonly steps: readonly Step[];
  /** Repeated for ever after `steps`, unless empty. */
  readonly loop: readonly Step[];
  /** Children started with `&` that hold the output. Times count from the command's start. */
  readonly background: readonly { readonly from: number; readonly until: number }[];
  /** The known part of the whole; `Infinity` if it never ends. */
  readonly takes: number;
  readonly exitCode: number;
  /** Whether it ends with `exit` or `exec`, and so ends a shell that runs it as a trap. */
  readonly leavesShell: boolean;
  readonly opaque: boolean;
}

/** `echo` and the like take no time and succeed. */
const INSTANT = new Set(["true", ":", "echo", "date", "set", "export", "cd"]);
const SHELLS: Readonly<Record<string, Shell | undefined>> = { bash: "bash", dash: "dash", ash: "busybox" };
const SLEEP_UNITS: Readonly<Record<string, number>> = { "": SECOND, s: SECOND, m: MINUTE, h: HOUR, d: DAY };

function programOf(words: readonly string[]): string {
  const [path = ""] = words;
  return path.slice(path.lastIndexOf("/") + 1);
}

function sleepTime(word: string): number {
  if (word === "infinity" || word === "inf") return Infinity;
  const [, amount, unit = ""] = /^(\d{1,12}(?:\.\d{1,9})?)([smhd]?)$/.exec(word) ?? [];
  return Math.round(Number(amount) * (SLEEP_UNITS[unit] ?? NaN));
}

/** What a plain program does; `undefined` if it is opaque. */
function effectOf(words: readonly string[]): { takes: number; code: number } | undefined {
  const [program, args] = [programOf(words), words.slice(1)];
  if (args.some((word) => word.includes(`${UNKNOWN}(`) || word.includes("$("))) return undefined;
  if (INSTANT.has(program) || words.every((word) => /^\w+=/.test(word))) return { takes: 0, code: 0 };
  if (program === "false") return { takes: 0, code: 1 };
  if (program === "tail" && args.some((word) => /^(-\w*[fF]\w*|--follow.*)$/.test(word)))
    return { takes: Infinity, code: 0 };
  const takes = program === "sleep" && args.length > 0 ? args.reduce((sum, word) => sum + sleepTime(word), 0) : NaN;
  return Number.isNaN(takes) ? undefined : { takes, code: 0 };
}

/** Plays a list of commands through once, and notes where the time goes. */
class Interpreter implements Script {
  steps: Step[] = [];
  loop: Step[] = [];
  readonly background: { from: number; until: number }[] = [];
  takes = 0;
  exitCode = 0;
  leavesShell = false;
  opaque = false;

  #trap: Step["trap"];
  #jobs = { until: 0, opaque: false };

  constructor(
    private readonly shell: Shell,
    private readonly env: ReadonlyMap<string, string>,
    private readonly inTrap = false,
  ) {}

  run(list: List, endsScript: boolean): this {
    let joint = ";";
    for (const [index, { command, then }] of list.entries()) {
      if (this.leavesShell || this.takes === Infinity) break;
      const skipped = joint === (this.exitCode === 0 ? "||" : "&&");
      joint = then;
      if (skipped) continue;
      if (then === "&") this.#startInBackground(command);
      else this.#execute(command, endsScript && index === list.length - 1);
    }
    return this;
  }

  /** Runs a program as the process itself, with no shell left around it. */
  become(words: readonly string[]): this {
    this.#trap = undefined;
    this.#runProgram(words, "itself", true);
    this.leavesShell = true;
    return this;
  }

  #execute(command: Command, isLast: boolean): void {
    if (command.kind === "simple") return this.#executeSimple(command, isLast);
    if (command.kind === "while") return this.#executeLoop(command.condition, command.body);
    if (command.kind === "unread") {
      if (command.steers) this.#trap = "unknown";
      return this.#addStep(0, true, "child", true);
    }
    const parts = command.commands.map((each) => this.#inSubshell(each));
    this.#addStep(
      parts.reduce((most, part) => Math.max(most, part.takes), 0),
      parts.some((part) => part.opaque),
      "child",
      true,
    );
    this.exitCode = parts.at(-1)?.exitCode ?? 0;
  }

  #executeSimple({ words, redirects }: SimpleCommand, isLast: boolean): void {
    const [builtin, ...args] = words;
    if (builtin === "exec") return void (args.length > 0 && this.become(args));
    if (builtin === "trap") return this.#setTrap(args);
    if (builtin === "wait")
      return this.#addStep(Math.max(0, this.#jobs.until - this.takes), this.#jobs.opaque, "wait", false);
    if (builtin === "exit") {
      if (/^\d+$/.test(args[0] ?? "")) this.exitCode = Number(args[0]) % 256;
      this.leavesShell = true;
      return;
    }
    // Bash and BusyBox replace themselves with their last command, unless they have work left to do after it.
    const replaces = isLast && !this.#trap && (this.shell === "busybox" || (this.shell === "bash" && !redirects.any));
    this.#runProgram(words, replaces ? "itself" : "child", !(redirects.stdout && redirects.stderr));
  }

  #executeLoop(condition: List, body: List): void {
    const [test] = condition;
    const effect = condition.length === 1 && test?.command.kind === "simple" ? effectOf(test.command.words) : undefined;
    if (effect?.code !== 0 || JSON.stringify(body).includes('"break"')) return this.#addStep(0, true, "child", true);
    const before = this.steps.length;
    this.run([...condition, ...body], false);
    if (this.leavesShell || this.takes === Infinity) return;
    // An empty loop spins in the shell, which runs its trap at once.
    if (this.steps.length === before) return this.#addStep(Infinity, false, "wait", false);
    this.loop = this.steps.splice(before);
    this.takes = Infinity;
  }

  #setTrap([action = "", ...signals]: readonly string[]): void {
    if (this.inTrap || !signals.some((signal) => /^((SIG)?TERM|15)$/i.test(signal))) return;
    if (action === "" || action === "-") this.#trap = action === "" ? "ignore" : undefined;
    else this.#trap = new Interpreter(this.shell, this.env, true).run(parseScript(action, this.env), false);
  }

  #startInBackground(command: Command): void {
    const job = this.#inSubshell(command);
    const until = this.takes + job.takes;
    this.#jobs = { until: Math.max(this.#jobs.until, until), opaque: this.#jobs.opaque || job.opaque };
    this.opaque ||= job.opaque;
    this.exitCode = 0;
    if ([...job.steps, ...job.loop].some((step) => step.holdsOutput)) this.background.push({ from: this.takes, until });
  }

  #inSubshell(command: Command): Script {
    return new Interpreter(this.shell, this.env, this.inTrap).run([{ command, then: ";" }], false);
  }

  #runProgram(words: readonly string[], runsAs: Step["runsAs"], holdsOutput: boolean): void {
    const effect = effectOf(words);
    this.#addStep(effect?.takes ?? 0, !effect, runsAs, holdsOutput);
    this.exitCode = effect?.code ?? 0;
  }

  #addStep(takes: number, opaque: boolean, runsAs: Step["runsAs"], holdsOutput: boolean): void {
    if (takes > 0 || opaque) this.steps.push({ takes, opaque, runsAs, holdsOutput, trap: this.#trap });
    this.takes += takes;
    this.opaque ||= opaque;
    this.exitCode = 0;
  }
}

/** The text that a command line hands to a shell, as in `sh -c TEXT` or `bash -eo pipefail -c TEXT`. */
export function shellTextOf(argv: readonly string[]): string | undefined {
  const program = programOf(argv);
  if (program !== "sh" && !Object.hasOwn(SHELLS, program)) return undefined;
  const option = argv.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  return option > 0
    ? argv.slice(option + 1).find((word) => !/^-[a-z-]*$/.test(word) && word !== "pipefail")
    : undefined;
}

/** Whether the command needs a shell or its tools, which a distroless image lacks. */
export function needsShellTools(argv: readonly string[]): boolean {
  return shellTextOf(argv) !== undefined || effectOf(argv) !== undefined;
}

/** @param sh The program that `sh` is in this image. */
export function interpret(argv: readonly string[], sh: Shell, env: ReadonlyMap<string, string>): Script {
  const text = shellTextOf(argv);
  if (text === undefined) return new Interpreter(sh, env).become(argv);
  return new Interpreter(SHELLS[programOf(argv)] ?? sh, env).run(parseScript(text, env), true);
}

/** The step under way at `age`, with when it began. Opaque steps take no time here, so there is none past the known part. */
export function stepAt({ steps, loop }: Script, age: number): { step: Step; from: number } | undefined {
  let from = 0;
  for (const step of steps) {
    if (age < from + step.takes) return { step, from };
    from += step.takes;
  }
  const period = loop.reduce((sum, step) => sum + step.takes, 0);
  if (period > 0) from += Math.floor((age - from) / period) * period;
  for (const step of loop) {
    if (age < from + step.takes) return { step, from };
    from += step.takes;
  }
  return undefined;
}

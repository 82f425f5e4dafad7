import { effectOf, programOf, shellCallOf } from "./known-programs";
import { INCLUDES, LEAVES, parseScript, type Command, type List, type SimpleCommand } from "./shell-syntax";
import { SUBSTITUTED } from "./shell-text";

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

const SHELLS: Readonly<Record<string, Shell | undefined>> = { bash: "bash", dash: "dash", ash: "busybox" };
/** Built into every shell, so they take no time and start no child. Only their answer is unknown. */
const TESTS = new Set(["test", "[", "[["]);

/** Whether a loop with this body might end. */
function mayLeave(body: List): boolean {
  return body.some(({ command }) => {
    if (command.kind === "simple") return LEAVES.has(command.words[0] ?? "");
    return command.kind === "while" ? mayLeave(command.body) : command.kind === "unread" && command.leaves;
  });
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
  /** On any signal, or on exit. */
  #hasTrap = false;
  #jobs = { until: 0, opaque: false };
  /** An opaque program, which is taken to succeed, decides `exitCode`. */
  #codeIsGuessed = false;
  /** Syntax that was not read may have ended the script by now. */
  #mayHaveLeft = false;
  exitsOnError = false;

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
      if (joint !== "&&" && joint !== "||") this.#codeIsGuessed = false;
      joint = then;
      if (skipped) continue;
      if (then === "&") this.#startInBackground(command);
      else this.#execute(command, endsScript && index === list.length - 1);
      this.leavesShell ||= this.exitsOnError && this.exitCode !== 0 && then === ";";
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
    if (command.kind === "chain") return void this.run(command.list, false);
    if (command.kind === "unread") {
      this.#mayHaveLeft ||= command.leaves;
      // A shell that replaces itself with its last command may do so inside an `if` too.
      return this.#addUnread(command.steers || (isLast && this.shell !== "dash"));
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

  #executeSimple({ words: all, redirects }: SimpleCommand, isLast: boolean): void {
    if (all.some((word) => word.includes(SUBSTITUTED))) this.#addStep(0, true, "child", true);
    const first = all.findIndex((word) => !/^\w+=/.test(word));
    const words = first < 0 ? [":"] : all.slice(first);
    const [builtin = "", ...args] = words;
    if (INCLUDES.has(builtin)) return this.#addUnread(true);
    if (TESTS.has(builtin)) return this.#guessSuccess();
    if (builtin === "set" && /^[-+]\w*e/.test(args[0] ?? "")) this.exitsOnError = args[0]?.[0] === "-";
    if (builtin === "exec") return void (args.length > 0 && this.become(args));
    if (builtin === "trap") return this.#setTrap(args);
    if (builtin === "wait")
      return this.#addStep(Math.max(0, this.#jobs.until - this.takes), this.#jobs.opaque, "wait", false);
    if (builtin === "exit") return this.#exit(/^\d{1,9}$/.test(args[0] ?? "") ? Number(args[0]) % 256 : this.exitCode);
    // Bash and BusyBox replace themselves with their last command, unless they have work left to do after it.
    const replaces =
      isLast &&
      !this.#trap &&
      !this.#hasTrap &&
      (this.shell === "busybox" || (this.shell === "bash" && !redirects.any));
    this.#runProgram(words, replaces ? "itself" : "child", !(redirects.stdout && redirects.stderr));
  }

  /** A failure that hangs on what an opaque program says, as in `grep -q error log && exit 1`, is taken not to happen. */
  #exit(code: number): void {
    const isAvoided = code !== 0 && (this.#codeIsGuessed || this.#mayHaveLeft);
    this.exitCode = isAvoided ? 0 : code;
    this.leavesShell = !(isAvoided && this.#codeIsGuessed);
  }

  #executeLoop(condition: List, body: List): void {
    const [test] = condition;
    const effect = condition.length === 1 && test?.command.kind === "simple" ? effectOf(test.command.words) : undefined;
    if (effect?.code !== 0 || mayLeave(body)) {
      this.#mayHaveLeft ||= mayLeave(body);
      return this.#addUnread(false);
    }
    const before = this.steps.length;
    this.run([...condition, ...body], false);
    if (this.leavesShell || this.takes === Infinity) return;
    // An empty loop spins in the shell, which runs its trap at once.
    if (this.steps.length === before) return this.#addStep(Infinity, false, "wait", false);
    this.loop = this.steps.splice(before);
    this.takes = Infinity;
  }

  #setTrap([action = "", ...signals]: readonly string[]): void {
    if (this.inTrap) return;
    this.#hasTrap ||= action !== "-";
    // To run a trap on EXIT, bash handles every signal that would end it.
    if (this.shell === "bash" && signals.some((signal) => /^(EXIT|0)$/i.test(signal))) this.#trap ??= "unknown";
    if (!signals.some((signal) => /^((SIG)?TERM|15)$/i.test(signal))) return;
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

  /** A trap can run between any two of the commands that were not read. */
  #addUnread(steers: boolean): void {
    const trap = this.#trap;
    if (steers || typeof trap === "object") this.#trap = "unknown";
    this.#addStep(0, true, "child", true);
    if (!steers) this.#trap = trap;
  }

  #guessSuccess(): void {
    this.opaque = this.#codeIsGuessed = true;
    this.exitCode = 0;
  }

  #addStep(takes: number, opaque: boolean, runsAs: Step["runsAs"], holdsOutput: boolean): void {
    if (takes > 0 || opaque) this.steps.push({ takes, opaque, runsAs, holdsOutput, trap: this.#trap });
    this.takes += takes;
    this.exitCode = 0;
    if (opaque) this.#guessSuccess();
  }
}

/** @param sh The program that `sh` is in this image. */
export function interpret(argv: readonly string[], sh: Shell, env: ReadonlyMap<string, string>): Script {
  const call = shellCallOf(argv);
  if (!call) return new Interpreter(sh, env).become(argv);
  const interpreter = new Interpreter(SHELLS[programOf(argv)] ?? sh, env);
  interpreter.exitsOnError = call.exitsOnError;
  return interpreter.run(parseScript(call.text, env), true);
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

import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { getSystemErrorMap } from "node:util";
import { printable } from "../escape";
import { MeasureError } from "./error";
import type { Settings } from "./options";
import { ProcessTree } from "./process-tree";

const LOOK_EVERY = 20;
const DIES_WITHIN = 5000;
const KEPT_OUTPUT = 2000;
const SHOWN_LINES = 10;
const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

export interface Exit {
  readonly at: number;
  readonly code: number | null;
  readonly signal: NodeJS.Signals | null;
}

function commandLine({ command, asPid1 }: Settings): readonly string[] {
  if (!asPid1) return command;
  const asUser = process.getuid?.() === 0 ? [] : ["--user", "--map-current-user"];
  return ["unshare", ...asUser, "--pid", "--fork", "--kill-child", "--mount-proc", "--", ...command];
}

function cannotRun(settings: Settings, { errno = 0, message }: NodeJS.ErrnoException): MeasureError {
  const [program = ""] = commandLine(settings);
  const where = settings.cwd ? ` in ${settings.cwd}` : "";
  const cause = getSystemErrorMap().get(errno)?.[1] ?? message;
  const hint = /[\s=]/.test(program)
    ? ". The command is run without a shell: pass each argument separately, and set variables in the environment"
    : "";
  return new MeasureError(`${JSON.stringify(program)} cannot be run${where}: ${cause}${hint}`);
}

function start(settings: Settings): ChildProcess {
  const [program = "", ...args] = commandLine(settings);
  const env = { ...process.env, ...settings.env };
  try {
    // In a session of its own it does not get the terminal's Ctrl-C, which it might take for a call to drain.
    return spawn(program, args, { cwd: settings.cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  } catch (error) {
    throw cannotRun(settings, error as NodeJS.ErrnoException);
  }
}

/** One start of the program. As in a container, all its processes end with the first. Times count from its start. */
export class RunningProgram {
  exit: Exit | undefined;
  /** In bytes; 0 if the system does not tell. */
  peakMemory = 0;

  readonly #tree = new ProcessTree();
  readonly #startedAt = performance.now();
  readonly #child: ChildProcess;
  readonly #looks: NodeJS.Timeout;
  #output = "";
  #failure: MeasureError | undefined;

  constructor(private readonly settings: Settings) {
    this.#child = start(settings);
    if (this.#child.pid) this.#tree.beginWith(this.#child.pid);
    for (const stream of [this.#child.stdout, this.#child.stderr])
      stream
        ?.setEncoding("utf8")
        .on("data", (text: string) => (this.#output = (this.#output + text).slice(-KEPT_OUTPUT)));
    this.#child.on("error", (error) => (this.#failure ??= cannotRun(settings, error)));
    this.#child.on("exit", (code, signal) => {
      this.exit = { at: this.now, code, signal };
      this.#tree.kill();
    });
    this.#looks = setInterval(() => this.#look(), LOOK_EVERY);
    process.on("exit", this.#kill);
    for (const signal of INTERRUPTS) process.prependListener(signal, this.#interrupt);
  }

  get now(): number {
    return performance.now() - this.#startedAt;
  }

  /** The process that would be PID 1. */
  get pid(): number | undefined {
    return this.settings.asPid1 ? this.#tree.firstChild : this.#child.pid;
  }

  sendStopSignal(): void {
    const { pid } = this;
    try {
      if (pid && !this.exit) process.kill(pid, this.settings.stopSignal);
    } catch (error) {
      throw this.error(`The program could not be sent ${this.settings.stopSignal}: ${(error as Error).message}`);
    }
  }

  /** Waits a moment. Every wait goes through here, so that a failure or an interruption ends the measurement. */
  async pause(time: number): Promise<void> {
    await sleep(time);
    if (this.settings.signal?.aborted) throw new MeasureError("The measurement was aborted.");
    if (this.#failure) throw this.#failure;
  }

  /** Whether the condition came to hold before the deadline, and before the program exited. */
  async until(condition: () => unknown, deadline: number): Promise<boolean> {
    do await this.pause(LOOK_EVERY / 4);
    while (!condition() && !this.exit && this.now < deadline);
    return Boolean(condition());
  }

  /** With the last lines that the program printed. */
  error(message: string): MeasureError {
    const lines = this.#output.trimEnd().split(/\r?\n/).slice(-SHOWN_LINES);
    const output = lines.map((line) => `\n  | ${printable(line)}`).join("");
    return new MeasureError(this.#output.trim() ? `${message}\nIts last output:${output}` : message);
  }

  async end(): Promise<void> {
    const exited = this.#child.pid && !this.exit ? once(this.#child, "exit") : undefined;
    this.#kill();
    this.#stopWatching();
    // One that has become another user's, as under sudo, cannot be killed.
    await Promise.race([exited ?? Promise.resolve(), sleep(DIES_WITHIN, undefined, { ref: false })]);
    this.#child.unref();
    this.#child.stdout?.destroy();
    this.#child.stderr?.destroy();
  }

  #look(): void {
    this.#tree.update();
    this.peakMemory = Math.max(this.peakMemory, this.#tree.memory);
  }

  #stopWatching(): void {
    clearInterval(this.#looks);
    process.off("exit", this.#kill);
    for (const signal of INTERRUPTS) process.off(signal, this.#interrupt);
  }

  readonly #kill = (): void => this.#tree.kill();

  readonly #interrupt = (signal: NodeJS.Signals): void => {
    this.#kill();
    this.#stopWatching();
    this.#failure = new MeasureError(`The measurement was interrupted by ${signal}.`);
    // Listening has taken away the signal's usual effect.
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
}

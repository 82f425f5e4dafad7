import { covers, stateAt, type FileChange, type FileState } from "../files";
import type { Repetition, Write } from "../output";
import { exitCodeAfter, type SentSignal } from "../signals";
import type { Budget } from "./budget";
import { parseScript } from "./parse";
import type { Circumstances, ShellFault } from "./script";
import type { Command } from "./syntax";

/** The opaque program that a container is there to run. Behaviours describe it. */
export class App {
  hasStarted = false;
  exitsAt: number;
  code = 0;
  readonly heard: SentSignal[] = [];
  /** Signals that are sent to it by name or by process group, and so need no shell to pass them on. */
  direct: readonly SentSignal[];

  constructor(private readonly given: Circumstances) {
    this.exitsAt = given.appExitsAt ?? Infinity;
    this.direct = given.signals?.filter(({ to }) => to === "app") ?? [];
  }

  start(now: number): void {
    if (this.hasStarted) return;
    this.hasStarted = true;
    for (const { at, signal } of this.direct) if (at >= now) this.hear(signal, at);
  }

  hear(signal: string, at: number): void {
    if (at > this.exitsAt) return;
    this.heard.push({ at, signal, to: "app" });
    const killed = { exitAfter: 0, code: exitCodeAfter(signal) };
    const { exitAfter, code } = signal === "SIGKILL" ? killed : (this.given.appReaction?.(signal) ?? killed);
    if (at + exitAfter >= this.exitsAt) return;
    this.exitsAt = at + exitAfter;
    this.code = code;
  }
}

/** What the processes of one playing of a command line share. */
export class Playback {
  readonly app: App;
  /** Those of `given.changes`, and then its own. */
  readonly changes: FileChange[];
  readonly reads: string[] = [];
  readonly sent: SentSignal[] = [];
  readonly printed: (Write | Repetition)[] = [];
  printsMore = false;
  output = "";
  asksApp = false;
  looksAtProcesses = false;
  /** The name by which a process was last looked up. */
  processName = "";
  dependsOnMoment = false;
  wasSignaled = false;
  signalWasGuessed = false;
  shellFault: ShellFault | undefined;
  /** How many steps so far could be the app. */
  candidates = 0;

  constructor(
    readonly given: Circumstances,
    readonly budget: Budget,
    private readonly parsed: Map<string, Command>,
  ) {
    this.app = new App(given);
    this.changes = [...(given.changes ?? [])];
  }

  parse(text: string): Command {
    return parseScript(text, this.parsed, this.budget);
  }

  read(path: string, now: number): FileState {
    if (!this.given.files.followed.has(path)) return "unknown";
    this.budget.spend(this.changes.length / 16);
    this.dependsOnMoment = true;
    this.reads.push(path);
    return stateAt(this.changes, path, now);
  }

  write(path: string, state: FileState, at: number): void {
    if (this.given.files.followed.has(path)) this.changes.push({ at, path, state });
  }

  /** The followed files that a glob fits, or that lie in a directory. */
  filesUnder(pattern: string): string[] {
    const { followed } = this.given.files;
    this.budget.spend((followed.size * pattern.length) / 64);
    return [...followed].filter((path) => covers(pattern, path));
  }
}

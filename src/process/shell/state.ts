import { resolvePath, type FileState } from "../files";
import { LOG } from "../output";
import type { GivingUp } from "./asking";
import type { Budget } from "./budget";
import type { Shell } from "./launchers";
import type { Playback } from "./playback";
import { Process, type Activity } from "./process";
import type { Command } from "./syntax";
import type { Scope, Value } from "./words";

/** Runs a command in a shell. `isLast`: the shell has nothing to do afterwards. */
export type Run = (shell: ShellState, command: Command, isLast: boolean) => void;

type Stream = "stdout" | "stderr";

const TO_THE_LOG = { stdout: LOG, stderr: LOG };

/** What a shell carries from one command to the next. */
export class ShellState implements Scope {
  name: Shell;
  /** Bash's own words fail under dash, but a guess at the shell is too weak a ground for that. */
  isSurelyDash = false;
  variables: Map<string, Value>;
  functions = new Map<string, Command>();
  args: readonly Value[] | undefined;
  /** Within a function: the outer values of its local variables. */
  shadowed: Map<string, Value> | undefined;
  directory: string;
  exitsOnError = false;
  pipefail = false;
  lastJob: Value;
  onExit: Command | undefined;

  /** Why the last status is a guess: a `program` is taken to succeed, and a `question` could go either way. */
  doubt: "program" | "question" | undefined;
  /** The guess on which it hangs that the present command runs at all. */
  premise: ShellState["doubt"];
  /** Text that was not read may have ended the script by now. */
  mayHaveLeft = false;
  /** A known program has failed, and no opaque one has run since. */
  hasFailed = false;
  /** `undecided`: a guess would decide whether the loop goes on. */
  jump: "break" | "continue" | "return" | "undecided" | undefined;
  loopDepth = 0;
  /** While this is above 0, `set -e` does not apply. */
  conditionDepth = 0;
  isInBackground = false;

  /** What comes down the pipe, and what it has printed itself. */
  stdin: Value;
  stdout: Value = "";
  /** Which streams still lead to whoever started the command. */
  shows = { stdout: true, stderr: true };
  /** The log or file to which each stream leads; `undefined` for a pipe, or a file whose name is unknown. */
  leadsTo: Readonly<Record<Stream, Value>> = TO_THE_LOG;

  constructor(
    readonly playback: Playback,
    readonly process: Process,
    private readonly runner: Run,
  ) {
    const { sh, env, directory } = playback.given;
    this.name = sh;
    this.variables = new Map(env);
    this.directory = directory;
  }

  get budget(): Budget {
    return this.playback.budget;
  }

  /** Whether the commands that follow are passed over. */
  get isLeaving(): boolean {
    return this.jump !== undefined || this.process.isOver;
  }

  get holdsOutput(): boolean {
    return this.shows.stdout || this.shows.stderr;
  }

  run(command: Command, isLast = false): void {
    this.budget.nested(() => this.runner(this, command, isLast));
  }

  /** Runs all that the shell has to do, and then its trap on EXIT. */
  runToEnd(command: Command, isLast = false): void {
    this.run(command, isLast);
    const { process, onExit, doubt, hasFailed } = this;
    const { code } = process;
    const isKilled = process.diedOf !== undefined && this.name !== "bash";
    if (!onExit || process.now === Infinity || isKilled || this.playback.signalWasGuessed) return;
    this.onExit = this.jump = undefined;
    process.hasExited = false;
    process.codeBeforeTrap = code;
    this.run(onExit);
    if (!process.hasExited) process.exit(code);
    this.doubt = doubt;
    this.hasFailed = hasFailed;
  }

  /** Runs a command whose failure does not end the script, even under `set -e`. */
  test(command: Command): void {
    this.conditionDepth++;
    this.run(command);
    this.conditionDepth--;
  }

  /** A copy in a process of its own, which starts now. */
  fork(): ShellState {
    this.budget.spend((this.variables.size + this.functions.size + this.process.jobs.size) / 8);
    const { playback, process, runner, name, isSurelyDash, args, directory, exitsOnError, pipefail } = this;
    const { lastJob, premise, conditionDepth, isInBackground, shows, leadsTo } = this;
    const child = new ShellState(playback, new Process(playback, process.now, false), runner);
    Object.assign(child, { name, isSurelyDash, args, directory, exitsOnError, pipefail });
    Object.assign(child, { lastJob, premise, conditionDepth, isInBackground, shows, leadsTo });
    child.process.code = process.code;
    child.doubt = this.doubt;
    child.variables = new Map(this.variables);
    child.functions = new Map(this.functions);
    return child;
  }

  /** Waits for children that started together. The status is that of `last`. */
  join(children: readonly ShellState[], last: ShellState, runsAs: "child" | "itself" = "child"): void {
    const { process } = this;
    const takes = children.reduce((end, child) => Math.max(end, child.process.now), process.now) - process.now;
    const activity = { runsAs, holdsOutput: this.holdsOutput };
    process.opaque ||= children.some((child) => child.process.opaque);
    if (last.stdout !== "") this.print(last.stdout);
    const opaqueSteps = children.flatMap((child) => child.process.steps.filter(({ opaque }) => opaque));
    if (opaqueSteps.length > 0) {
      process.runOpaque(takes, { ...activity, isLocal: opaqueSteps.every(({ isLocal }) => isLocal) });
      if (!process.isOver) process.code ||= last.process.code;
    } else process.runKnown(takes, last.process.code, activity);
    this.doubt = last.doubt;
    this.hasFailed = last.hasFailed;
  }

  variable(name: string): Value {
    if (name === "?") return this.doubt ? undefined : String(this.process.code);
    if (name === "!") return this.lastJob;
    if (name === "$") return this.process.isPid1 ? "1" : undefined;
    return this.variables.get(name);
  }

  forget(name: string): void {
    this.variables.set(name, undefined);
  }

  /** Makes a variable local to the function that is running. */
  shadow(name: string): void {
    if (this.shadowed && !this.shadowed.has(name)) this.shadowed.set(name, this.variables.get(name));
  }

  substitute(command: Command): Value {
    if (this.process.now === Infinity) return undefined;
    const child = this.fork();
    child.leadsTo = { ...this.leadsTo, stdout: undefined };
    // Bash does not hand `set -e` on to a substitution.
    if (this.name === "bash") child.exitsOnError = false;
    // The one thing that a subshell can tell of its parent's children is `jobs -p`.
    for (const [pid, job] of this.process.jobs) child.process.jobs.set(pid, job);
    child.runToEnd(command);
    const { stdout } = this;
    this.join([child], child);
    this.stdout = stdout;
    return child.stdout;
  }

  print(text: Value): void {
    this.stdout = this.stdout === "" ? text : undefined;
  }

  /** Writes to wherever the stream leads. @param text `undefined` if only the running shell knows it. */
  emit(stream: Stream, text: Value, replaces = false): void {
    const { playback, process } = this;
    const to = this.leadsTo[stream];
    if (playback.given.role !== "main" || to === undefined) return;
    if (text !== undefined) playback.printed.push({ at: process.now, to, text, replaces });
    else if (to === LOG) playback.printsMore = true;
  }

  /** Ends a command with a status that is known. */
  settle(code: number): void {
    this.process.code = code;
    this.doubt = undefined;
  }

  fail(code: number, complaint: string): void {
    this.settle(code);
    this.hasFailed = true;
    if (complaint) this.emit("stderr", `${complaint}\n`);
    if (this.shows.stderr && complaint && this.playback.output.length < 10_000)
      this.playback.output += `${complaint}\n`;
  }

  /** Ends a command that has waited for a hung app, and prints nothing. */
  giveUp({ after, code }: GivingUp, activity: Activity): void {
    this.doubt = undefined;
    this.process.runKnown(after, code, activity);
  }

  /** Ends a command that the simulator cannot answer, and takes to succeed. */
  guess(doubt: "program" | "question"): void {
    this.process.code = 0;
    this.process.opaque = true;
    this.doubt = doubt;
  }

  pathOf(file: string): string {
    return resolvePath(file, this.directory);
  }

  /** A background job is played before the commands that follow it, so it cannot know what they do to a file. */
  read(file: Value): FileState {
    return file === undefined || this.isInBackground
      ? "unknown"
      : this.playback.read(this.pathOf(file), this.process.now);
  }

  write(path: string, state: FileState): void {
    this.playback.write(path, this.premise === "question" ? "unknown" : state, this.process.now);
  }
}

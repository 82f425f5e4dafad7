// The programs that find processes and signal them. Process IDs are made up, since a script only hands them on.
import { exitCodeAfter, isFatal, signalNamed, type SentSignal } from "../signals";
import type { Tool } from "./file-tools";
import { isShell } from "./launchers";
import type { Job } from "./process";
import type { ShellState } from "./state";
import { meansStop, stopSignalOf } from "./stop-commands";
import { hasOption, operandsOf, programOf, type Value } from "./words";

export const APP_PID = "99";
export const FIRST_JOB_PID = 100;

/** Whether the app is there; `undefined` if that depends on something unread. A hung one is there too. */
function appIsAlive({ playback, process, loopDepth }: ShellState): boolean | undefined {
  const { app, sent, given } = playback;
  playback.looksAtProcesses = true;
  if (given.appIsUnknown) return undefined;
  if (sent.length > 0 || app.heard.length > 0) return process.now < app.exitsAt;
  // A loop that waits for a process to go expects something to end it.
  if (loopDepth > 0) return undefined;
  return given.role !== "main" || app.hasStarted ? true : undefined;
}

/** A process that is looked up by name is taken to be the app, unless the name says otherwise. */
function isAppNamed({ playback }: ShellState): boolean {
  const { processName: name, given } = playback;
  return given.role === "probe" || (given.hasOwnPids && !isShell(name) && name !== "sleep" && name !== "tail");
}

function namesApp(shell: ShellState, args: readonly Value[]): boolean {
  shell.playback.processName = operandsOf(args).at(-1) ?? "";
  return isAppNamed(shell);
}

const pgrep: Tool = (shell, args) => {
  const isAlive = namesApp(shell, args) ? appIsAlive(shell) : undefined;
  if (isAlive === undefined) return false;
  if (hasOption(args, "c")) shell.print(undefined);
  else if (isAlive) shell.print(APP_PID);
  shell.settle(isAlive ? 0 : 1);
  return true;
};

function sendFromHook({ playback, process }: ShellState, signal: string, to: SentSignal["to"]): void {
  const isStop = !playback.given.hookIsDeclared && meansStop(signal, playback.processName);
  playback.sent.push({ at: process.now, signal, to, ...(isStop && { meansStop: true }) });
}

/** Returns false if whoever runs the command is not known to signal anything. */
function signalApp(shell: ShellState, signal: string): boolean {
  const { playback, process } = shell;
  const { role } = playback.given;
  if (role === "preStop") sendFromHook(shell, signal, "app");
  else if (role === "main" && process.isInTrap && playback.app.hasStarted) playback.app.hear(signal, process.now);
  else return false;
  return true;
}

function signalJob(shell: ShellState, job: Job, signal: string): boolean {
  const { now } = shell.process;
  if (job.opaque) return shell.playback.given.role === "main" && signalApp(shell, signal);
  if (job.endsAt > now && isFatal(signal)) Object.assign(job, { endsAt: now, code: exitCodeAfter(signal) });
  return true;
}

function send(shell: ShellState, pid: Value, signal: string): boolean {
  const { playback, process } = shell;
  const { role, hasOwnPids } = playback.given;
  if (pid === undefined) return false;
  if (pid === APP_PID) return signalApp(shell, signal);
  const job = process.jobs.get(pid);
  if (job) return signalJob(shell, job, signal);
  // The whole process group, or a job by its number.
  if (/^(0|-1|%.*)$/.test(pid) && process.isInTrap)
    return [...process.jobs.values()].every((each) => signalJob(shell, each, signal));
  if (pid !== "1" || role !== "preStop" || !hasOwnPids) return false;
  sendFromHook(shell, signal, "main");
  return true;
}

function isAlive(shell: ShellState, pid: Value): boolean | undefined {
  const job = shell.process.jobs.get(pid ?? "");
  if (job && !job.opaque) return shell.process.now < job.endsAt;
  if (job && shell.playback.given.role !== "main") return undefined;
  return job || pid === APP_PID || pid === "1" ? appIsAlive(shell) : undefined;
}

/** The signal as it is written, and the other arguments. */
function splitSignal(args: readonly Value[]): { written: Value; rest: readonly Value[] } {
  const [first, second] = args;
  if (first === "-s" || first === "--signal") return { written: second, rest: args.slice(2) };
  if (first?.startsWith("--signal=")) return { written: first.slice("--signal=".length), rest: args.slice(1) };
  if (first && /^-(\d+|[a-z]{3,}\d?)$/i.test(first)) return { written: first.slice(1), rest: args.slice(1) };
  return { written: "TERM", rest: args };
}

const kill: Tool = (shell, args) => {
  const { written, rest } = splitSignal(args);
  const pids = rest.filter((arg) => arg !== "--");
  if (written === undefined) return false;
  if (shell.isSurelyDash && /^SIG/i.test(written)) {
    shell.fail(2, "sh: 1: kill: Illegal option -S");
    return true;
  }
  if (written === "0") {
    const answers = pids.map((pid) => isAlive(shell, pid));
    shell.settle(pids.length > 0 && answers.every(Boolean) ? 0 : 1);
    return !answers.includes(undefined);
  }
  shell.settle(0);
  return pids.length > 0 && pids.map((pid) => send(shell, pid, signalNamed(written))).every(Boolean);
};

const pkill: Tool = (shell, args) => {
  const { written, rest } = splitSignal(args);
  if (written === "0") return pgrep(shell, rest);
  shell.settle(0);
  return written !== undefined && namesApp(shell, rest) && signalApp(shell, signalNamed(written));
};

/** The signal of a `kill` whose process only the running shell knows, as after `ps | awk` or `xargs`. */
function signalToUnknown(argv: readonly Value[]): string | undefined {
  const at = programOf(argv) === "xargs" ? argv.findIndex((word) => programOf([word]) === "kill") : 0;
  if (at < 0 || programOf(argv.slice(at)) !== "kill") return undefined;
  const { written, rest } = splitSignal(argv.slice(at + 1));
  const isUnknown = at > 0 || rest.includes(undefined);
  return isUnknown && written !== undefined && written !== "0" ? signalNamed(written) : undefined;
}

/** An opaque program in a preStop hook that, by its words, signals the app. The hook stays a guess. */
export function inferSignal(shell: ShellState, argv: readonly Value[]): void {
  const { playback, process } = shell;
  if (playback.given.role !== "preStop" || playback.given.hookIsDeclared) return;
  const stopSignal = stopSignalOf(argv);
  if (stopSignal) playback.sent.push({ at: process.now, signal: stopSignal, to: "app", meansStop: true });
  const signal = signalToUnknown(argv);
  if (signal && isAppNamed(shell)) sendFromHook(shell, signal, "app");
}

export const PROCESS_TOOLS: Readonly<Record<string, Tool>> = {
  pgrep,
  pidof: pgrep,
  // Only a probe's `ps | grep` is known to be after the app.
  ps: (shell) => shell.playback.given.role === "probe" && pgrep(shell, []),
  kill,
  pkill,
  killall: pkill,
};

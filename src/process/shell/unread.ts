// What becomes of commands when a guess would decide whether they run.
import { givingUpOf } from "./asking";
import { FIRST_JOB_PID } from "./process-tools";
import type { Job } from "./process";
import { Scan } from "./scan";
import type { ShellState } from "./state";
import type { Command } from "./syntax";

export function scan(shell: ShellState, commands: readonly Command[]): Scan {
  const { budget, variables, functions, directory, playback } = shell;
  const found = new Scan({ budget, variables, functions, directory, parse: (text) => playback.parse(text) });
  found.args = shell.args;
  return found.visit({ kind: "sequence", commands });
}

/** The commands may or may not have run, so what they would change is unknown from here on. */
export function forget(shell: ShellState, found: Scan): void {
  for (const name of found.assigned.keys()) shell.variables.set(name, undefined);
  for (const [name, bodies] of found.defined) shell.functions.set(name, bodies);
  for (const use of found.files) for (const path of shell.playback.filesUnder(use.path)) shell.write(path, "unknown");
}

export function addJob(shell: ShellState, job: Job): void {
  const { process, playback, budget } = shell;
  budget.spend(process.jobs.size / 8);
  // The lowest free ID, so that each round of a loop looks like the one before.
  let pid = FIRST_JOB_PID;
  while (process.jobs.has(String(pid))) pid++;
  shell.lastJob = String(pid);
  process.jobs.set(shell.lastJob, job);
  process.opaque ||= job.opaque;
  process.leavesAppBehind ||= job.opaque;
  if (job.opaque && playback.given.role === "main") playback.app.start(process.now);
}

/** Which of the programs run, and how often, is unknown, so the most patient stands for them all. */
function longestWait({ playback }: ShellState, { questions }: Scan): number {
  const isBusyBox = playback.given.sh === "busybox";
  return questions.reduce((longest, argv) => Math.max(longest, givingUpOf(argv, isBusyBox).after), 0);
}

/** Passes over commands as one opaque step. @param isLast The shell has nothing to do afterwards. */
export function passOver(shell: ShellState, commands: readonly Command[], isLast = false): void {
  const { process, playback } = shell;
  const found = scan(shell, commands);
  forget(shell, found);
  shell.mayHaveLeft ||= found.leaves;
  // BusyBox replaces itself with its last command inside an `if` too.
  process.trapsAreUnknown ||= found.steers || (isLast && shell.name === "busybox");
  if (found.startsJob) addJob(shell, { endsAt: process.now, code: 0, opaque: true });
  shell.guess("program");
  shell.print(undefined);
  shell.hasFailed = false;
  const isLocal = found.questions.length === 0;
  playback.asksApp ||= !isLocal;
  const takes = playback.given.appHangs ? longestWait(shell, found) : 0;
  process.runOpaque(takes, { runsAs: "child", holdsOutput: true, isUnread: true, isLocal });
}

/** Gives up the loop around these commands if they might end it. Returns whether it did. */
export function leavesLoopUndecided(shell: ShellState, commands: readonly Command[]): boolean {
  if (shell.loopDepth === 0 || !scan(shell, commands).leaves) return false;
  shell.jump = "undecided";
  return true;
}

/** Passes over a loop. If it might end the loop around it too, that one is given up in its place. */
export function passOverLoop(shell: ShellState, loop: Command): void {
  if (shell.loopDepth > 0 && scan(shell, [loop]).leavesFar) shell.jump = "undecided";
  else passOver(shell, [loop]);
}

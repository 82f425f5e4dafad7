import { nextChange, nextTime, stateAt, type FileChange } from "../files";
import type { ShellState } from "./state";
import type { For, While } from "./syntax";
import { passOverLoop, scan } from "./unread";
import { expand, type Value } from "./words";

/** A variable that still changes after so many rounds is a counter, and is no longer followed. */
const ROUNDS_TO_SETTLE = 8;

/** One round of a loop, from its start until now. */
class Round {
  readonly #began: number;
  readonly #variables: ReadonlyMap<string, Value>;
  readonly #before: { changes: number; reads: number; steps: number; signals: number; printed: number };

  constructor(private readonly shell: ShellState) {
    const { playback, process, variables, budget } = shell;
    budget.spend(variables.size / 8 + playback.changes.length / 16);
    this.#began = process.now;
    this.#variables = new Map(variables);
    this.#before = {
      changes: playback.changes.length,
      reads: playback.reads.length,
      steps: process.steps.length,
      signals: process.inbox.length,
      printed: playback.printed.length,
    };
  }

  get changedVariables(): string[] {
    return [...this.shell.variables]
      .filter(([name, value]) => this.#variables.get(name) !== value)
      .map(([name]) => name);
  }

  /** Whether it left everything as it found it, so that the next round is the same. */
  get isSteady(): boolean {
    const { playback, process } = this.shell;
    const earlier = playback.changes.slice(0, this.#before.changes);
    playback.budget.spend((this.#changes.length * playback.changes.length) / 16);
    const isRestored = ({ path, repeats }: FileChange): boolean =>
      !repeats && stateAt(earlier, path, this.#began) === stateAt(playback.changes, path, process.now);
    return (
      this.changedVariables.length === 0 &&
      process.inbox.length === this.#before.signals &&
      this.#changes.every(isRestored)
    );
  }

  /** Passes over the rounds that would be the same as this one, so that an endless loop costs nothing. */
  repeat(): void {
    const { process, playback } = this.shell;
    const period = process.now - this.#began;
    const horizon = this.#horizon();
    if (horizon <= process.now) return;
    if (horizon === Infinity && this.#waitsForApp) {
      this.shell.jump = "undecided";
      return;
    }
    const printed = playback.printed.slice(this.#before.printed);
    const round = printed.filter((each) => "to" in each);
    playback.printsMore ||= period === 0 ? printed.length > 0 : round.length < printed.length;
    if (period === 0) return this.#spin(horizon);

    const end = process.now + Math.floor((horizon - process.now) / period) * period;
    if (end === process.now) return;
    // Where the end of one round meets the start of the next, the start must come later in the list.
    for (const change of this.#changes.toSorted((a, b) => b.at - a.at)) {
      const repeats = { every: period, until: change.at + (end - process.now) };
      playback.changes.push({ ...change, at: change.at + period, repeats });
    }
    if (round.length > 0) playback.printed.push({ round, every: period, times: (end - process.now) / period });
    process.now = end;
  }

  /** A hook that waits for a file to go, which no command removes, expects the app to. */
  get #waitsForApp(): boolean {
    const { playback, process } = this.shell;
    const { role, files } = playback.given;
    const written = new Set(this.#changes.map(({ path }) => path));
    const isAwaited = (path: string): boolean =>
      files.appMayRemove.has(path) && !written.has(path) && stateAt(playback.changes, path, process.now) === "present";
    return (role === "preStop" || role === "postStart") && playback.reads.slice(this.#before.reads).some(isAwaited);
  }

  get #changes(): FileChange[] {
    return this.shell.playback.changes.slice(this.#before.changes);
  }

  /** The first moment at which a round could go differently, or at which someone wants to know its step. */
  #horizon(): number {
    const { playback, process } = this.shell;
    const began = this.#began;
    const reads = new Set(playback.reads.slice(this.#before.reads));
    const written = new Set(this.#changes.map(({ path }) => path));
    const earlier = playback.changes.slice(0, this.#before.changes);
    playback.budget.spend((reads.size * earlier.length) / 16 + process.jobs.size / 8);
    const contested = earlier.filter(({ path }) => reads.has(path) && written.has(path));
    const ends = [playback.app.exitsAt, ...Array.from(process.jobs.values(), ({ endsAt }) => endsAt)];
    const { timeout = Infinity } = playback.given;
    return Math.min(
      process.inbox[0]?.at ?? Infinity,
      nextChange(earlier, reads, began),
      ...contested.map((change) => nextTime(change, began)),
      ...(playback.looksAtProcesses ? ends.filter((end) => end > began) : []),
      timeout >= process.now ? timeout : Infinity,
    );
  }

  /** A round that takes no known time. The shell runs a trap at once, unless an opaque program holds it up. */
  #spin(horizon: number): void {
    const { process } = this.shell;
    if (process.steps.length === this.#before.steps)
      process.runKnown(horizon - process.now, 0, { runsAs: "wait", holdsOutput: false });
    else process.runOpaque(horizon - process.now, { runsAs: "child", holdsOutput: true, isUnread: true });
  }

  /** A signal is due before the loop has taken any time, so no step would notice it. */
  letSignalIn(): void {
    const { process } = this.shell;
    const isDue =
      (process.inbox[0]?.at ?? Infinity) <= process.now || this.shell.playback.given.timeout === process.now;
    if (isDue && process.now === this.#began) this.#spin(process.now + 1);
  }
}

/** Returns whether the loop goes on. */
function runRound(shell: ShellState, { condition, body }: While): boolean {
  shell.test(condition);
  if (shell.isLeaving) return false;
  if (shell.doubt) {
    shell.jump = "undecided";
    return false;
  }
  if (shell.process.code !== 0) {
    shell.settle(0);
    return false;
  }
  shell.run(body);
  if (shell.jump === "continue") shell.jump = undefined;
  return !shell.isLeaving;
}

export function runWhile(shell: ShellState, loop: While): void {
  shell.loopDepth++;
  for (let count = 1; !shell.isLeaving; count++) {
    const round = new Round(shell);
    if (!runRound(shell, loop)) break;
    if (round.isSteady) {
      round.letSignalIn();
      if (round.isSteady && !shell.isLeaving) round.repeat();
    } else if (count >= ROUNDS_TO_SETTLE) {
      for (const name of round.changedVariables) shell.variables.set(name, undefined);
    }
  }
  shell.loopDepth--;
  const { jump } = shell;
  if (jump !== "return") shell.jump = undefined;
  if (jump === "undecided") passOverLoop(shell, loop);
}

/** Only a loop over known words, which nothing cuts short, is followed. */
export function runFor(shell: ShellState, loop: For): void {
  const values = expand(loop.words, shell);
  const isKnown = values.every((value) => value !== undefined && !/[*?[]/.test(value));
  if (!isKnown || scan(shell, [loop.body]).leaves) return passOverLoop(shell, loop);
  shell.settle(0);
  for (const value of values) {
    if (shell.isLeaving) return;
    shell.variables.set(loop.name, value);
    shell.run(loop.body);
    if (shell.jump === "continue") shell.jump = undefined;
  }
}

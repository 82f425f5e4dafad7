import { exitCodeAfter, isFatal, type SentSignal } from "../signals";
import type { Playback } from "./playback";
import type { Step } from "./script";

/** A child that was started with `&`. An opaque one lasts as long as the app. */
export interface Job {
  endsAt: number;
  code: number;
  readonly opaque: boolean;
}

/** What a shell does on a signal. */
export type Trap = (() => void) | "ignore";

export type Activity = Pick<Step, "runsAs" | "holdsOutput" | "isLocal"> & {
  /** It stands for many commands, between any two of which a trap can run. */
  readonly isUnread?: boolean;
};

/** One process on its way through time: what it waits for, and what a signal does to it meanwhile. */
export class Process {
  readonly steps: Step[] = [];
  readonly jobs = new Map<string, Job>();
  readonly background: { from: number; until: number }[] = [];
  readonly traps = new Map<string, Trap>();
  /** Text that was not read may have set a trap, or replaced the shell. */
  trapsAreUnknown = false;
  /** To run a trap on EXIT, bash handles every signal that would end it. */
  handlesFatalSignals = false;
  /** The status from before the trap that is running. */
  codeBeforeTrap: number | undefined;

  /** The signals still to come. Only a container's first process gets any. */
  inbox: SentSignal[] = [];
  isPid1 = false;
  /** Whether its children get each signal too. */
  isInSignaledGroup = false;

  code = 0;
  hasExited = false;
  /** The signal that ended it, for want of a handler. */
  diedOf: string | undefined;
  opaque = false;
  /** The last opaque program was started with `&`, and nothing has waited for it. */
  leavesAppBehind = false;

  /** @param isTop False for a subshell, whose steps count as one of its parent's. */
  constructor(
    private readonly playback: Playback,
    public now: number,
    private readonly isTop: boolean,
  ) {}

  get isInTrap(): boolean {
    return this.codeBeforeTrap !== undefined;
  }

  get isOver(): boolean {
    return this.hasExited || this.now === Infinity;
  }

  exit(code: number): void {
    this.code = code;
    this.hasExited = true;
  }

  /** Runs a program whose time and exit code are known. */
  runKnown(takes: number, code: number, activity: Activity): void {
    if (takes > 0) this.steps.push({ from: this.now, takes, opaque: false, ...activity });
    this.#waitUntil(this.now + takes, code, activity, false);
  }

  /** Runs a program that is taken to succeed after the part that is known, unless it is the app. */
  runOpaque(takes: number, activity: Activity): void {
    const { playback } = this;
    const { app, given } = playback;
    const ordinal = this.isTop && !this.isInTrap ? playback.candidates++ : undefined;
    const hasTrap = this.traps.size > 0;
    this.steps.push({ from: this.now, takes, opaque: true, ordinal, hasTrap, ...activity });
    this.opaque = true;
    this.leavesAppBehind = false;

    // Once the app runs in the background, every wait for it is real.
    const isAwaited = activity.runsAs === "wait" && (this.isInTrap || app.heard.length > 0);
    const isApp = takes === Infinity || isAwaited || (ordinal !== undefined && ordinal === given.appStep);
    if (!isApp || !this.isTop) return this.#waitUntil(this.now + takes, 0, activity, false);
    app.start(this.now);
    if (activity.runsAs === "itself") return this.#beTheApp();
    this.#waitUntil(Math.max(app.exitsAt, this.now + takes), app.code, activity, true);
  }

  /** The process is the app from here on, and gets the signals that are left. */
  #beTheApp(): void {
    const { app } = this.playback;
    for (const { at, signal } of this.inbox.splice(0))
      if (signal !== "SIGKILL" || !this.isPid1) app.hear(signal, Math.max(at, this.now));
    this.now = app.exitsAt;
    this.exit(app.code);
  }

  /** What the shell does with the signal cannot be read, so what is said of the app is taken for the whole. */
  guessAtSignal(sent: SentSignal): void {
    this.playback.signalWasGuessed = true;
    this.hasExited = false;
    this.now = sent.at;
    this.inbox.unshift(sent);
    this.#beTheApp();
  }

  #waitUntil(end: number, code: number, activity: Activity, isApp: boolean): void {
    const { runsAs, isUnread } = activity;
    let deferred: SentSignal | undefined;
    for (let sent = this.inbox[0]; sent && sent.at < end; sent = this.inbox[0]) {
      this.inbox.shift();
      const { signal } = sent;
      this.now = Math.max(this.now, sent.at);
      const trap = this.traps.get(signal);
      if (this.trapsAreUnknown || (isUnread && typeof trap === "function")) return this.guessAtSignal(sent);
      if (!trap && this.#diesOf(signal)) return this.#die(signal);
      if (typeof trap !== "function") {
        if (runsAs !== "itself") this.playback.shellFault ??= "dropped";
        continue;
      }
      if (this.isInTrap) continue;

      // A shell runs a trap only when its foreground command ends, or at once if it is in `wait`.
      deferred ??= sent;
      const childDies = this.isInSignaledGroup && !isApp && isFatal(signal);
      if (runsAs === "wait" || childDies) return this.#runTrap(sent, exitCodeAfter(signal));
      this.playback.shellFault = "deferred";
    }
    this.now = end;
    this.code = code;
    if (deferred && end < Infinity) this.#runTrap(deferred, code);
  }

  /** The kernel drops a signal for which PID 1 has no handler, even SIGKILL from inside the container. */
  #diesOf(signal: string): boolean {
    return isFatal(signal) && (!this.isPid1 || (this.handlesFatalSignals && signal !== "SIGKILL"));
  }

  #die(signal: string): void {
    this.playback.wasSignaled = true;
    this.diedOf = signal;
    this.exit(exitCodeAfter(signal));
  }

  #runTrap({ signal }: SentSignal, code: number): void {
    const { playback, now: began } = this;
    const trap = this.traps.get(signal);
    const stepsBefore = this.steps.length;
    playback.wasSignaled = true;
    playback.shellFault = undefined;
    this.code = this.codeBeforeTrap = code;
    if (typeof trap === "function") trap();
    this.codeBeforeTrap = undefined;
    if (!this.hasExited) this.code = code;

    // An opaque program in a trap, such as `nginx -s quit`, may be what tells the app.
    const mayHaveTold = this.steps.slice(stepsBefore).some(({ opaque, runsAs }) => opaque && runsAs !== "wait");
    if (mayHaveTold && playback.app.heard.length === 0) this.guessAtSignal({ at: began, signal, to: "main" });
  }
}

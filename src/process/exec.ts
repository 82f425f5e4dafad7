// What an exec probe or hook does.
import { formatDuration } from "../clock/duration";
import { extend } from "../objects/plain";
import type { HookKind, ProbeKind } from "../trace/records";
import type { HookBehavior } from "./behavior";
import type { Image, Moment } from "./command";
import { cutOff, shifted, type FileChange } from "./files";
import { rehearse, type History } from "./forecast";
import { whenHung, type WhenHung } from "./hung";
import type { Reading } from "./reading";
import { stepAt, type Script } from "./shell/script";
import type { SentSignal } from "./signals";

/** What one exec probe or hook would do if it were left alone. Times count from its start. */
export interface ExecProcess {
  /** `Infinity` if it hangs. */
  readonly takes: number;
  readonly exitCode: number;
  /** The children that hold its stdout or stderr open. */
  readonly children: readonly { readonly from: number; readonly until: number }[];
  /** The image has no such program. */
  readonly missing?: boolean;
  /** What it prints, as far as that is known. */
  readonly output?: string;
}

/** An exec, and what it does to its container. Times count from its start. */
export interface Exec {
  readonly process: ExecProcess;
  readonly changes: readonly FileChange[];
  readonly signals: readonly SentSignal[];
  /** The files on which its result depends. */
  readonly reads: ReadonlySet<string>;
  /** Whether it only looks at files or at the list of processes, and so asks the app nothing. */
  readonly bypassesApp: boolean;
}

/** The container as an exec finds it. */
export interface Surroundings {
  /** How long the container has run. */
  readonly age: number;
  readonly history: History;
  /** What the main command does to files. */
  readonly mainChanges: readonly FileChange[];
  readonly refuses: ((port: number) => boolean) | undefined;
}

const MISSING: Exec = {
  process: { takes: 0, exitCode: 127, children: [], missing: true },
  changes: [],
  signals: [],
  reads: new Set(),
  bypassesApp: false,
};

function isHook(use: ProbeKind | HookKind): use is HookKind {
  return use === "preStop" || use === "postStart";
}

/** Only a child that is still there at the timeout, or one in the background, can outlive the process. */
function processOf(script: Script, declared: HookBehavior<number>, timeout: number, takes?: number): ExecProcess {
  const { inChild, leavesChild, code } = declared;
  const children = leavesChild === undefined ? [...script.background] : [{ from: 0, until: leavesChild }];
  if ((takes ?? script.takes) >= timeout && timeout < Infinity) {
    // A declared time is spent in the command's opaque part, or failing that in its last step.
    const opaqueSteps = script.steps.filter(({ opaque }) => opaque);
    const slow = opaqueSteps.findLast(({ isLocal }) => !isLocal) ?? opaqueSteps.at(-1) ?? script.steps.at(-1);
    const step = takes === undefined ? stepAt(script, timeout) : slow;
    const from = takes === undefined ? (step?.from ?? 0) : 0;
    if (inChild ?? (step?.runsAs === "child" && step.holdsOutput))
      children.push({ from, until: takes ?? from + (step?.takes ?? 0) });
  }
  return { takes: takes ?? script.takes, exitCode: code ?? script.exitCode, children };
}

function filesAt(age: number, ...lists: (readonly FileChange[])[]): FileChange[] {
  return shifted(lists.flat(), -age);
}

/** A hook may wait for what its own files and signals bring about, so the main command is asked what that is. */
function afterItsOwnActs(reading: Reading, first: Script, { age, history }: Surroundings): Moment {
  const changes = [...history.changes, ...shifted(first.changes, age)];
  const signals = [...history.signals, ...first.sent.map((sent) => ({ ...sent, at: sent.at + age }))];
  const main = rehearse(reading, { changes, signals });
  // If the container ends with the app, the hook is killed before it can see the app gone.
  const outlivesApp = main.appExitsAt < main.takes;
  return {
    changes: filesAt(age, history.changes, main.changes),
    appExitsAt: outlivesApp ? main.appExitsAt - age : Infinity,
  };
}

export function guessHook({ guess }: Reading, hook: HookKind, takes: number): void {
  const time = takes === Infinity ? "1h" : formatDuration(takes);
  const when = takes > 0 ? `after ${time}, the time of the part that the simulator can read` : "at once";
  guess(
    "hook",
    () => [`Its ${hook} hook is assumed to succeed ${when}.`, `hooks: { ${hook}: { takes: "${time}" } }`],
    hook,
  );
}

function momentOf(reading: Reading, use: ProbeKind | HookKind, timeout: number, around: Surroundings): Moment {
  const { age, history, mainChanges, refuses } = around;
  const { files, neverMade } = reading.commands;
  // Whoever says when the probe fails knows of something else that makes its file.
  const madeElsewhere = reading.declaresFailures(use) ? (neverMade.get(use) ?? []) : [];
  const unknown = madeElsewhere.map((path): FileChange => ({ at: -Infinity, path, state: "unknown" }));
  const changes = files.followed.size > 0 ? filesAt(age, history.changes, mainChanges, unknown) : undefined;
  return { changes, refuses, timeout };
}

/** What the probe does, now that the app hangs. */
export function probeWhenHung(reading: Reading, probe: ProbeKind, timeout: number, around: Surroundings): WhenHung {
  return whenHung(reading, probe, momentOf(reading, probe, timeout, around));
}

/**
 * @param timeout When the runtime will kill it, which decides which children are left.
 * @param unanswered What it does for want of an answer from the app, if it gets none.
 */
export function execOf(
  reading: Reading,
  use: ProbeKind | HookKind,
  timeout: number,
  around: Surroundings,
  unanswered?: WhenHung,
): Exec {
  const { commands, declared: behavior } = reading;
  const declared: HookBehavior<number> = (isHook(use) ? behavior.hooks?.[use] : behavior.probes?.[use]) ?? {};
  const isDeclared = declared.takes !== undefined || declared.code !== undefined;
  if (reading.lacksProgram(use) || (!isDeclared && reading.lacksTools(use))) return MISSING;
  reading.noteDoubts(use);

  const image = reading.image();
  const declaresSignals = use === "preStop" && behavior.hooks?.preStop?.signals !== undefined;
  const appHangs = unanswered === "givesUp";
  const hookIsDeclared = isHook(use) && (isDeclared || declaresSignals);
  let moment: Moment = extend(momentOf(reading, use, timeout, around), { appHangs, hookIsDeclared });
  let script = commands.play(use, image, moment);
  const unnamed = script.sent.filter(({ signal }) => !/TERM|KILL/.test(signal) && !behavior.onSignal?.[signal]);
  const appIsUnknown = unnamed.some(({ meansStop }) => !meansStop);
  const acts = script.sent.length + script.changes.length > 0;
  if (isHook(use) && acts && (script.looksAtProcesses || script.reads.size > 0)) {
    moment = { ...moment, ...afterItsOwnActs(reading, script, around), appIsUnknown };
    script = commands.play(use, image, moment);
  }

  const usualTakes = appHangs ? undefined : declared.takes;
  const takes = unanswered === "hangs" ? Infinity : usualTakes;
  const process = processOf(script, declared, timeout, takes);
  // Tools differ in the code that they fail with, which changes nothing.
  const gist = (each: ExecProcess): ExecProcess => ({ ...each, exitCode: Math.sign(each.exitCode) });
  const under = (other: Image): ExecProcess =>
    gist(processOf(commands.play(use, other, moment), declared, timeout, takes));
  if (reading.restsOnShell(use, gist(process), under)) reading.guessShell();

  if (isHook(use) && !isDeclared && (script.opaque || unnamed.length > 0)) guessHook(reading, use, process.takes);

  // What an opaque program makes of a missing answer is unknown, and a probe is there to fail on one.
  const exitCode = appHangs && script.opaque ? process.exitCode || 1 : process.exitCode;
  const looksAround = script.looksAtProcesses || script.reads.size > 0;
  return {
    process: { ...process, exitCode, ...(script.output && { output: script.output }) },
    changes: cutOff(script.changes, timeout),
    signals: behavior.hooks?.preStop?.signals ? [] : script.sent,
    reads: script.reads,
    bypassesApp: looksAround && !script.asksApp && !script.opaque && commands.play("main", image).opaque,
  };
}

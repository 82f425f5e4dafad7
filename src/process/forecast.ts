// What a container's main command will do, given all that has been done to it. It is played anew from its start
// whenever a hook changes a file or a signal comes, so that nothing has to run while time passes.
import type { SignalBehavior } from "./behavior";
import type { Image } from "./command";
import type { FileChange } from "./files";
import { declaredFor, guessAtReaction, reactionOf, type Reaction } from "./reactions";
import type { Reading } from "./reading";
import { interpret } from "./shell/interpreter";
import type { Script, ShellFault, Step } from "./shell/script";
import type { SentSignal } from "./signals";

/** What has been done to a run from outside its main command. Times count from its start. */
export interface History {
  /** What the image held, and what hooks and probes have changed. */
  readonly changes: readonly FileChange[];
  readonly signals: readonly SentSignal[];
  /** Which signal the runtime sent, if it has. The others came from the preStop hook. */
  readonly stopSignal?: string;
}

export interface Forecast {
  /** What the main command does to files. */
  readonly changes: readonly FileChange[];
  /** How it ends because of its history; `undefined` if that changes nothing. */
  readonly ending?: {
    readonly at: number;
    readonly code: number;
    readonly endedBy: "itself" | "stopSignal";
    readonly because?: string;
  };
  /** What the app does, from when each signal reaches it. */
  readonly reactions: readonly (Reaction & { readonly at: number })[];
  readonly shellFault?: ShellFault;
}

/**
 * The opaque step that lasts: the one that the process becomes, else a `wait` that a trap guards, else the last.
 * One that is followed by a known time, as in `setup; sleep 600`, has ended, unless the process outlives all that.
 */
function appStepOf(survey: Script, age: number): number | undefined {
  const candidates = survey.steps.filter(({ ordinal }) => ordinal !== undefined);
  const last = candidates.at(-1);
  if (last?.runsAs === "itself") return last.ordinal;
  const guarded = candidates.find(({ runsAs, hasTrap }: Step) => runsAs === "wait" && hasTrap);
  if (guarded) return guarded.ordinal;
  if (survey.leavesAppBehind) return undefined;
  return last && (last.from + last.takes >= survey.takes || age >= survey.takes) ? last.ordinal : undefined;
}

/** Whether only a hook has sent the signal, and nothing says what it means to the app. It may be a call to reload. */
function isUnexplained(signal: string, { declared }: Reading, history: History): boolean {
  if (signal === "SIGTERM" || signal === history.stopSignal || declared.onSignal?.[signal]) return false;
  return history.signals.some((sent) => sent.signal === signal && !sent.meansStop);
}

function behaviorFor(signal: string, reading: Reading, history: History): SignalBehavior<number> | undefined {
  return isUnexplained(signal, reading, history) ? "ignore" : declaredFor(signal, reading.declared);
}

function playMain(reading: Reading, image: Image, history: History): Script {
  const { commands, declared } = reading;
  const { changes, signals } = history;
  const survey = commands.play("main", image, { changes });
  const appStep = appStepOf(survey, signals[0]?.at ?? 0);
  const appReaction = (signal: string): Reaction => reactionOf(behaviorFor(signal, reading, history), declared);
  return commands.play("main", image, { changes, signals, appStep, appReaction });
}

/** As if the app were the container's only process. */
function playApp(reading: Reading, history: History): Script {
  const { commands, declared } = reading;
  const appReaction = (signal: string): Reaction => reactionOf(behaviorFor(signal, reading, history), declared);
  const given = { files: commands.files, env: new Map(), directory: "/", ...reading.image() };
  return interpret(["app"], { role: "main", signals: history.signals, appStep: 0, appReaction, ...given });
}

function stopOf({ wasSignaled, takes, exitCode, heard }: Script): object {
  const ends = wasSignaled && takes < Infinity;
  return { heard, ending: ends && [takes, exitCode] };
}

function isSameStop(one: Script, other: Script): boolean {
  return JSON.stringify(stopOf(one)) === JSON.stringify(stopOf(other));
}

/** Says what the way of the signals through the main command rests on, and gives the playing that counts. */
function withGuesses(reading: Reading, history: History, script: Script): Script {
  const { commands, declared, guess } = reading;
  const isDeclared = history.signals.some(({ signal }) => declaredFor(signal, declared));
  const unread =
    "The signal is assumed to reach the app, though the simulator could not tell what the script does with it.";
  const reachesApp = script.heard.length > 0 && history.signals.some(({ to }) => to === "main");
  if (isDeclared && reachesApp && commands.mayHideShell) guess("signal", () => [unread, 'onSigterm: "ignore"']);
  if (!commands.mainIsReadable) return script;
  const app = playApp(reading, history);

  // With no app in the command, what is declared can only be about the command itself.
  if (isDeclared && !commands.play("main", reading.image()).opaque) {
    const message =
      "It is assumed to react to the signal as its behaviour says, though its script alone would react differently.";
    const endsAlike = script.wasSignaled ? script.takes === app.takes : app.takes === Infinity;
    if (commands.line("main").launches && !endsAlike) guess("signal", () => [message, 'onSigterm: "ignore"']);
    return app;
  }

  const restsOnShell = reading.restsOnShell("main", stopOf(script), (image) =>
    stopOf(playMain(reading, image, history)),
  );
  if (isDeclared && isSameStop(script, app)) {
    const { shell } = reading;
    const replaced = `Going by the image's name, \`sh\` is taken to be ${shell}, under which the signal reaches the app.`;
    if (script.signalWasGuessed) guess("signal", () => [unread, 'onSigterm: "ignore"']);
    else if (restsOnShell) guess("signal", () => [replaced, `shell: "${shell}"`]);
    return script;
  }
  if (restsOnShell) reading.guessShell();
  if (!isSameStop(script, app)) reading.guessBareArgs();
  return script;
}

/** A script that would have gone on for ever may end because of a file. */
function endingByFiles(reading: Reading, { takes, exitCode, reads }: Script): Forecast["ending"] {
  if (reading.declared.exit || takes === Infinity) return undefined;
  const undisturbed = reading.commands.play("main", reading.image());
  if (undisturbed.takes === takes || (undisturbed.opaque && undisturbed.takes < Infinity)) return undefined;
  return {
    at: takes,
    code: exitCode,
    endedBy: "itself",
    because: `its script noticed a change to ${[...reads].join(" or ")}`,
  };
}

/** What the main command would do, for a hook that wants to know before it acts. It makes no guess. */
export function rehearse(reading: Reading, history: History): Script {
  return playMain(reading, reading.image(), history);
}

export function forecast(reading: Reading, history: History): Forecast {
  const played = rehearse(reading, history);
  const { changes } = played;
  const byFiles = played.wasSignaled || played.reads.size === 0 ? undefined : endingByFiles(reading, played);
  if (history.signals.length === 0) return { changes, ending: byFiles, reactions: [] };

  const { heard, wasSignaled, takes, exitCode, appExitsAt, shellFault } = withGuesses(reading, history, played);
  const caught = heard.filter(({ signal }) => signal !== "SIGKILL" && !isUnexplained(signal, reading, history));
  for (const { signal } of caught) guessAtReaction(reading, signal);
  const reactions = caught.map(({ at, signal }) => {
    const reaction = reactionOf(declaredFor(signal, reading.declared), reading.declared);
    // The port closes with the app, even if its shell goes on.
    const closesWithApp = appExitsAt < takes ? appExitsAt - at : Infinity;
    const closesPortAfter = Math.min(reaction.closesPortAfter, closesWithApp);
    // A shell that does not wait for the app does not wait for its connections.
    const idleTimeout = appExitsAt > takes ? undefined : reaction.idleTimeout;
    return { at, ...reaction, closesPortAfter, idleTimeout };
  });
  const stops = wasSignaled && takes < (byFiles?.at ?? Infinity);
  const because = history.stopSignal ? undefined : `its preStop hook sent ${history.signals[0]?.signal}`;
  const ending = stops ? ({ at: takes, code: exitCode, endedBy: "stopSignal", because } as const) : byFiles;
  return { changes, ending, reactions, shellFault };
}

// What goes into one playing of a command line, and what comes out. Times count from the command's start.
import type { FileChange } from "../files";
import type { Output } from "../output";
import type { SentSignal } from "../signals";
import type { Shell } from "./launchers";
import type { Value } from "./words";

/** Which files the commands of a container tell the whole story of. */
export interface FileRules {
  readonly followed: ReadonlySet<string>;
  /** Those that the app may make again, for all that the commands show, after a script removes them at its start. */
  readonly appMayCreate: ReadonlySet<string>;
  /** Those that nothing removes, unless the app does. */
  readonly appMayRemove: ReadonlySet<string>;
  isReadOnly(path: string): boolean;
}

/** Everything that a command's course depends on, besides its words. */
export interface Circumstances {
  readonly role: "main" | "probe" | "postStart" | "preStop";
  /** The program that `sh` is. */
  readonly sh: Shell;
  /** Whether that is a guess. Then a script is trusted to suit its shell. */
  readonly shIsGuessed: boolean;
  readonly env: ReadonlyMap<string, Value>;
  readonly directory: string;
  /** Whether the container's first process is PID 1, and no other container's processes can be seen. */
  readonly hasOwnPids: boolean;
  readonly missingPrograms: readonly string[];
  readonly files: FileRules;
  /** What the image holds, and what other processes do to it. */
  readonly changes?: readonly FileChange[];
  /** Whether a connection to this port of the pod is refused. */
  readonly refuses?: (port: number) => boolean;
  /** For a probe: its steps must be exact at this time. */
  readonly timeout?: number;
  /** For a probe: a program that asks the app gets no answer. */
  readonly appHangs?: boolean;
  /** For a hook: a behaviour says what it does, so nothing is inferred from the names in it. */
  readonly hookIsDeclared?: boolean;
  /** For a hook: when the app exits, after the hook's own signals. */
  readonly appExitsAt?: number;
  /** For a hook: nothing says what its signals do to the app. */
  readonly appIsUnknown?: boolean;
  /** For the main command: the signals that it gets, in order. */
  readonly signals?: readonly SentSignal[];
  /** For the main command: the `ordinal` of the step that is the app, and so lasts. Other opaque steps take no time. */
  readonly appStep?: number;
  readonly appReaction?: (signal: string) => { readonly exitAfter: number; readonly code: number };
}

/** A stretch of a command's life that takes time, or might. */
export interface Step {
  readonly from: number;
  /** The known part, in milliseconds. */
  readonly takes: number;
  /** A program that the simulator knows nothing about. */
  readonly opaque: boolean;
  /** `itself`: the process that was started is the program. `wait`: the shell waits for background children. */
  readonly runsAs: "itself" | "child" | "wait";
  /** Whether it keeps the command's stdout or stderr open. */
  readonly holdsOutput: boolean;
  /** An opaque step that only looks at files, processes or text, and so never waits for the app. */
  readonly isLocal?: boolean;
  /** Counts the opaque steps that could be the app. */
  readonly ordinal?: number;
  /** Whether the shell has a trap on a signal meanwhile. */
  readonly hasTrap?: boolean;
}

/**
 * How a shell came between a signal and the app. `dropped`: it is PID 1, and has no trap that passes the signal on.
 * `deferred`: its trap waits for the app to end. `exited`: it ended, and took the app with it.
 * `didNotWait`: the same, after the app had got the signal.
 */
export type ShellFault = "dropped" | "deferred" | "exited" | "didNotWait";

/** What a command line does, as far as a small language tells. */
export interface Script {
  readonly steps: readonly Step[];
  /** Children started with `&` that hold the output. */
  readonly background: readonly { readonly from: number; readonly until: number }[];
  /** The known part of the whole; `Infinity` if it never ends. */
  readonly takes: number;
  readonly exitCode: number;
  /** The complaints of the programs that failed. */
  readonly output: string;
  /** For the main command: what it is known to write, to the log and to files. */
  readonly printed: Output;
  /** Whether a program that it knows may log something more. */
  readonly printsMore: boolean;
  /** Whether any of it was guessed. */
  readonly opaque: boolean;
  /** Whether it runs an opaque program that may ask the app something. */
  readonly asksApp: boolean;
  /** A known program failed, and no opaque one ran after it. */
  readonly endsInFailure: boolean;
  /** It starts its last opaque program with `&`, and does not wait for it. */
  readonly leavesAppBehind: boolean;
  readonly changes: readonly FileChange[];
  /** The followed files that it looks at. */
  readonly reads: ReadonlySet<string>;
  readonly looksAtProcesses: boolean;
  /** Whether another playing could differ, for the files or ports of that moment. */
  readonly dependsOnMoment: boolean;
  /** The signals that a hook sends. */
  readonly sent: readonly SentSignal[];
  /** The signals that reach the app. */
  readonly heard: readonly SentSignal[];
  readonly appExitsAt: number;
  /** Whether a signal changed its course. */
  readonly wasSignaled: boolean;
  /** Whether a signal was taken to reach the app, because what the shell does with it could not be read. */
  readonly signalWasGuessed: boolean;
  readonly shellFault: ShellFault | undefined;
}

/** The step under way at `age`. Opaque steps take no time, so there is none past the known part. */
export function stepAt({ steps }: Script, age: number): Step | undefined {
  return steps.find(({ from, takes }) => from <= age && age < from + takes);
}

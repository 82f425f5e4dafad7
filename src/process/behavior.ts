import type { Duration } from "../clock/duration";

/** Which containers a behaviour fits. Names are globs, and all that are given must fit. */
export interface BehaviorMatch {
  readonly pod?: string;
  readonly container?: string;
  readonly image?: string;
  readonly namespace?: string;
  readonly labels?: Readonly<Record<string, string>>;
  /** Any of the pod's controllers, by name (`web`) or with its kind (`deployment/web`). */
  readonly workload?: string;
}

/** A stretch of a process's life. Without `to`, it lasts for ever. */
export interface Window<Time = Duration> {
  readonly from?: Time;
  readonly to?: Time;
}

export interface HandlerBehavior<Time = Duration> {
  readonly takes?: Time;
  /** The time is spent in a child that holds the output open, as with `sh -c 'a && b'` under dash. */
  readonly inChild?: boolean;
  /** A background child holds the output open for this long. */
  readonly leavesChild?: Time;
}

export interface ProbeBehavior<Time = Duration> extends HandlerBehavior<Time> {
  readonly failing?: readonly Window<Time>[];
  readonly hanging?: readonly Window<Time>[];
  /** What an exec probe does after `sim.hang`. */
  readonly whenHung?: "hangs" | "fails" | "passes";
}

export interface HookBehavior<Time = Duration> extends HandlerBehavior<Time> {
  readonly code?: number;
}

export interface PreStopBehavior<Time = Duration> extends HookBehavior<Time> {
  /**
   * The hook itself tells the process to stop, as `nginx -s quit` does. With `true`, `onSigterm` starts with the hook.
   * Any other value is a reaction to the hook alone, which SIGTERM can then cut short.
   */
  readonly signals?: boolean | "drain" | SigtermBehavior<Time>;
  /** From the start of the hook, the readiness probe fails while requests are still served. */
  readonly failsReadiness?: boolean;
}

export interface SigtermBehavior<Time = Duration> {
  readonly exitAfter?: Time;
  readonly code?: number;
  /** The port closes, and every probe fails: at once, or this long after the signal. */
  readonly closesPort?: boolean | Time;
  /** The readiness probe fails while requests are still served: at once, or from this long after the signal. */
  readonly failsReadiness?: boolean | Time;
  /** The port stays open, and new requests are answered with errors: at once, or from this long after the signal. */
  readonly failsRequests?: boolean | Time;
  /**
   * Kept-alive connections that are in use as the port closes are still served, and it does not exit before they close.
   * It closes one that has been idle for this long or, with `true`, never. `closesPort` is then `true` by default.
   */
  readonly keepsConnections?: boolean | Time;
}

/** `drain`: the process closes its port, and exits 0 `requestTakes` later. */
export type SignalBehavior<Time = Duration> = "ignore" | "drain" | SigtermBehavior<Time>;

/** What fails while a need is down. `start`: the process does not begin its boot, or its run to an `exit`. */
export type NeededFor = "start" | "startup" | "readiness" | "liveness" | "requests";

/** It is up while enough of the endpoints that it routes to are listening. One that was not applied is down. */
export interface ServiceNeed {
  /** `db`, or `db.other` for one in another namespace. */
  readonly service: string;
  /** Default 1. */
  readonly atLeast?: number;
  /** Default `["requests"]`. */
  readonly for?: NeededFor | readonly NeededFor[];
}

/** A system outside the cluster, which is up except in an `outage`. */
export interface ExternalNeed {
  readonly external: string;
  /** Default `["requests"]`. */
  readonly for?: NeededFor | readonly NeededFor[];
}

/** A name alone is another container of the pod: requests to this one fail while that is down. */
export type Need = string | ServiceNeed | ExternalNeed;

/** A quantity such as `"256Mi"`, or points that are joined by straight lines and flat outside them. */
export type Usage<Time = Duration> = string | number | readonly { readonly at: Time; readonly uses: string | number }[];

/** A line of a container's log. A text alone follows the entry before it at once, or the start of the process. */
export type LogEntry<Time = Duration> = string | { readonly at: Time; readonly line: string };

/** What one run of a container's process does. Times count from the start of the process. */
export interface RunBehavior<Time = Duration> {
  /** Until then the port is closed and every probe fails, exec probes too. */
  readonly listensAfter?: Time;
  /** The ports that it listens on. A probe, hook or request to another is refused. Without it, every port answers. */
  readonly ports?: readonly number[];
  readonly exit?: "never" | { readonly after?: Time; readonly code?: number; readonly oom?: boolean };
  /** What the app does once SIGTERM reaches it. `drain`: it closes its port, and exits 0 `requestTakes` later. */
  readonly onSigterm?: "ignore" | "drain" | SigtermBehavior<Time>;
  /** Reactions by the signal's name, as in `{ SIGQUIT: "drain" }`. */
  readonly onSignal?: Readonly<Record<string, SignalBehavior<Time>>>;
  /** The image's `STOPSIGNAL`, such as `"SIGQUIT"`. */
  readonly stopSignal?: string;
  /** The image's own command line. It is used where the manifest has no `command`, and `args` follow it. */
  readonly entrypoint?: readonly string[];
  /** The image's user: `"root"`, a number or a name. */
  readonly imageUser?: string | number;
  /** Programs that the image lacks, such as `["curl"]`. */
  readonly missingPrograms?: readonly string[];
  readonly probes?: { readonly [Kind in "startup" | "liveness" | "readiness"]?: ProbeBehavior<Time> };
  readonly hooks?: { readonly postStart?: HookBehavior<Time>; readonly preStop?: PreStopBehavior<Time> };
  readonly imagePull?: { readonly takes?: Time; readonly fails?: boolean };
  /** What `sh` is in the image, in place of the guess from the image's name. */
  readonly shell?: "dash" | "bash" | "busybox" | "none";
  /** SIGKILL takes this long to work, as for a process stuck in disk I/O. */
  readonly unkillableFor?: Time;
  /** How long the process takes over its longest request. */
  readonly requestTakes?: Time;
  /** Its working set. The OOM killer ends it at its limit. */
  readonly memory?: Usage<Time>;
  /** What it has written to the container's writable layer. */
  readonly disk?: Usage<Time>;
  /** What it prints, in place of what its command does. Lines that are due after its end are not printed. */
  readonly logs?: readonly LogEntry<Time>[];
  /** What it leaves in its `terminationMessagePath`, however it ends. */
  readonly terminationMessage?: string;
  /** Other containers of the pod, Services and external systems. */
  readonly needs?: Need | readonly Need[];
}

/** Every behaviour that fits a container is merged deeply over those declared before it. */
export interface Behavior<Time = Duration> extends RunBehavior<Time> {
  readonly match?: BehaviorMatch;
  /** Overrides for the container's first, second… run. */
  readonly runs?: readonly RunBehavior<Time>[];
}

/** The run that a behaviour function is asked about. */
export interface RunInfo {
  readonly namespace: string;
  readonly pod: string;
  readonly container: string;
  readonly image: string;
  readonly labels: Readonly<Record<string, string>>;
  /** 0 for the container's first run. */
  readonly run: number;
}

/** Called once for each run. It returns data, so that the simulator knows ahead what the process will do. */
export type BehaviorFunction = (run: RunInfo) => Behavior | undefined;

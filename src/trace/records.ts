import type { KubeObject } from "../objects/types";
import type { Assumption } from "./assumptions";

export type ProbeKind = "startup" | "liveness" | "readiness";
export type HookKind = "postStart" | "preStop";

export interface AboutPod {
  readonly namespace: string;
  readonly pod: string;
  readonly uid: string;
}

export interface AboutContainer extends AboutPod {
  readonly container: string;
}

interface AboutNode {
  readonly node: string;
}

/** Why the kubelet stops a container. */
export type KillReason =
  | "PodStopping"
  | "LivenessProbe"
  | "StartupProbe"
  | "PostStartHook"
  | "DefinitionChanged"
  | "Resize"
  | "RestartAllContainers";

/** Why the kubelet stops a pod. `Finished`: its containers have ended for good. */
export type StopReason = "Deleted" | "Finished" | "DeadlineExceeded" | "NodeShutdown" | "Evicted" | "Preempting";

/** What ended a process. `stopSignal`: it reacted in time. `SIGKILL`: it did not. */
export type EndedBy = "itself" | "stopSignal" | "SIGKILL" | "oom" | "crash" | "powerLoss";

/** Why something that a process needs is down. */
export type DownReason = "Outage" | "NoService" | "NoEndpoint" | "TooFewListening";

export interface AboutDependency {
  /** `service/db` or `external/db`. */
  readonly subject: string;
  readonly namespace?: string;
  /** How many of a Service's endpoints are needed. */
  readonly atLeast?: number;
}

/** The fields of each type of record. Times are virtual milliseconds. */
export interface TraceFields {
  "object.added": { readonly object: KubeObject };
  "object.modified": { readonly object: KubeObject };
  "object.deleted": { readonly object: KubeObject };

  /** A step that the user took, as in `delete pod/web`. Most chains of causes begin with one. */
  "request.made": { readonly verb: string; readonly target: string; readonly namespace?: string };
  /** A scenario's step was refused. */
  "request.refused": { readonly code: number; readonly message: string };
  /** What a controller did or waits for, where no Event says so. `subject` is `kind/name`. */
  "controller.decided": { readonly subject: string; readonly namespace?: string; readonly message: string };

  "pod.stopping": AboutPod & {
    readonly reason: StopReason;
    readonly gracePeriodSeconds: number;
    /** For an eviction or a preemption: why, as a clause. */
    readonly because?: string;
  };

  /** It is recorded again when the reason changes. */
  "dependency.down": AboutDependency & { readonly reason: DownReason };
  "dependency.up": AboutDependency;

  /** `listensAt` is put off if `container.blocked` follows. */
  "container.started": AboutContainer & AboutNode & { readonly restartCount: number; readonly listensAt: number };
  /** In place of a start and an exit: the runtime could not start the process. `because` is a clause. */
  "container.startFailed": AboutContainer & { readonly restartCount: number; readonly because: string };
  /** Its process waits for what it needs to start. `dependency` is the `id` of the `dependency.down` record. */
  "container.blocked": AboutContainer & { readonly needs: string; readonly dependency: number };
  "container.unblocked": AboutContainer & { readonly listensAt: number };
  "container.hung": AboutContainer;
  /** The kubelet begins to stop a container: the preStop hook, the stop signal, SIGKILL. */
  "container.killing": AboutContainer & { readonly reason: KillReason; readonly gracePeriodSeconds: number };
  /** `killAt` is when SIGKILL follows if the process still runs. */
  "container.signaled": AboutContainer & {
    readonly signal: string;
    readonly ignored: boolean;
    readonly killAt: number;
    /** The hook's own command sent it, and the stop signal is still to come. `killAt` is the end of the grace period. */
    readonly from?: "preStop";
    /**
     * How a shell came between the signal and the app. `dropped`: it is PID 1, and did not pass the signal on.
     * `deferred`: its trap waits for the app to end. `exited`: it ended without passing the signal on.
     * `didNotWait`: the app got the signal, but the container ends before the app does.
     */
    readonly shell?: "dropped" | "deferred" | "exited" | "didNotWait";
  };
  "container.exited": AboutContainer & {
    readonly exitCode: number;
    readonly reason: string;
    readonly endedBy: EndedBy;
    /** Why, as a clause, where its commands or its memory show that. */
    readonly because?: string;
  };
  /** Its exit matched a `RestartAllContainers` rule, and the kubelet begins to remove every container of the pod. */
  "container.restartsAll": AboutContainer & { readonly exitCode: number };
  /** The kubelet refused a restart. It tries again at its first sync from `until` on. */
  "container.backOff": AboutContainer & { readonly delay: number; readonly until: number };

  /** `reached` is false for a try that never got to the container. */
  "probe.started": AboutContainer & { readonly probe: ProbeKind; readonly reached: boolean };
  "probe.finished": AboutContainer & {
    readonly probe: ProbeKind;
    /** An `error` is tried again and then discarded: it counts towards no threshold. */
    readonly result: "success" | "failure" | "error";
    readonly output: string;
    readonly took: number;
    readonly timeout: number;
    /** What kept an exec probe past its timeout, or past its own exit. */
    readonly delayedBy?: "child" | "kubeletDeadline";
    /** Why it did not pass, as a clause, where the simulator knows more than `output` says. */
    readonly because?: string;
    /** The `id` of the `dependency.down` record, if it failed for want of something that it needs. */
    readonly dependency?: number;
  };
  /** A threshold was reached, by `count` results in a row. */
  "probe.changed": AboutContainer & {
    readonly probe: ProbeKind;
    readonly result: "success" | "failure";
    readonly count: number;
  };

  "hook.started": AboutContainer & { readonly hook: HookKind };
  /** The `sleep` action, which runs in the kubelet. */
  "hook.sleeping": AboutContainer & { readonly hook: HookKind; readonly seconds: number };
  "hook.finished": AboutContainer & { readonly hook: HookKind; readonly took: number; readonly error?: string };
  /** The grace period ran out first. The hook goes on, but the kubelet no longer waits for it. */
  "hook.abandoned": AboutContainer & { readonly hook: HookKind; readonly took: number };

  "node.shuttingDown": AboutNode;
  "node.poweredOff": AboutNode;
  "node.booted": AboutNode;
  "node.partitioned": AboutNode;
  "node.healed": AboutNode;
  "node.kubeletRestarted": AboutNode;

  "assumption.made": { readonly assumption: Assumption };
  /** Stands first in a trace that has passed its limit, in place of the oldest records. */
  "trace.truncated": { readonly dropped: number };
}

export type TraceType = keyof TraceFields;

interface Stamp {
  /** Virtual milliseconds since the start. */
  readonly at: number;
  /** Rises through the trace. Passing probes have none, so that watching them changes nothing. */
  readonly id?: number;
  /** The `id` of the record that led to this one. */
  readonly cause?: number;
}

export type Unstamped<Type extends TraceType = TraceType> = {
  [T in Type]: { readonly type: T } & TraceFields[T];
}[Type];

export type TraceRecord<Type extends TraceType = TraceType> = {
  [T in Type]: Stamp & { readonly type: T } & TraceFields[T];
}[Type];

const TYPES: Readonly<Record<TraceType, true>> = {
  "object.added": true,
  "object.modified": true,
  "object.deleted": true,
  "request.made": true,
  "request.refused": true,
  "controller.decided": true,
  "pod.stopping": true,
  "dependency.down": true,
  "dependency.up": true,
  "container.started": true,
  "container.startFailed": true,
  "container.blocked": true,
  "container.unblocked": true,
  "container.hung": true,
  "container.killing": true,
  "container.signaled": true,
  "container.exited": true,
  "container.restartsAll": true,
  "container.backOff": true,
  "probe.started": true,
  "probe.finished": true,
  "probe.changed": true,
  "hook.started": true,
  "hook.sleeping": true,
  "hook.finished": true,
  "hook.abandoned": true,
  "node.shuttingDown": true,
  "node.poweredOff": true,
  "node.booted": true,
  "node.partitioned": true,
  "node.healed": true,
  "node.kubeletRestarted": true,
  "assumption.made": true,
  "trace.truncated": true,
};

export const TRACE_TYPES = Object.keys(TYPES) as readonly TraceType[];

import { formatDuration, SECOND } from "../clock/duration";
import { referenceTo } from "../kubectl/references";
import { findCondition } from "../objects/conditions";
import { isReady, isTerminating } from "../objects/pod";
import type { Event, KubeObject, Node, Pod } from "../objects/types";
import type { AboutPod, KillReason, StopReason, TraceRecord, TraceType } from "../trace/records";
import { counted } from "./words";

export type ObjectRecord = TraceRecord<"object.added" | "object.modified" | "object.deleted">;

const STEPS: Readonly<Record<string, string>> = {
  apply: "applied",
  create: "created",
  replace: "replaced",
  scale: "scaled",
  delete: "delete requested",
  evict: "eviction requested",
  patch: "patched",
  rolloutRestart: "rollout restart requested",
  drain: "drain requested",
  hang: "made to hang",
  crash: "made to crash",
  outage: "outage begins",
};

const POD_STOPS: Readonly<Record<StopReason, string>> = {
  Deleted: "it was deleted",
  Finished: "its work has ended",
  DeadlineExceeded: "its active deadline has passed",
  NodeShutdown: "the node is shutting down",
  Evicted: "it is evicted",
  Preempting: "a critical pod needs its room",
};

const KILLS: Readonly<Record<KillReason, string>> = {
  PodStopping: "stopping",
  LivenessProbe: "stopping for its failed liveness probe",
  StartupProbe: "stopping for its failed startup probe",
  PostStartHook: "stopping for its failed postStart hook",
  DefinitionChanged: "stopping for its changed definition",
  Resize: "stopping to be resized",
  RestartAllContainers: "stopping, as all containers restart",
};

/** How a shell came between the stop signal and the app. */
export const SHELL_FAULTS: Readonly<Record<NonNullable<TraceRecord<"container.signaled">["shell"]>, string>> = {
  dropped: "the shell that is PID 1 did not pass the signal on to the app",
  deferred: "its shell runs a trap only once the app has ended, and did not pass the signal on",
  exited: "its shell ended without passing the signal on, and the app was killed with the container",
  didNotWait: "the app got the signal, but its first process did not wait for the app, which was killed with it",
};

/** Why a dependency is down, as what follows "it" or "which". */
export function describeDown({ reason, atLeast = 1 }: TraceRecord<"dependency.down">, isPast = false): string {
  const [is, has, does] = isPast ? ["was", "had", "did"] : ["is", "has", "does"];
  if (reason === "Outage") return `${is} in an outage`;
  if (reason === "NoService") return `${does} not exist`;
  if (reason === "NoEndpoint") return `${has} no endpoint`;
  return `${has} ${atLeast > 1 ? `fewer than ${atLeast} endpoints that answer` : "no endpoint that answers"}`;
}

const grace = (seconds: number): string => `${formatDuration(seconds * SECOND)} of grace`;

function describeSignal({ signal, ignored, killAt, shell, from }: TraceRecord<"container.signaled">): string {
  if (from) return `is sent ${signal} by its ${from} hook${shell ? `: ${SHELL_FAULTS[shell]}` : ""}`;
  const what = ignored ? `ignores ${signal} (SIGKILL is due at ${formatDuration(killAt)})` : `gets ${signal}`;
  return shell ? `${what}: ${SHELL_FAULTS[shell]}` : what;
}

function describeExit({ exitCode, endedBy, because }: TraceRecord<"container.exited">): string {
  const why = because ? `, as ${because}` : "";
  if (endedBy === "oom") return `OOMKilled, exit code ${exitCode}${why}`;
  if (endedBy === "SIGKILL") return `killed by SIGKILL, exit code ${exitCode}${why}`;
  if (because) return `exits ${exitCode}${why}`;
  if (endedBy === "powerLoss") return "lost with the node's power";
  return endedBy === "crash" ? `crashes, exit code ${exitCode}` : `exits ${exitCode}`;
}

/** A probe's output without its address, which is the pod's own and is most of the message. Old kubelets quote no URL. */
export function gistOf(output: string): string {
  return output.replace(/^(Get ("[^"]*"|\S+): )?(dial tcp \S+ (connect: )?)?/, "").trim();
}

/** Why a probe did not pass. A runtime's long error adds nothing to a cause that is known. */
export function whyNotPassed({ result, output, because }: TraceRecord<"probe.finished">): string {
  const gist = gistOf(output).replaceAll("\n", "; ");
  if (!because) return gist;
  return gist && result === "failure" ? `${gist}, as ${because}` : because;
}

function describeProbe(record: TraceRecord<"probe.finished">): string {
  const { probe, result, took, timeout, delayedBy } = record;
  const verb = { success: "passes", failure: "fails", error: "errors" }[result];
  const late = delayedBy || took > timeout;
  const time = late ? ` after ${formatDuration(took)} (timeout ${formatDuration(timeout)})` : "";
  const gist = whyNotPassed(record);
  return `${probe} probe ${verb}${time}${gist && `: ${gist}`}`;
}

function describeObject({ type, object }: ObjectRecord): string | undefined {
  if (object.kind === "Event") {
    const { reason, message } = object as Event;
    return `${reason}: ${message.trimEnd()}`;
  }
  if (type !== "object.modified") return type === "object.added" ? "created" : "gone from the API";
  const terminating = isTerminating(object) ? ", terminating" : "";
  if (object.kind === "Pod") {
    const pod = object as Pod;
    return `is ${pod.status.phase}, ${isReady(pod) ? "Ready" : "not Ready"}${terminating}`;
  }
  if (object.kind !== "Node") return `updated${terminating}`;
  const taints = (object as Node).spec.taints?.map(({ key, effect }) => `, tainted ${key}:${effect}`) ?? [];
  return `is Ready=${findCondition((object as Node).status, "Ready")?.status ?? "Unknown"}${taints.join("")}`;
}

const PHRASES: { readonly [Type in TraceType]: (record: TraceRecord<Type>) => string | undefined } = {
  "object.added": describeObject,
  "object.modified": describeObject,
  "object.deleted": describeObject,
  "request.made": ({ verb }) => STEPS[verb] ?? `${verb} requested`,
  "request.refused": ({ code, message }) => `refuses with ${code}: ${message}`,
  "controller.decided": ({ message }) => message,
  "pod.stopping": ({ reason, because }) => `the kubelet stops it, as ${because ?? POD_STOPS[reason]}`,
  "dependency.down": (record) => `is down for the containers that need it: it ${describeDown(record)}`,
  "dependency.up": () => "is up",
  "container.started": ({ restartCount }) => (restartCount > 0 ? `starts again (restart ${restartCount})` : "starts"),
  "container.startFailed": ({ because }) => `cannot be started, as ${because}`,
  "container.blocked": ({ needs }) => `waits for ${needs}`,
  "container.unblocked": () => "has its dependencies, and continues",
  "container.hung": () => "hangs",
  "container.killing": ({ reason, gracePeriodSeconds }) => `${KILLS[reason]}, with ${grace(gracePeriodSeconds)}`,
  "container.signaled": describeSignal,
  "container.exited": describeExit,
  "container.restartsAll": ({ exitCode }) => `its rule for exit code ${exitCode} restarts all containers`,
  "container.backOff": ({ delay, until }) => `backs off for ${formatDuration(delay)}, until ${formatDuration(until)}`,
  "probe.started": () => undefined,
  "probe.finished": describeProbe,
  "probe.changed": ({ probe, result, count }) =>
    `${probe} probe has ${result === "success" ? "passed" : "failed"}${count > 1 ? ` ${count} times in a row` : ""}`,
  "hook.started": ({ hook }) => `${hook} hook starts`,
  "hook.sleeping": ({ hook, seconds }) => `${hook} hook sleeps ${formatDuration(seconds * SECOND)}`,
  "hook.finished": ({ hook, took, error }) =>
    `${hook} hook ${error ? "fails" : "ends"} after ${formatDuration(took)}${error ? `: ${error}` : ""}`,
  "hook.abandoned": ({ hook, took }) => `${hook} hook has used up the grace period of ${formatDuration(took)}`,
  "node.shuttingDown": () => "begins to shut down",
  "node.poweredOff": () => "powers off",
  "node.booted": () => "boots",
  "node.partitioned": () => "is cut off from the API",
  "node.healed": () => "reaches the API again",
  "node.kubeletRestarted": () => "its kubelet restarts",
  "assumption.made": () => undefined,
  "trace.truncated": ({ dropped }) => `truncated: its oldest ${counted(dropped, "record")} are gone`,
};

/** What happened, without the subject or the time, and not yet made printable. */
export function phraseOf<Type extends TraceType>(record: TraceRecord<Type>): string | undefined {
  return PHRASES[record.type as Type](record);
}

export interface Who {
  /** As `kubectl logs --prefix` writes it: `pod/web`, or `pod/web/app` for a container. */
  readonly ref: string;
  readonly namespace?: string | undefined;
}

export function whoIs(object: KubeObject): Who {
  if (object.kind !== "Event") return { ref: referenceTo(object), namespace: object.metadata.namespace };
  const { kind = "", name, namespace, fieldPath } = (object as Event).involvedObject;
  const container = /\{(.*)\}$/.exec(fieldPath ?? "")?.[1];
  return { ref: `${kind.toLowerCase()}/${name}${container ? `/${container}` : ""}`, namespace };
}

export function isAboutPod(record: TraceRecord): record is TraceRecord & AboutPod {
  return "pod" in record && "uid" in record;
}

export function whoOf(record: TraceRecord): Who {
  if ("object" in record) return whoIs(record.object);
  if ("container" in record) return { ref: `pod/${record.pod}/${record.container}`, namespace: record.namespace };
  if (isAboutPod(record)) return { ref: `pod/${record.pod}`, namespace: record.namespace };
  if ("node" in record) return { ref: `node/${record.node}` };
  if ("subject" in record) return { ref: record.subject, namespace: record.namespace };
  if ("target" in record) return { ref: record.target, namespace: record.namespace };
  return { ref: record.type === "request.refused" ? "apiserver" : "trace" };
}

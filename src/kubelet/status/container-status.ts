import type { ContainerRun } from "../../host/container-run";
import type { ContainerRecord, EndedRun, RuntimeStatus } from "../../host/sandbox";
import { isReady, isTerminating, roleOf } from "../../objects/pod";
import { snapshot } from "../../objects/snapshot";
import { formatTime } from "../../objects/time";
import type { Timestamps } from "../../objects/timestamps";
import type { Condition, Container, ContainerState, ContainerStatus, Pod, PodStatus } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import type { ProbeResults } from "../prober/results";
import { shouldRestart } from "../restart-policy";
import type { StartHistory } from "../start-history";
import { RESTARTING_ALL_CONTAINERS } from "./phase";
import type { SharedConditions } from "./shared-conditions";
import { terminationMessage } from "./termination-message";

/** All that a pod's status depends on. */
export interface StatusFacts {
  readonly pod: Pod;
  readonly runtime: RuntimeStatus;
  /** The status that this kubelet last generated. */
  readonly cached: PodStatus | undefined;
  readonly starts: Pick<StartHistory, "of">;
  readonly probes: ProbeResults;
  readonly rules: Rules;
  readonly resizeConditions?: readonly Condition[];
  readonly hostIP: string;
  readonly hostIPs: PodStatus["hostIPs"];
  readonly timestamps: Timestamps;
  readonly conditions: SharedConditions;
  /** The pod has been killed for good, so its exit codes alone decide its phase. */
  readonly isTerminal: boolean;
  readonly isPastDeadline: boolean;
}

export interface Readiness {
  readonly started: boolean;
  readonly ready: boolean;
  /** A sync that finds this runs the readiness probe at once. */
  readonly wantsProbe?: boolean;
}

const NO_STATE: ContainerState = Object.freeze({});
const POD_INITIALIZING: ContainerState = snapshot({ waiting: { reason: "PodInitializing" } });
const CONTAINER_CREATING: ContainerState = snapshot({ waiting: { reason: "ContainerCreating" } });
const REMOVED = {
  reason: RESTARTING_ALL_CONTAINERS,
  message: "The container is removed because RestartAllContainers in place",
} as const;

function running(
  { timestamps }: StatusFacts,
  run: ContainerRun,
  previous: ContainerStatus | undefined,
): ContainerState {
  const startedAt = timestamps.at(run.startedAt);
  return previous?.state.running?.startedAt === startedAt ? previous.state : { running: { startedAt } };
}

function terminated({ pod, timestamps }: StatusFacts, container: Container, run: EndedRun): ContainerState {
  const { id, startedAt, exit } = run;
  const message = exit.startError ?? terminationMessage(pod.spec, container, run);
  const times = { startedAt: timestamps.at(startedAt), finishedAt: timestamps.at(exit.at) };
  const neverStarted = exit.startError && { startedAt: formatTime(0) };
  return {
    terminated: { exitCode: exit.code, reason: exit.reason, message, ...times, ...neverStarted, containerID: id },
  };
}

/** A sidecar always restarts, but shows its exit and no back-off after exit 0 or under `Never` (kubelet_pods.go). */
function showsAsRestarting({ pod: { spec }, rules }: StatusFacts, container: Container, exitCode: number): boolean {
  if (exitCode === 0 && roleOf(spec, container.name) !== "regular") return false;
  return shouldRestart(
    spec,
    rules.containerRestartRules ? container : { ...container, restartPolicy: undefined },
    exitCode,
  );
}

/**
 * Whether a running container has started and is ready. With no worker for a probe the answer is yes,
 * and so everything reads as ready in a restarted kubelet's first status. From 1.35, a container from well before
 * the restart is as ready as its whole pod was, until its probe has a result (prober_manager.go).
 */
export function readinessOf(
  { pod, probes, rules }: StatusFacts,
  run: ContainerRun,
  previous: ContainerStatus | undefined,
): Readiness {
  const { name, readinessProbe } = run.spec.container;
  const startup = probes.resultFor(run, "startup");
  const readiness = probes.resultFor(run, "readiness");
  const remembers = !rules.kubeletRestartResetsReadiness && previous?.containerID === run.spec.id;

  const inherits = previous?.started && (remembers || rules.replacementInheritsStarted);
  const started = startup ? startup === "success" : inherits || !probes.hasWorker(name, "startup");
  if (!started && rules.readyWaitsForStartup) return { started, ready: false };
  if (readiness === "success") return { started, ready: true };

  const isProbed = probes.hasWorker(name, "readiness");
  const wantsProbe = isProbed && (readiness ? rules.syncTriggersFailingReadiness : rules.syncTriggersFirstReadiness);
  const takesPodsWord = readinessProbe && !readiness && probes.keepsStatusOf(run);
  return { started, ready: takesPodsWord ? isReady(pod) : !isProbed, wantsProbe };
}

/** The state of a container whose real exit the kubelet does not have. */
export function presumedKilled(reason: string, message: string): ContainerState {
  return { terminated: { exitCode: 137, reason, message, startedAt: null, finishedAt: null } };
}

/** Whatever a container's exit code was, it shows as killed once a restart of all containers has removed it. */
export function asRemoved(status: ContainerStatus): ContainerStatus {
  return {
    ...status,
    state: { waiting: REMOVED },
    lastState: presumedKilled(REMOVED.reason, REMOVED.message),
    restartCount: status.restartCount + 1,
  };
}

/** A container that was running and cannot be found counts as killed, and as restarted (kubelet_pods.go). */
export function asLost(pod: Pod, status: ContainerStatus): ContainerStatus {
  const message = "The container could not be located when the pod was deleted.  The container used to be Running";
  return {
    ...status,
    lastState: presumedKilled("ContainerStatusUnknown", message),
    restartCount: status.restartCount + (isTerminating(pod) ? 0 : 1),
  };
}

function lastStateOf(
  facts: StatusFacts,
  container: Container,
  record: ContainerRecord | undefined,
  previous: ContainerStatus | undefined,
): ContainerState {
  if (!record) return previous?.lastState ?? NO_STATE;
  const isSameRun = previous?.containerID === record.run.spec.id;
  // Once it has seen a run end, the kubelet removes the dead one before it (pod_container_deletor.go).
  const wasSeenEnded = record.exit && isSameRun && !previous.state.running;
  if (record.previous && !wasSeenEnded) return terminated(facts, container, record.previous);

  const { restartAllContainers, lastStateOutlivesContainer } = facts.rules;
  if (!previous || !restartAllContainers || !lastStateOutlivesContainer) return NO_STATE;
  return previous.state.terminated && !isSameRun ? previous.state : previous.lastState;
}

function mountsOf({ volumeMounts }: Container): ContainerStatus["volumeMounts"] {
  return volumeMounts?.map(({ name, mountPath, readOnly, recursiveReadOnly = "Disabled" }) => {
    if (!readOnly) return { name, mountPath };
    return { name, mountPath, readOnly, recursiveReadOnly: recursiveReadOnly === "Disabled" ? "Disabled" : "Enabled" };
  });
}

/** One container's status, from the runtime's record of it, the last try to start it, and its probes. */
export function containerStatus(
  facts: StatusFacts,
  container: Container,
  record: ContainerRecord | undefined,
  previous: ContainerStatus | undefined,
  probed: Readiness | undefined,
): ContainerStatus {
  const { pod, rules, starts } = facts;
  const { name } = container;
  if (!record && previous?.state.terminated) return previous;
  const { run, exit } = record ?? {};
  const isPlainInit = roleOf(pod.spec, name) === "init";

  let state = pod.spec.initContainers?.length ? POD_INITIALIZING : CONTAINER_CREATING;
  let lastState = lastStateOf(facts, container, record, previous);
  if (run && exit)
    state = terminated(facts, container, { id: run.spec.id, startedAt: run.startedAt, exit, log: run.log });
  else if (run) state = running(facts, run, previous);

  const { failure } = starts.of(name);
  const isDue = !run || (exit && showsAsRestarting(facts, container, exit.code));
  if (failure && isDue && !isTerminating(pod)) {
    if (exit) lastState = state;
    state = { waiting: failure };
  }

  const showsResources = record && rules.inPlaceResize;
  return {
    name,
    state,
    lastState,
    ready: isPlainInit ? exit?.code === 0 : (probed?.ready ?? false),
    restartCount: run?.spec.restartCount ?? previous?.restartCount ?? 0,
    image: (run?.spec.container ?? container).image,
    imageID: run?.spec.imageId ?? "",
    containerID: run?.spec.id,
    started: isPlainInit && !rules.initContainersReportStarted ? undefined : (probed?.started ?? false),
    allocatedResources: showsResources ? container.resources.requests : undefined,
    resources: showsResources ? (exit ? container : record).resources : undefined,
    volumeMounts: rules.statusHasVolumeMounts ? mountsOf(container) : undefined,
  };
}

import { SECOND } from "../../clock/duration";
import { findRecord, type RuntimeStatus } from "../../host/sandbox";
import { findCondition, transitionTime } from "../../objects/conditions";
import { findContainerStatus, isTerminalPhase } from "../../objects/pod";
import { snapshot } from "../../objects/snapshot";
import { formatTime } from "../../objects/time";
import type { Condition, Container, ContainerStatus, Pod, PodPhase, PodStatus } from "../../objects/types";
import type { ManagedPod } from "../managed-pod";
import { containersReady, FALSE, initialized, ready, TRUE, type Verdict } from "./conditions";
import { containerStatus } from "./container-status";
import { phaseOf, type StatusOf } from "./phase";

const DEADLINE_EXCEEDED = {
  phase: "Failed",
  reason: "DeadlineExceeded",
  message: "Pod was active on the node longer than the specified deadline",
} as const;

export function activeDeadlineOf({ pod, startTime }: ManagedPod): number {
  return startTime + (pod.spec.activeDeadlineSeconds ?? Infinity) * SECOND;
}

/** @param isTerminal The pod has been killed for good, so its exit codes alone decide its phase. */
export function generateStatus(
  managed: ManagedPod,
  pod: Pod,
  runtime: RuntimeStatus = managed.runtimeStatus,
  isTerminal = false,
): PodStatus {
  const { clock, host, rules } = managed.kubelet;
  const { spec } = pod;
  const previous = managed.status.current ?? pod.status;
  managed.reportedRuntime = runtime;
  const describe = (container: Container): ContainerStatus =>
    containerStatus(
      managed,
      pod,
      container,
      findRecord(runtime, container.name),
      findContainerStatus(previous, container.name),
    );
  const containers = {
    phase: previous.phase,
    initContainerStatuses: spec.initContainers?.map(describe),
    containerStatuses: spec.containers.map(describe).sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
  const statusOf: StatusOf = ({ name }) => findContainerStatus(containers, name);

  const hasInitialized = spec.containers.some(({ name }) => findRecord(runtime, name)?.attempt === runtime.attempt);
  let outcome = settlePhase(phaseOf({ spec, statusOf, hasInitialized, isTerminal }), previous, pod.status);
  if (clock.now >= activeDeadlineOf(managed) && pod.status.phase !== "Succeeded") {
    managed.recordEvent("Normal", DEADLINE_EXCEEDED.reason, DEADLINE_EXCEEDED.message);
    outcome = DEADLINE_EXCEEDED;
  }

  const condition = conditionMaker(managed, pod, previous);
  const allReady = containersReady(spec, statusOf, outcome.phase);
  const conditions = [
    rules.readyToStartContainersCondition && condition("PodReadyToStartContainers", runtime.ready ? TRUE : FALSE),
    condition("Initialized", initialized(spec, statusOf, outcome.phase)),
    condition("Ready", ready(pod, allReady)),
    condition("ContainersReady", allReady),
    condition("PodScheduled", TRUE),
    managed.status.current && findCondition(previous, "DisruptionTarget"),
  ].filter((each) => !!each);

  const podIP = runtime.ip ?? (spec.hostNetwork ? host.ip : undefined);
  return {
    observedGeneration: rules.statusHasObservedGeneration ? pod.metadata.generation : undefined,
    phase: outcome.phase,
    reason: outcome.reason,
    message: outcome.message,
    conditions,
    hostIP: host.ip,
    podIP,
    podIPs: podIP === undefined ? undefined : [{ ip: podIP }],
    startTime: previous.startTime ?? formatTime(clock.wallTime),
    initContainerStatuses: containers.initContainerStatuses,
    containerStatuses: containers.containerStatuses,
    qosClass: pod.status.qosClass,
  };
}

/** A terminal phase never reverts, and a reason lasts as long as the phase that it came with. */
function settlePhase(
  derived: PodPhase,
  previous: PodStatus,
  api: PodStatus,
): Pick<PodStatus, "phase" | "reason" | "message"> {
  const keepsPrevious = isTerminalPhase(previous.phase) && !isTerminalPhase(derived);
  const phase = isTerminalPhase(api.phase) ? api.phase : keepsPrevious ? previous.phase : derived;
  return phase === previous.phase ? previous : { phase };
}

/** Pods that change in the same second have equal conditions, and so share one frozen copy. */
const LAST_MADE: Record<Condition["status"], Map<string, Condition>> = {
  True: new Map(),
  False: new Map(),
  Unknown: new Map(),
};

export function conditionMaker(
  { kubelet }: ManagedPod,
  pod: Pod,
  previous: PodStatus,
): (type: string, verdict: Verdict) => Condition {
  const observedGeneration = kubelet.rules.statusHasObservedGeneration ? pod.metadata.generation : undefined;
  return (type, { status, reason, message }) => {
    const before = findCondition(previous, type);
    const isSame = before?.status === status && before.reason === reason && before.message === message;
    if (isSame && before.observedGeneration === observedGeneration) return before;
    const lastTransitionTime = transitionTime(before, status, kubelet.clock.wallTime);
    const made = { type, observedGeneration, status, lastProbeTime: null, lastTransitionTime, reason, message };
    const shared = snapshot(made, LAST_MADE[status].get(type));
    LAST_MADE[status].set(type, shared);
    return shared;
  };
}

import { findRecord } from "../../host/sandbox";
import { findCondition, isConditionTrue, generationSeen } from "../../objects/conditions";
import { findContainerStatus, isTerminalPhase } from "../../objects/pod";
import type { Container, ContainerStatus, PodPhase, PodStatus } from "../../objects/types";
import { ALL_CONTAINERS_RESTARTING, shouldRestartAll } from "../restart-all";
import { couldRestartAll } from "../restart-policy";
import {
  allContainersRestarting,
  containersReady,
  initialized,
  ready,
  readyToStartContainers,
  TRUE,
} from "./conditions";
import { asLost, asRemoved, containerStatus, readinessOf, type StatusFacts } from "./container-status";
import { phaseOf, type StatusOf } from "./phase";
import { podResources } from "./pod-resources";

export const DEADLINE_EXCEEDED = {
  phase: "Failed",
  reason: "DeadlineExceeded",
  message: "Pod was active on the node longer than the specified deadline",
} as const;

export interface GeneratedStatus {
  readonly status: PodStatus;
  /** The containers whose readiness probe should run at once. */
  readonly unready: readonly string[];
}

export function generateStatus(facts: StatusFacts): GeneratedStatus {
  const { pod, runtime, cached, rules, hostIP, isTerminal } = facts;
  const { spec } = pod;
  const previous = cached ?? pod.status;
  const unready: string[] = [];
  const mayRestartAll = rules.restartAllContainers && couldRestartAll(spec);
  const restartsAll = mayRestartAll && shouldRestartAll(runtime, previous);
  const describe = (container: Container): ContainerStatus => {
    const record = findRecord(runtime, container.name);
    const before = findContainerStatus(previous, container.name);
    const probed = record && !record.exit ? readinessOf(facts, record.run, before) : undefined;
    if (probed?.wantsProbe) unready.push(container.name);
    const status = containerStatus(facts, container, record, before, probed);
    if (record || !before || before.state.waiting) return status;
    if (restartsAll) return asRemoved(status);
    return before.state.running ? asLost(pod, status) : status;
  };
  const containers = {
    phase: previous.phase,
    initContainerStatuses: spec.initContainers?.map(describe),
    containerStatuses: spec.containers.map(describe).sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
  const statusOf: StatusOf = ({ name }) => findContainerStatus(containers, name);

  const hasInitialized = spec.containers.some(({ name }) => findRecord(runtime, name)?.attempt === runtime.attempt);
  const derived = phaseOf({ spec, statusOf, hasInitialized, isTerminal });
  const outcome = facts.isPastDeadline ? DEADLINE_EXCEEDED : settlePhase(derived, previous, pod.status);

  const condition = facts.conditions.makerFor(pod, previous, rules);
  const allReady = containersReady(spec, statusOf, outcome.phase);
  const hasEnded = isTerminal || isTerminalPhase(outcome.phase);
  // The gate does this for every pod, and so also for one that initializes again after a boot (status/generate.go).
  const staysInitialized = rules.restartAllContainers && isConditionTrue(previous, "Initialized");
  const restarting = allContainersRestarting(outcome.phase, restartsAll && runtime.containers.length > 0);
  const conditions = [
    ...((!hasEnded && facts.resizeConditions) || []),
    rules.readyToStartContainersCondition &&
      condition("PodReadyToStartContainers", readyToStartContainers(runtime, rules)),
    condition("Initialized", initialized(spec, statusOf, outcome.phase, staysInitialized)),
    condition("Ready", ready(pod, allReady)),
    condition("ContainersReady", allReady),
    condition("PodScheduled", TRUE),
    mayRestartAll && { ...condition(ALL_CONTAINERS_RESTARTING, restarting), observedGeneration: undefined },
    cached && findCondition(previous, "DisruptionTarget"),
  ].filter((each) => !!each);

  const podIP = runtime.ip ?? (spec.hostNetwork ? hostIP : undefined);
  const status = {
    observedGeneration: generationSeen(pod, rules),
    phase: outcome.phase,
    reason: outcome.reason,
    message: outcome.message,
    conditions,
    hostIP,
    hostIPs: rules.podHostIPs ? facts.hostIPs : undefined,
    podIP,
    podIPs: podIPsOf(podIP, cached),
    startTime: previous.startTime ?? facts.timestamps.now,
    initContainerStatuses: containers.initContainerStatuses,
    containerStatuses: containers.containerStatuses,
    qosClass: pod.status.qosClass,
    ...(rules.podLevelResize && podResources(pod, previous)),
  };
  return { status, unready };
}

function podIPsOf(ip: string | undefined, cached: PodStatus | undefined): PodStatus["podIPs"] {
  if (ip === undefined) return undefined;
  return ip === cached?.podIP ? cached.podIPs : [{ ip }];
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

import { isSidecar, isTerminalPhase } from "../../objects/pod";
import type { ContainerStatus, Pod, PodStatus } from "../../objects/types";
import { presumedKilled } from "./container-status";

const NOT_LOCATED = presumedKilled(
  "ContainerStatusUnknown",
  "The container could not be located when the pod was terminated",
);

function hasRun({ state, lastState }: ContainerStatus): boolean {
  return !state.waiting || lastState.terminated !== undefined;
}

function ended(status: ContainerStatus): ContainerStatus {
  return status.state.terminated ? status : { ...status, state: NOT_LOCATED };
}

function hasInitialized({ spec, status }: Pod): boolean {
  const lastInit = spec.initContainers?.at(-1);
  if (!lastInit || status.containerStatuses?.some(hasRun)) return true;
  return status.initContainerStatuses?.at(-1)?.[isSidecar(lastInit) ? "started" : "ready"] ?? false;
}

/**
 * The last word on a stopped pod: whatever should have run, and shows no exit, counts as killed. What should have run
 * is judged by the pod's status from before the kill, not by `status` (status_manager.go).
 */
export function finalStatus(pod: Pod, status: PodStatus, needsTerminalPhase: boolean): PodStatus {
  const { initContainerStatuses: inits, containerStatuses = [] } = status;
  const reached = Math.max(0, inits?.findLastIndex(hasRun) ?? 0);
  return {
    ...status,
    phase: needsTerminalPhase && !isTerminalPhase(status.phase) ? "Failed" : status.phase,
    initContainerStatuses: inits?.map((each, index) => (index <= reached ? ended(each) : each)),
    containerStatuses: hasInitialized(pod) ? containerStatuses.map(ended) : containerStatuses,
  };
}

import { isSidecar, isTerminalPhase } from "../../objects/pod";
import type { ContainerStatus, PodSpec, PodStatus } from "../../objects/types";

const NOT_LOCATED = {
  terminated: {
    exitCode: 137,
    reason: "ContainerStatusUnknown",
    message: "The container could not be located when the pod was terminated",
    startedAt: null,
    finishedAt: null,
  },
} as const;

function hasRun({ state, lastState }: ContainerStatus): boolean {
  return !state.waiting || lastState.terminated !== undefined;
}

function ended(status: ContainerStatus): ContainerStatus {
  return status.state.terminated ? status : { ...status, state: NOT_LOCATED };
}

/** The last word on a stopped pod: whatever should have run, and shows no exit, counts as killed (status_manager.go). */
export function finalStatus(spec: PodSpec, status: PodStatus, needsTerminalPhase: boolean): PodStatus {
  const { initContainerStatuses: inits, containerStatuses = [] } = status;
  const lastInit = spec.initContainers?.at(-1);
  const isInitialized = !lastInit || containerStatuses.some(hasRun) || (!isSidecar(lastInit) && inits?.at(-1)?.ready);
  const reached = Math.max(0, inits?.findLastIndex(hasRun) ?? 0);
  return {
    ...status,
    phase: needsTerminalPhase && !isTerminalPhase(status.phase) ? "Failed" : status.phase,
    initContainerStatuses: inits?.map((each, index) => (index <= reached ? ended(each) : each)),
    containerStatuses: isInitialized ? containerStatuses.map(ended) : containerStatuses,
  };
}

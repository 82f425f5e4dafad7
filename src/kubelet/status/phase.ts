import { isSidecar } from "../../objects/pod";
import type { Container, ContainerState, ContainerStatus, PodPhase, PodSpec } from "../../objects/types";
import { shouldRestart } from "../restart-policy";

export type StatusOf = (container: Container) => ContainerStatus | undefined;

/** The reason of a container that a restart of all containers has removed. */
export const RESTARTING_ALL_CONTAINERS = "RestartingAllContainers";

/** The exit of a container that is stopped: terminated, or waiting to run again. */
function exitOf(status: ContainerStatus | undefined): ContainerState["terminated"] {
  return status?.state.running ? undefined : (status?.state.terminated ?? status?.lastState.terminated);
}

export interface PhaseFacts {
  readonly spec: PodSpec;
  readonly statusOf: StatusOf;
  /** Whether a regular container has run in the present sandbox. */
  readonly hasInitialized: boolean;
  /** The pod has been killed, so nothing will restart, whatever its policy. */
  readonly isTerminal: boolean;
}

export function phaseOf({ spec, statusOf, hasInitialized, isTerminal }: PhaseFacts): PodPhase {
  const { initContainers = [], containers } = spec;
  const sidecars = initContainers.filter(isSidecar);
  const plainInits = initContainers.filter((container) => !isSidecar(container));
  const exitCode = (container: Container): number | undefined => exitOf(statusOf(container))?.exitCode;
  const isRunning = (container: Container): boolean => statusOf(container)?.state.running !== undefined;
  const hasNeverRun = (container: Container): boolean => !isRunning(container) && exitCode(container) === undefined;
  const willRestart = (container: Container): boolean =>
    exitOf(statusOf(container))?.reason === RESTARTING_ALL_CONTAINERS ||
    shouldRestart(spec, container, exitCode(container) ?? 0);

  if (plainInits.some((container) => exitCode(container) && !willRestart(container))) return "Failed";
  if (plainInits.some((container) => exitCode(container) === undefined)) return "Pending";
  if (!hasInitialized && sidecars.some((sidecar) => isRunning(sidecar) && !statusOf(sidecar)?.started))
    return "Pending";
  if (containers.some(hasNeverRun) || sidecars.some(hasNeverRun)) return "Pending";
  if (containers.some(isRunning) || sidecars.some(isRunning)) return "Running";
  if (!isTerminal && containers.some(willRestart)) return "Running";
  return containers.every((container) => exitCode(container) === 0) ? "Succeeded" : "Failed";
}

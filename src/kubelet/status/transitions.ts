// A container that has ended for good may not be shown as running or waiting again. Yet it does run again in a new
// sandbox, and then the pod's whole status stays as it was until that container has ended once more.
import { allContainers, findContainerStatus } from "../../objects/pod";
import type { PodSpec, PodStatus } from "../../objects/types";
import { couldRestartAll, policyRestarts, shouldRestart } from "../restart-policy";

/** The exit codes of the containers that had ended for good, and no longer show it. */
function undoneExits(spec: PodSpec, before: PodStatus, after: PodStatus): number[] {
  const exitCodes: number[] = [];
  for (const container of allContainers(spec)) {
    const exitCode = findContainerStatus(before, container.name)?.state.terminated?.exitCode;
    if (exitCode === undefined || shouldRestart(spec, container, exitCode)) continue;
    const state = findContainerStatus(after, container.name)?.state;
    if (state && !state.terminated) exitCodes.push(exitCode);
  }
  return exitCodes.length > 0 && couldRestartAll(spec) ? [] : exitCodes;
}

/** ValidateContainerStateTransition, in the API server's validation.go. */
export function apiRefuses(spec: PodSpec, before: PodStatus, after: PodStatus): boolean {
  return undoneExits(spec, before, after).length > 0;
}

/** The kubelet's own check also lets pass what the pod's policy would restart (status_manager.go). */
export function kubeletRefuses(spec: PodSpec, before: PodStatus, after: PodStatus): boolean {
  return undoneExits(spec, before, after).some((exitCode) => !policyRestarts(spec.restartPolicy, exitCode));
}

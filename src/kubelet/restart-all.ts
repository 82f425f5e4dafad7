// The restart rule `RestartAllContainers`. The kubelet removes every container from the runtime, and the pod then
// starts as a new one does, in the same sandbox. With no exit left to count from, there is no back-off.
import type { Coroutine } from "../clock/coroutine";
import { findRecord, type ContainerRecord, type RuntimeStatus } from "../host/sandbox";
import { isConditionTrue } from "../objects/conditions";
import type { Pod, PodSpec, PodStatus } from "../objects/types";
import type { PodContext } from "./context";
import { killContainer } from "./kill";
import { restartAction } from "./restart-policy";

export const ALL_CONTAINERS_RESTARTING = "AllContainersRestarting";

/** In milliseconds, for one container. Fitted to the recording restart-all-containers-v1.36.3. */
const REMOVAL_TAKES = 15;

export function isRestartingAll(status: PodStatus): boolean {
  return isConditionTrue(status, ALL_CONTAINERS_RESTARTING);
}

function asksForRestart({ run, exit }: ContainerRecord): boolean {
  return exit !== undefined && restartAction(run.spec.container, exit.code) === "RestartAllContainers";
}

/** The condition carries a restart over a kubelet's own, and past the removal of the container that asked for it. */
export function shouldRestartAll(runtime: RuntimeStatus, previous: PodStatus): boolean {
  return isRestartingAll(previous) || runtime.containers.some(asksForRestart);
}

/** Regular containers go first, so sidecars outlast them. Those that asked go last (kuberuntime_manager.go). */
function inOrderOfRemoval(spec: PodSpec, runtime: RuntimeStatus): ContainerRecord[] {
  const containers = [...spec.containers, ...(spec.initContainers ?? [])];
  const records = containers.flatMap(({ name }) => findRecord(runtime, name) ?? []);
  return [...records.filter((record) => !asksForRestart(record)), ...records.filter(asksForRestart)];
}

/** One at a time, each with no preStop hook and the minimum of grace. Returns false if one outlasts SIGKILL. */
export function* removeAllContainers(context: PodContext, pod: Pod, runtime: RuntimeStatus): Coroutine<boolean> {
  const { kubelet, sandbox } = context;
  const source = runtime.containers.find(asksForRestart);
  if (source?.exit) {
    kubelet.clock.continueBecause(source.run.lastChange);
    kubelet.trace.record({ type: "container.restartsAll", ...source.run.spec.about, exitCode: source.exit.code });
  }

  for (const { run, exit } of inOrderOfRemoval(pod.spec, runtime)) {
    const kill = { run, reason: "RestartAllContainers", message: "killing" } as const;
    if (!exit && !(yield* killContainer(context, pod, kill, { graceOverride: 0 }))) return false;
    yield REMOVAL_TAKES;
    sandbox.removeContainer(run.spec.container.name);
  }
  return true;
}

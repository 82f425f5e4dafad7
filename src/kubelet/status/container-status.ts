import type { ContainerRecord, EndedRun } from "../../host/sandbox";
import { isTerminating, roleOf } from "../../objects/pod";
import { formatTime } from "../../objects/time";
import type { Container, ContainerState, ContainerStatus, Pod } from "../../objects/types";
import type { ManagedPod } from "../managed-pod";
import { shouldRestart } from "../restart-policy";

const NO_STATE: ContainerState = Object.freeze({});

function terminated(epoch: number, { id, startedAt, exit }: EndedRun): ContainerState {
  const times = { startedAt: formatTime(epoch + startedAt), finishedAt: formatTime(epoch + exit.at) };
  return { terminated: { exitCode: exit.code, reason: exit.reason, ...times, containerID: id } };
}

/** A sidecar always restarts, but shows its exit and no back-off after exit 0 or under `Never` (kubelet_pods.go). */
function showsAsRestarting({ kubelet }: ManagedPod, { spec }: Pod, container: Container, exitCode: number): boolean {
  if (exitCode === 0 && roleOf(spec, container.name) !== "regular") return false;
  return shouldRestart(
    spec,
    kubelet.rules.containerRestartRules ? container : { ...container, restartPolicy: undefined },
    exitCode,
  );
}

/** One container's status, from the runtime's record of it, the last try to start it, and its probes. */
export function containerStatus(
  managed: ManagedPod,
  pod: Pod,
  container: Container,
  record: ContainerRecord | undefined,
  previous: ContainerStatus | undefined,
): ContainerStatus {
  const { epoch } = managed.kubelet.clock;
  const { name } = container;
  if (!record && previous?.state.terminated) return previous;
  const { run, exit } = record ?? {};
  const isPlainInit = roleOf(pod.spec, name) === "init";

  let state: ContainerState = {
    waiting: { reason: pod.spec.initContainers?.length ? "PodInitializing" : "ContainerCreating" },
  };
  // Once it has seen a run end, the kubelet removes the dead one before it (pod_container_deletor.go).
  const wasSeenEnded = exit && previous?.containerID === run?.spec.id && !previous?.state.running;
  let lastState = record?.previous && !wasSeenEnded ? terminated(epoch, record.previous) : NO_STATE;
  if (run && exit) state = terminated(epoch, { id: run.spec.id, startedAt: run.startedAt, exit });
  else if (run) state = { running: { startedAt: formatTime(epoch + run.startedAt) } };

  const failure = managed.starts?.get(name)?.failure;
  const isDue = !run || (exit && showsAsRestarting(managed, pod, container, exit.code));
  if (failure && isDue && !isTerminating(pod)) [state, lastState] = [{ waiting: failure }, exit ? state : lastState];

  const probed = run && !exit ? managed.prober.judge(run, previous) : undefined;
  return {
    name,
    state,
    lastState,
    ready: isPlainInit ? exit?.code === 0 : (probed?.ready ?? false),
    restartCount: run?.spec.restartCount ?? 0,
    image: (run?.spec.container ?? container).image,
    containerID: run?.spec.id,
    started: isPlainInit && !managed.kubelet.rules.initContainersReportStarted ? undefined : (probed?.started ?? false),
  };
}

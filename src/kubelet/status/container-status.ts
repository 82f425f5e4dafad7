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
  let lastState = record?.previous ? terminated(epoch, record.previous) : NO_STATE;
  if (run && exit) state = terminated(epoch, { id: run.spec.id, startedAt: run.startedAt, exit });
  else if (run) state = { running: { startedAt: formatTime(epoch + run.startedAt) } };

  // This goes by the pod's policy even for a sidecar, which under Never shows its exit and no back-off (helpers.go).
  const failure = managed.starts?.get(name)?.failure;
  const judged =
    roleOf(pod.spec, name) === "sidecar" && !managed.kubelet.rules.containerRestartRules
      ? { ...container, restartPolicy: undefined }
      : container;
  const isDue = !run || (exit && !(isPlainInit && exit.code === 0) && shouldRestart(pod.spec, judged, exit.code));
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
    started: probed?.started ?? false,
  };
}

// Why a pod cannot start, and what the kubelet will do about it.
import { formatDuration } from "../../clock/duration";
import { podMemoryFault } from "../../objects/memory-limit";
import { allContainerStatuses, findContainerStatus, isTerminal, isTerminating } from "../../objects/pod";
import type { ContainerState, ContainerStatus, Pod } from "../../objects/types";
import { runsOf } from "./container";
import { sentence, type Evidence } from "./evidence";

function volumeFaults(evidence: Evidence, pod: Pod): string[] {
  const first = evidence.eventsOf(pod).find(({ object }) => object.reason === "FailedMount");
  if (!first || pod.status.podIP) return [];
  return [
    `No container starts until every volume is mounted. The kubelet has tried since ${formatDuration(first.at)}, and doubles its wait each time, up to 2m2s.`,
  ];
}

/** Why the container could not be created. In a crash back-off its status shows that only now and then. */
function configFaultOf(evidence: Evidence, pod: Pod, { name, state }: ContainerStatus): string | undefined {
  const isFault = ({ waiting }: ContainerState): boolean => waiting?.reason === "CreateContainerConfigError";
  if (state.waiting?.reason !== "CrashLoopBackOff") return isFault(state) ? state.waiting?.message : undefined;
  const startedAt = runsOf(evidence, pod, name).at(-1)?.[0]?.at ?? 0;
  const versions = evidence.versionsOf(pod).filter(({ at }) => at > startedAt);
  const states = versions.flatMap(({ object }) => findContainerStatus(object.status, name)?.state ?? []);
  return states.findLast(isFault)?.waiting?.message;
}

function containerFaults(evidence: Evidence, pod: Pod, status: ContainerStatus): string[] {
  const { name, image, state, containerID } = status;
  if (state.waiting?.reason === "InvalidImageName")
    return [`Container ${name} cannot be created, because ${JSON.stringify(image)} is not a valid name for an image.`];
  const fault = configFaultOf(evidence, pod, status)?.replace(/ \(pod: .*\)$/, "");
  if (!fault) return [];
  if (containerID)
    return [
      sentence(`the last try to restart container ${name} failed: ${fault}`),
      "Each such try doubles its back-off.",
    ];
  return [
    sentence(`container ${name} cannot be created: ${fault}`),
    "The kubelet tries again every 10 to 15 s, and counts no restart.",
  ];
}

export function explainStartFaults(evidence: Evidence, pod: Pod): string[] {
  if (!pod.spec.nodeName || isTerminal(pod) || isTerminating(pod)) return [];
  const tooSmall = podMemoryFault(pod.spec);
  const sandbox = tooSmall ? [`Its sandbox cannot be created, because ${tooSmall}.`] : [];
  return [
    ...volumeFaults(evidence, pod),
    ...sandbox,
    ...allContainerStatuses(pod.status).flatMap((each) => containerFaults(evidence, pod, each)),
  ];
}

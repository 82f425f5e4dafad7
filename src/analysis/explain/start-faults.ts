// Why a pod cannot start, and what the kubelet will do about it.
import { formatDuration } from "../../clock/duration";
import { podMemoryFault } from "../../objects/memory-limit";
import { allContainerStatuses, isTerminal, isTerminating } from "../../objects/pod";
import type { Pod } from "../../objects/types";
import { sentence, type Evidence } from "./evidence";

const RETRIES = "The kubelet tries again every 10 to 15 s";

function volumeFaults(evidence: Evidence, pod: Pod): string[] {
  const first = evidence.eventsOf(pod).find(({ object }) => object.reason === "FailedMount");
  if (!first || pod.status.podIP) return [];
  return [
    `No container starts until every volume is mounted. The kubelet has tried since ${formatDuration(first.at)}, and doubles its wait each time, up to 2m2s.`,
  ];
}

function containerFaults(pod: Pod): string[] {
  return allContainerStatuses(pod.status).flatMap(({ name, image, state: { waiting } }) => {
    if (waiting?.reason === "InvalidImageName")
      return `Container ${name} cannot be created, because ${JSON.stringify(image)} is not a valid name for an image.`;
    if (waiting?.reason !== "CreateContainerConfigError") return [];
    const why = waiting.message?.replace(/ \(pod: .*\)$/, "");
    return [sentence(`container ${name} cannot be created: ${why}`), `${RETRIES}, and counts no restart.`];
  });
}

export function explainStartFaults(evidence: Evidence, pod: Pod): string[] {
  if (!pod.spec.nodeName || isTerminal(pod) || isTerminating(pod)) return [];
  const tooSmall = podMemoryFault(pod.spec);
  const sandbox = tooSmall ? [`Its sandbox cannot be created, because ${tooSmall}.`] : [];
  return [...volumeFaults(evidence, pod), ...sandbox, ...containerFaults(pod)];
}

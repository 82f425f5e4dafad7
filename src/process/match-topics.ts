// What a behaviour's `match` and a container must have in common, by which the one is found from the other.
import type { Container, KubeObject, Labels, Pod } from "../objects/types";
import { hasWildcard } from "../trace/glob";
import type { BehaviorMatch } from "./behavior";

function labelTopics(labels: Labels = {}): string[] {
  return Object.entries(labels).map(([key, value]) => `label ${key}=${value}`);
}

/** A container that fits the match has every one of these. */
export function topicsOfMatch({ pod, workload, labels, image, container, namespace }: BehaviorMatch = {}): string[] {
  const [word, name = word] = workload?.split("/") ?? [];
  const patterns = [
    ["name", pod],
    ["name", name],
    ["image", image],
    ["container", container],
    ["namespace", namespace],
  ];
  const exact = patterns.filter(([, pattern]) => pattern && !hasWildcard(pattern));
  return [...labelTopics(labels), ...exact.map(([field, text]) => `${field} ${text}`)];
}

export function topicsOfContainer(container: Container, pod: Pod, owners: readonly KubeObject[]): string[] {
  return [
    ...labelTopics(pod.metadata.labels),
    ...[pod, ...owners].map(({ metadata }) => `name ${metadata.name}`),
    `image ${container.image}`,
    `container ${container.name}`,
    `namespace ${pod.metadata.namespace}`,
  ];
}

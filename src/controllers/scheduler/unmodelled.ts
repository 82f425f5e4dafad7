import { assumeAbout, type Cluster } from "../../apiserver/cluster";
import { isTerminal } from "../../objects/pod";
import { isTolerated } from "../../objects/selector";
import type { Node, Pod, PodSpec } from "../../objects/types";

interface Feature {
  /** The last part of the assumption's id. */
  readonly part: string;
  readonly isUsed: (spec: PodSpec) => unknown;
  readonly message: string;
}

const FEATURES: readonly Feature[] = [
  {
    part: "schedulerName",
    isUsed: ({ schedulerName }) => schedulerName && schedulerName !== "default-scheduler",
    message: "The pod names another scheduler, which is taken to place it as the default one would.",
  },
  {
    part: "topologySpreadConstraints",
    isUsed: ({ topologySpreadConstraints }) => topologySpreadConstraints?.length,
    message: "Topology spread constraints are ignored. Replicas are spread over nodes, whatever their zones.",
  },
  {
    part: "podAffinity",
    isUsed: ({ affinity }) => affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.length,
    message: "Required pod affinity is ignored: the pod is placed whether or not the pods that it asks for are near.",
  },
  {
    part: "preferredAffinity",
    isUsed: ({ affinity }) =>
      affinity &&
      [affinity.nodeAffinity, affinity.podAffinity, affinity.podAntiAffinity].some(
        (each) => each?.preferredDuringSchedulingIgnoredDuringExecution?.length,
      ),
    message: "Preferred affinity terms are ignored. Replicas are spread over nodes.",
  },
  {
    part: "volumes",
    isUsed: ({ volumes }) => volumes?.some((volume) => volume.persistentVolumeClaim ?? volume.ephemeral),
    message: "The pod's volume claims are taken to be bound, and to attach to any node at once.",
  },
  {
    part: "resourceClaims",
    isUsed: ({ resourceClaims }) => resourceClaims?.length,
    message: "The pod's resource claims are taken to be met on any node.",
  },
];

/** Makes an assumption for whatever the pod asks of a scheduler that this one leaves out. */
export function noteUnmodelled(cluster: Cluster, pod: Pod): void {
  for (const { part, isUsed, message } of FEATURES)
    if (isUsed(pod.spec)) assumeAbout(cluster, pod, "scheduling", part, () => ({ message }));
}

export function noteIgnoredPreference(cluster: Cluster, pod: Pod, node: Node): void {
  if (!node.spec.taints?.some((taint) => taint.effect === "PreferNoSchedule" && !isTolerated(pod.spec, taint))) return;
  assumeAbout(cluster, pod, "scheduling", "PreferNoSchedule", () => ({
    message: `The pod was placed on ${node.metadata.name} without regard to its PreferNoSchedule taint.`,
  }));
}

/** Whether a real scheduler might delete pods on one of these full nodes to make room. */
export function couldPreempt({ api }: Cluster, { spec }: Pod, crowded: readonly Node[]): boolean {
  const isVictim = (other: Pod): boolean => (other.spec.priority ?? 0) < (spec.priority ?? 0) && !isTerminal(other);
  if (spec.preemptionPolicy === "Never") return false;
  return crowded.some((node) => api.podsByNode.get(node.metadata.name).some(isVictim));
}

export function notePreemption(cluster: Cluster, pod: Pod): void {
  assumeAbout(cluster, pod, "scheduling", "preemption", () => ({
    message: "Preemption is not modelled: the pod waits, where a real scheduler might delete pods of lower priority.",
  }));
}

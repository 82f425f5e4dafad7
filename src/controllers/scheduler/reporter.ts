// What the scheduler writes of a pod.
import type { Cluster } from "../../apiserver/cluster";
import { generationSeen, withCondition } from "../../objects/conditions";
import type { Condition, Pod, PodStatus } from "../../objects/types";

export const SOURCE = { component: "default-scheduler" };

function statusWith({ clock }: Cluster, { status }: Pod, condition: Omit<Condition, "type">): PodStatus {
  return withCondition(status, { type: "PodScheduled", lastProbeTime: null, ...condition }, clock.wallTime);
}

function withNomination(status: PodStatus, nominatedNodeName: string | undefined): PodStatus {
  return status.nominatedNodeName === nominatedNodeName ? status : { ...status, nominatedNodeName };
}

export function bind(cluster: Cluster, pod: Pod, node: string): void {
  const status = withNomination(statusWith(cluster, pod, { status: "True" }), undefined);
  const bound = cluster.api.bind(pod, node, status);
  const message = `Successfully assigned ${pod.metadata.namespace}/${pod.metadata.name} to ${node}`;
  cluster.api.events.record(bound, { source: SOURCE, type: "Normal", reason: "Scheduled", message });
}

export function reportUnschedulable(cluster: Cluster, pod: Pod, message: string): void {
  const observedGeneration = generationSeen(pod, cluster.rules);
  const condition = { status: "False", reason: "Unschedulable", message, observedGeneration } as const;
  cluster.api.updateStatus(pod, statusWith(cluster, pod, condition));
  cluster.api.events.record(pod, { source: SOURCE, type: "Warning", reason: "FailedScheduling", message });
}

export function nominate({ api }: Cluster, pod: Pod, node: string | undefined): void {
  const latest = api.latest(pod);
  if (latest) api.updateStatus(latest, withNomination(latest.status, node));
}

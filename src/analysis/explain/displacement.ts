// Pods that lose their place to eviction or preemption, and pods that wait on either.
import { formatDuration, SECOND } from "../../clock/duration";
import { forbiddingTaint } from "../../controllers/scheduler/filters";
import { isPod, isTerminal, isTerminating } from "../../objects/pod";
import { matchesNodeAffinity } from "../../objects/selector";
import type { KubeObject, Pod } from "../../objects/types";
import { byName } from "../../simulation/queries";
import { worldOf } from "../../simulation/simulation";
import type { TraceRecord } from "../../trace/records";
import { ofType, sentence, when, type Evidence } from "./evidence";

const MOST_NODES = 3;
const SHORTAGES = new Map([
  ["node.kubernetes.io/memory-pressure", "memory"],
  ["node.kubernetes.io/disk-pressure", "disk"],
]);

/** The record of its eviction or preemption by its own kubelet. */
export function displacementOf(evidence: Evidence, pod: Pod): TraceRecord<"pod.stopping"> | undefined {
  return ofType(evidence.about(pod), "pod.stopping").find(
    ({ reason }) => reason === "Evicted" || reason === "Preempting",
  );
}

export function whyDisplaced(evidence: Evidence, pod: Pod): string[] {
  const stopping = displacementOf(evidence, pod);
  if (!stopping) return [];
  const verb = stopping.reason === "Evicted" ? "evicted" : "preempted";
  const grace = formatDuration(stopping.gracePeriodSeconds * SECOND);
  const because = stopping.because && `, because ${stopping.because}`;
  const lines = [sentence(`its kubelet ${verb} it ${when(stopping)} with ${grace} of grace`, because)];
  if (pod.status.phase === "Succeeded")
    lines.push(`Its containers exited 0, so it is Succeeded, and its status does not show that it was ${verb}.`);
  return lines;
}

/** The last of the workload's pods that the scheduler has preempted since then, if its object has gone. */
export function lastPreempted(evidence: Evidence, workload: KubeObject, since: number): Pod | undefined {
  const { api } = worldOf(evidence.simulation).cluster;
  const wasPreempted = (pod: Pod): boolean =>
    evidence.eventsOf(pod).some(({ object, at }) => object.reason === "Preempted" && at >= since);
  const pods = evidence.familyOf(workload).filter(isPod);
  return pods.findLast((pod) => !api.latest(pod) && wasPreempted(pod));
}

/** Newer schedulers do not say which taint kept a pod out. */
function nodesUnderPressure(evidence: Evidence, { spec }: Pod): string[] {
  const { api } = worldOf(evidence.simulation).cluster;
  const tainted = api.nodes.list().filter((node) => node.spec.taints?.length);
  const nodes = tainted.filter((node) => matchesNodeAffinity(spec, node)).sort(byName);
  const lines = nodes.flatMap((node) => {
    const shortage = SHORTAGES.get(forbiddingTaint(spec, node)?.key ?? "");
    if (!shortage) return [];
    return `Node ${node.metadata.name} is tainted for ${shortage} pressure, until evictionPressureTransitionPeriod has passed since the shortage ended.`;
  });
  return lines.slice(0, MOST_NODES);
}

/** A kubelet takes up a new pod only once it has made room for the critical pods that came before. */
function victimsAwaited(evidence: Evidence, node: string): string[] {
  const { api } = worldOf(evidence.simulation).cluster;
  const neighbours = api.podsByNode.get(node).sort(byName);
  return neighbours.flatMap((other) => {
    const stopping = displacementOf(evidence, other);
    if (stopping?.reason !== "Preempting" || isTerminal(other)) return [];
    return sentence(`its kubelet is still stopping pod ${other.metadata.name}, because ${stopping.because}`);
  });
}

/** What a pod that has not started waits for, of a node's shortages. */
export function whyNoRoomYet(evidence: Evidence, pod: Pod): string[] {
  if (isTerminal(pod) || isTerminating(pod) || pod.status.startTime) return [];
  return pod.spec.nodeName ? victimsAwaited(evidence, pod.spec.nodeName) : nodesUnderPressure(evidence, pod);
}

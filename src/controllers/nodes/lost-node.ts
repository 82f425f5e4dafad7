// What the node controller writes about a node that it has lost.
import type { Cluster } from "../../apiserver/cluster";
import { findCondition, withCondition } from "../../objects/conditions";
import { controllerOf, isTerminating } from "../../objects/pod";
import type { Node } from "../../objects/types";

const source = { component: "node-controller" };
const KUBELET_CONDITIONS = ["Ready", "MemoryPressure", "DiskPressure", "PIDPressure"];
const UNKNOWN = {
  status: "Unknown",
  reason: "NodeStatusUnknown",
  message: "Kubelet stopped posting node status.",
} as const;

export function markUnknown({ api, clock }: Cluster, node: Node): Node {
  const status = KUBELET_CONDITIONS.reduce(
    (each, type) => withCondition(each, { ...findCondition(each, type), type, ...UNKNOWN }, clock.wallTime),
    node.status,
  );
  return api.updateStatus(node, status);
}

/** Only the Ready condition changes: the containers go on showing as ready and running. */
export function markPodsNotReady({ api, clock }: Cluster, node: Node): void {
  const { name } = node.metadata;
  const reason = "NodeNotReady";
  api.events.record(node, { source, type: "Normal", reason, message: `Node ${name} status is now: ${reason}` });
  for (const pod of api.podsByNode.get(name)) {
    const ready = findCondition(pod.status, "Ready");
    if (!ready || ready.status === "False") continue;
    api.updateStatus(pod, withCondition(pod.status, { ...ready, status: "False" }, clock.wallTime));
    api.events.record(pod, { source, type: "Warning", reason, message: "Node is not ready" });
  }
}

/** The eviction that came before taints, which only a what-if rule brings back. It knows no tolerations. */
export function deletePodsOf({ api, rules }: Cluster, node: string): void {
  for (const pod of api.podsByNode.get(node)) {
    if (controllerOf(pod)?.kind === "DaemonSet") continue;
    const { name } = pod.metadata;
    if (!rules.nodeControllerForceDeletesPods) {
      const message = `Node ${node} which was running pod ${name} is unresponsive`;
      api.updateStatus(pod, { ...pod.status, reason: "NodeLost", message });
      if (isTerminating(pod)) continue;
    }
    const message = `Marking for deletion Pod ${name} from Node ${node}`;
    api.events.record(pod, { source, type: "Normal", reason: "NodeControllerEviction", message });
    api.delete(pod, { gracePeriodSeconds: rules.nodeControllerForceDeletesPods ? 0 : undefined });
  }
}

export function reportRemoval({ api }: Cluster, node: Node): void {
  const { name } = node.metadata;
  const message = `Node ${name} event: Removing Node ${name} from Controller`;
  api.events.record(node, { source, type: "Normal", reason: "RemovingNode", message });
}

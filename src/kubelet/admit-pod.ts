import { findCondition } from "../objects/conditions";
import { clash, hostPortsOf, NO_FREE_PORTS } from "../objects/host-ports";
import { addResources, NANOS_PER_UNIT, parseQuantity, ZERO, type Resources } from "../objects/quantity";
import { matchesNodeAffinity, NODE_MISMATCH } from "../objects/selector";
import type { ContainerPort, Node, Pod } from "../objects/types";
import { podRequests } from "../objects/usage";
import type { Rules } from "../versions/rules";

export interface Rejection {
  readonly reason: string;
  readonly message: string;
}

function outOf(resource: string, requested: bigint, used: bigint, capacity: bigint): Rejection | undefined {
  if (requested === 0n || requested + used <= capacity) return undefined;
  const unit = resource === "cpu" ? NANOS_PER_UNIT / 1000n : NANOS_PER_UNIT;
  const amounts = `requested: ${requested / unit}, used: ${used / unit}, capacity: ${capacity / unit}`;
  return { reason: `OutOf${resource}`, message: `Node didn't have enough resource: ${resource}, ${amounts}` };
}

/**
 * The kubelet's own check that a pod fits. Only one that names its node itself can fail it.
 * @param others The pods that hold room on the node, and how many they are at most.
 */
export function checkFit(
  pod: Pod,
  node: Node,
  others: { readonly atMost: number; list(): Pod[] },
  rules: Rules,
): Rejection | undefined {
  if (findCondition(pod.status, "PodScheduled")) return undefined;
  const { pods = "110", ...bounded } = node.status.allocatable ?? {};
  if (others.atMost >= Number(pods)) {
    const used = BigInt(others.list().length) * NANOS_PER_UNIT;
    const full = outOf("pods", NANOS_PER_UNIT, used, parseQuantity(pods).nanos);
    if (full) return full;
  }
  for (const [resource, capacity] of Object.entries(bounded)) {
    const used = others.list().reduce<Resources>((sum, other) => addResources(sum, podRequests(other.spec)), new Map());
    const nanos = (resources: Resources): bigint => (resources.get(resource) ?? ZERO).nanos;
    const rejection = outOf(resource, nanos(podRequests(pod.spec)), nanos(used), parseQuantity(capacity).nanos);
    if (rejection) return rejection;
  }

  const failed = (reason: string, why: string): Rejection => ({
    reason,
    message: `Predicate ${reason} failed${rules.rejectionExplainsPredicate ? `: ${why}` : ""}`,
  });
  if (!matchesNodeAffinity(pod.spec, node)) return failed("NodeAffinity", NODE_MISMATCH);
  const isTaken = (port: ContainerPort): boolean =>
    others.list().some(({ spec }) => hostPortsOf(spec).some((taken) => clash(port, taken)));
  return hostPortsOf(pod.spec).some(isTaken) ? failed("NodePorts", NO_FREE_PORTS) : undefined;
}

const OS_LABEL = "kubernetes.io/os";

/** The scheduler does not look at `spec.os`, and so sends a Windows pod to a Linux node. */
export function checkOs({ metadata, spec }: Pod, node: Node): Rejection | undefined {
  const os = node.metadata.labels?.[OS_LABEL] ?? "linux";
  if ((metadata.labels?.[OS_LABEL] ?? os) !== os) {
    const message = `Failed to admit pod as the \`${OS_LABEL}\` label doesn't match node label`;
    return { reason: "PodOSSelectorNodeLabelDoesNotMatch", message };
  }
  if ((spec.os?.name ?? os) === os) return undefined;
  return { reason: "PodOSNotSupported", message: "Failed to admit pod as the OS field doesn't match node OS" };
}

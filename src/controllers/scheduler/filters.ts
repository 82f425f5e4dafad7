// The filters that look at one node alone.
import { clash, NO_FREE_PORTS } from "../../objects/host-ports";
import type { Resources } from "../../objects/quantity";
import { isTolerated, matchesNodeAffinity, NODE_MISMATCH } from "../../objects/selector";
import type { ContainerPort, Node, PodSpec, Taint } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import type { NodeInfo } from "./node-info";

/** Why a node cannot take a pod. */
export interface Rejection {
  readonly reasons: readonly string[];
  /** Whether removing other pods could make room. */
  readonly isCrowded: boolean;
}

export function crowded(reason: string): Rejection {
  return { reasons: [reason], isCrowded: true };
}

export function unsuitable(reason: string): Rejection {
  return { reasons: [reason], isCrowded: false };
}

const NOT_NAMED = unsuitable("node(s) didn't satisfy plugin(s) [NodeAffinity]");
const CORDON: Taint = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

export function forbiddingTaint(spec: PodSpec, node: Node): Taint | undefined {
  return node.spec.taints?.find((taint) => taint.effect !== "PreferNoSchedule" && !isTolerated(spec, taint));
}

function describeTaint({ key, value = "" }: Taint, rules: Rules): string {
  if (rules.schedulerHidesTaints) return "node(s) had untolerated taint(s)";
  return rules.schedulerExplainsPreemption
    ? `node(s) had untolerated taint {${key}: ${value}}`
    : `node(s) had taint {${key}: ${value}}, that the pod didn't tolerate`;
}

function describeMismatch(rules: Rules): string {
  if (rules.nodeMismatchNamesBoth) return NODE_MISMATCH;
  return rules.nodeMismatchNamesAffinity
    ? "node(s) didn't match Pod's node affinity"
    : "node(s) didn't match node selector";
}

/** Whether every term of the pod's node affinity names its nodes, as a DaemonSet's do, and none names this one. */
function namesOtherNodes({ affinity }: PodSpec, { metadata }: Node): boolean {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  if (!terms?.length) return false;
  return terms.every(({ matchFields }) =>
    matchFields?.some(({ operator, values }) => operator === "In" && !values?.includes(metadata.name)),
  );
}

export function checkNode(spec: PodSpec, node: Node, rules: Rules): Rejection | undefined {
  if (rules.schedulerReportsUnnamedNodes && namesOtherNodes(spec, node)) return NOT_NAMED;
  if (node.spec.unschedulable && !isTolerated(spec, CORDON)) return unsuitable("node(s) were unschedulable");
  const taint = forbiddingTaint(spec, node);
  if (taint) return unsuitable(describeTaint(taint, rules));
  return matchesNodeAffinity(spec, node) ? undefined : unsuitable(describeMismatch(rules));
}

export function checkPorts(ports: readonly ContainerPort[], info: NodeInfo): Rejection | undefined {
  const isTaken = (port: ContainerPort): boolean => [...info.hostPorts.keys()].some((taken) => clash(port, taken));
  return ports.some(isTaken) ? crowded(NO_FREE_PORTS) : undefined;
}

export function checkResources(requests: Resources, info: NodeInfo): Rejection | undefined {
  const reasons = info.pods >= info.maxPods ? ["Too many pods"] : [];
  let isCrowded = true;
  for (const [resource, { nanos }] of requests) {
    const capacity = info.capacityFor(resource);
    if (capacity === undefined || nanos === 0n || nanos + (info.requested.get(resource) ?? 0n) <= capacity) continue;
    reasons.push(`Insufficient ${resource}`);
    isCrowded &&= nanos <= capacity;
  }
  return reasons.length > 0 ? { reasons, isCrowded } : undefined;
}

export function claimInUse(rules: Rules): Rejection {
  return crowded(
    rules.schedulerCallsClaimInUse
      ? "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod"
      : "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode",
  );
}

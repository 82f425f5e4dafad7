import { clash, hostPortsOf, NO_FREE_PORTS } from "../../objects/host-ports";
import { isTolerated, matchesNodeAffinity, NODE_MISMATCH } from "../../objects/selector";
import type { Node, PodSpec, Taint } from "../../objects/types";
import { podRequests } from "../../objects/usage";
import type { Rules } from "../../versions/rules";
import type { Exclusions } from "./anti-affinity";
import type { NodeInfo } from "./node-info";
import type { VolumeFilter } from "./volumes";

/** Why a node cannot take a pod. */
export interface Rejection {
  readonly reasons: readonly string[];
  /** Whether removing other pods could make room. */
  readonly isCrowded: boolean;
}

export type Filter = (info: NodeInfo) => Rejection | undefined;

const CLAIM_IN_USE = "node has pod using PersistentVolumeClaim with the same name and ReadWriteOncePod access mode";
const CORDON: Taint = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

function describeTaint({ key, value = "" }: Taint, rules: Rules): string {
  if (rules.schedulerHidesTaints) return "node(s) had untolerated taint(s)";
  return rules.schedulerExplainsPreemption
    ? `node(s) had untolerated taint {${key}: ${value}}`
    : `node(s) had taint {${key}: ${value}}, that the pod didn't tolerate`;
}

function whyUnsuitable(spec: PodSpec, node: Node, rules: Rules): string | undefined {
  if (node.spec.unschedulable && !isTolerated(spec, CORDON)) return "node(s) were unschedulable";
  const taint = node.spec.taints?.find((each) => each.effect !== "PreferNoSchedule" && !isTolerated(spec, each));
  if (taint) return describeTaint(taint, rules);
  return matchesNodeAffinity(spec, node) ? undefined : NODE_MISMATCH;
}

function shortage(spec: PodSpec, info: NodeInfo): Rejection | undefined {
  const reasons = info.pods >= info.maxPods ? ["Too many pods"] : [];
  let isCrowded = true;
  for (const [resource, { nanos }] of podRequests(spec)) {
    const capacity = info.capacityFor(resource);
    if (capacity === undefined || nanos === 0n || nanos + (info.requested.get(resource) ?? 0n) <= capacity) continue;
    reasons.push(`Insufficient ${resource}`);
    isCrowded &&= nanos <= capacity;
  }
  return reasons.length > 0 ? { reasons, isCrowded } : undefined;
}

/** The default scheduler's filters, in its order: a node is reported under the first that it fails. */
export function filterFor(
  spec: PodSpec,
  exclusions: Exclusions,
  volumes: VolumeFilter | undefined,
  rules: Rules,
): Filter {
  const ports = hostPortsOf(spec);
  const crowded = (reason: string): Rejection => ({ reasons: [reason], isCrowded: true });
  return (info) => {
    const { node } = info;
    if (!node) return { reasons: [], isCrowded: false };
    const unsuitable = whyUnsuitable(spec, node, rules);
    if (unsuitable) return { reasons: [unsuitable], isCrowded: false };
    if (ports.some((port) => [...info.hostPorts.keys()].some((taken) => clash(port, taken))))
      return crowded(NO_FREE_PORTS);
    const lacking = shortage(spec, info);
    if (lacking) return lacking;
    if (volumes?.holders?.length) return crowded(CLAIM_IN_USE);
    const unreachable = volumes?.filter(node);
    if (unreachable) return unreachable;
    if (exclusions.byOwnTerms.has(node)) return crowded("node(s) didn't match pod anti-affinity rules");
    if (exclusions.byOthersTerms.has(node)) return crowded("node(s) didn't satisfy existing pods anti-affinity rules");
    return undefined;
  };
}

// Whether pods can share a node.
import { termsOf, type Term } from "../../../controllers/scheduler/affinity-terms";
import { forbiddingTaint } from "../../../controllers/scheduler/filters";
import { clash, hostPortsOf } from "../../../objects/host-ports";
import { NANOS_PER_UNIT, parseResourceList } from "../../../objects/quantity";
import { matchesNodeAffinity, matchesSelector } from "../../../objects/selector";
import type { Node, Pod } from "../../../objects/types";
import { chargedRequests } from "../../../objects/usage";

/** A selector of namespaces is taken to match any. */
export function selects({ selector }: Term, { metadata }: Pod): boolean {
  const isInScope = selector.namespaceSelector || selector.namespaces?.includes(metadata.namespace ?? "");
  return Boolean(isInScope) && matchesSelector(selector.labelSelector, metadata.labels);
}

/** The keys of the domains that the two pods may not share. */
export function keysApart(a: Pod, b: Pod): string[] {
  if (!a.spec.affinity?.podAntiAffinity && !b.spec.affinity?.podAntiAffinity) return [];
  const against = (pod: Pod, other: Pod): Term[] =>
    termsOf(pod).filter((term) => term.kind === "apart" && selects(term, other));
  return [...against(a, b), ...against(b, a)].map(({ topologyKey }) => topologyKey);
}

export function sharePorts(a: Pod, b: Pod): boolean {
  return hostPortsOf(a.spec).some((port) => hostPortsOf(b.spec).some((other) => clash(port, other)));
}

export function requestOf(pod: Pod, resource: string): bigint {
  return resource === "pods" ? NANOS_PER_UNIT : (chargedRequests(pod).get(resource)?.nanos ?? 0n);
}

/** What the node has beyond the pod's own needs, of each resource that the pod needs and the node bounds. */
export function spareBeside(pod: Pod, node: Node): [resource: string, spare: bigint][] {
  return [...parseResourceList(node.status.allocatable)]
    .filter(([resource]) => requestOf(pod, resource) > 0n)
    .map(([resource, { nanos }]) => [resource, nanos - requestOf(pod, resource)]);
}

/** Whether the pod could go there if the node were empty. */
export function suits(node: Node, pod: Pod): boolean {
  if (node.spec.unschedulable || forbiddingTaint(pod.spec, node) || !matchesNodeAffinity(pod.spec, node)) return false;
  return spareBeside(pod, node).every(([, spare]) => spare >= 0n);
}

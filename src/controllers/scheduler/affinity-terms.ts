import type { Node, Pod, PodAffinityTerm } from "../../objects/types";
import { withOwnLabels, type Census, type PodSelector } from "./census";
import { count } from "./node-info";

/** What a placed pod's required affinity adds to the score of its domain, for the pods that it asks for. */
const HARD_POD_AFFINITY_WEIGHT = 1;

/** A term of pod affinity or anti-affinity, with all that it takes from its own pod written out. */
export interface Term {
  readonly kind: "near" | "apart" | "preferred";
  readonly topologyKey: string;
  readonly selector: PodSelector;
  /** What it adds to a score: less than nothing for anti-affinity. */
  readonly weight: number;
}

export function termsOf({ metadata: { namespace = "", labels }, spec }: Pod): Term[] {
  const { podAffinity, podAntiAffinity } = spec.affinity ?? {};
  if (!podAffinity && !podAntiAffinity) return [];
  const toTerm = (kind: Term["kind"], term: PodAffinityTerm, weight: number): Term => {
    const { topologyKey, namespaceSelector } = term;
    const namespaces = term.namespaces?.length || namespaceSelector ? term.namespaces : [namespace];
    const selector = { namespaces, namespaceSelector, labelSelector: withOwnLabels(term, labels) };
    return { kind, topologyKey, selector, weight };
  };
  const near = podAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const apart = podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const liked = podAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  const disliked = podAntiAffinity?.preferredDuringSchedulingIgnoredDuringExecution ?? [];
  return [
    ...near.map((term) => toTerm("near", term, HARD_POD_AFFINITY_WEIGHT)),
    ...apart.map((term) => toTerm("apart", term, 0)),
    ...liked.map(({ podAffinityTerm, weight }) => toTerm("preferred", podAffinityTerm, weight)),
    ...disliked.map(({ podAffinityTerm, weight }) => toTerm("preferred", podAffinityTerm, -weight)),
  ];
}

/** The terms of the placed pods, which bear on any new pod that they select. */
export class StatedTerms {
  /** Each distinct term, and how many pods state it on each node. */
  readonly #stated = new Map<string, { readonly term: Term; readonly byNode: Map<string, number> }>();

  constructor(private readonly census: Census) {}

  /** @param change 1 as the pod comes, -1 as it goes. */
  countPod(pod: Pod, change: number): void {
    if (!pod.spec.affinity) return;
    for (const term of termsOf(pod)) {
      const key = JSON.stringify(term);
      const entry = this.#stated.get(key) ?? { term, byNode: new Map<string, number>() };
      count(entry.byNode, pod.spec.nodeName ?? "", change);
      if (entry.byNode.size > 0) this.#stated.set(key, entry);
      else this.#stated.delete(key);
    }
  }

  *selecting(pod: Pod): Generator<[term: Term, node: Node, pods: number]> {
    for (const { term, byNode } of this.#stated.values()) {
      if (!this.census.selects(term.selector, pod)) continue;
      for (const [node, pods] of this.census.withNodes(byNode)) yield [term, node, pods];
    }
  }
}

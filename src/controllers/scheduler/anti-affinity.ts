import type { ApiServer } from "../../apiserver/api-server";
import { isTerminal } from "../../objects/pod";
import { matchesSelector } from "../../objects/selector";
import type { Node, Pod, PodAffinityTerm, SelectorRequirement } from "../../objects/types";
import { count } from "./node-info";

/** The pod's required terms, with all that they take from the pod itself written out. */
function termsOf({ metadata: { namespace = "", labels = {} }, spec }: Pod): PodAffinityTerm[] {
  const own = (keys: readonly string[] = [], operator: "In" | "NotIn"): SelectorRequirement[] =>
    Object.entries(labels).flatMap(([key, value]) => (keys.includes(key) ? { key, operator, values: [value] } : []));
  return (spec.affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? []).map((term) => ({
    topologyKey: term.topologyKey,
    namespaces: term.namespaces?.length || term.namespaceSelector ? term.namespaces : [namespace],
    namespaceSelector: term.namespaceSelector,
    labelSelector: term.labelSelector && {
      matchLabels: term.labelSelector.matchLabels,
      matchExpressions: [
        ...(term.labelSelector.matchExpressions ?? []),
        ...own(term.matchLabelKeys, "In"),
        ...own(term.mismatchLabelKeys, "NotIn"),
      ],
    },
  }));
}

function selects(api: ApiServer, term: PodAffinityTerm, { metadata: { namespace = "", labels } }: Pod): boolean {
  if (!matchesSelector(term.labelSelector, labels)) return false;
  if (term.namespaces?.includes(namespace)) return true;
  const stated = api.of("Namespace").get("", namespace)?.metadata.labels;
  return matchesSelector(term.namespaceSelector, { ...stated, "kubernetes.io/metadata.name": namespace });
}

function selectedBy(api: ApiServer, term: PodAffinityTerm): Pod[] {
  return term.namespaceSelector
    ? api.pods.list().filter((pod) => selects(api, term, pod))
    : (term.namespaces ?? []).flatMap((namespace) => api.podsByLabel.matching(namespace, term.labelSelector));
}

/** Sets of nodes that share a label's value, such as zones. */
class Domains {
  readonly #values = new Map<string, Set<string>>();

  add(topologyKey: string, node: Node | undefined): void {
    const value = node?.metadata.labels?.[topologyKey];
    if (value !== undefined) this.#values.set(topologyKey, (this.#values.get(topologyKey) ?? new Set()).add(value));
  }

  has({ metadata: { labels } }: Node): boolean {
    for (const [key, values] of this.#values) {
      const value = labels?.[key];
      if (value !== undefined && values.has(value)) return true;
    }
    return false;
  }
}

/** Where anti-affinity keeps a pod, and others like it, from going. */
export interface Exclusions {
  readonly byOwnTerms: Domains;
  readonly byOthersTerms: Domains;
  /** One such pod has been placed on the node. */
  placed(node: Node): void;
}

/** Required pod anti-affinity, which binds both the pod that states it and the pods that it selects. */
export class AntiAffinity {
  /** Each distinct term of the placed pods, and how many pods state it on each node. */
  readonly #stated = new Map<string, { readonly term: PodAffinityTerm; readonly nodes: Map<string, number> }>();

  constructor(private readonly api: ApiServer) {}

  /** @param change 1 as the pod comes, -1 as it goes. */
  countPod(pod: Pod, change: number): void {
    if (!pod.spec.affinity?.podAntiAffinity) return;
    for (const term of termsOf(pod)) {
      const key = JSON.stringify(term);
      const entry = this.#stated.get(key) ?? { term, nodes: new Map<string, number>() };
      count(entry.nodes, pod.spec.nodeName ?? "", change);
      if (entry.nodes.size > 0) this.#stated.set(key, entry);
      else this.#stated.delete(key);
    }
  }

  exclusionsFor(pod: Pod): Exclusions {
    const { api } = this;
    const [byOwnTerms, byOthersTerms] = [new Domains(), new Domains()];
    const terms = termsOf(pod);
    for (const term of terms)
      for (const other of selectedBy(api, term))
        if (!isTerminal(other)) byOwnTerms.add(term.topologyKey, api.nodes.get("", other.spec.nodeName ?? ""));
    for (const { term, nodes } of this.#stated.values())
      if (selects(api, term, pod))
        for (const name of nodes.keys()) byOthersTerms.add(term.topologyKey, api.nodes.get("", name));

    const mutual = terms.filter((term) => selects(api, term, pod));
    const placed = (node: Node): void => mutual.forEach((term) => byOwnTerms.add(term.topologyKey, node));
    return { byOwnTerms, byOthersTerms, placed };
  }
}

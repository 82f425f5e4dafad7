import type { ApiServer } from "../../apiserver/api-server";
import { isTerminal, isTerminating } from "../../objects/pod";
import { matchesSelector } from "../../objects/selector";
import type { Labels, LabelSelector, Node, Pod, PodAffinityTerm, SelectorRequirement } from "../../objects/types";
import { count } from "./node-info";

/** Each one that is kept costs a match at every change of a placed pod. */
const MOST_KEPT = 32;

export interface PodSelector extends Pick<PodAffinityTerm, "labelSelector" | "namespaces" | "namespaceSelector"> {
  readonly skipsTerminating?: boolean;
}

type LabelKeys = Pick<PodAffinityTerm, "labelSelector" | "matchLabelKeys" | "mismatchLabelKeys">;

/** The selector, with the pod's own values for `matchLabelKeys` and `mismatchLabelKeys` written into it. */
export function withOwnLabels(keys: LabelKeys, labels: Labels = {}): LabelSelector | undefined {
  const { labelSelector, matchLabelKeys = [], mismatchLabelKeys = [] } = keys;
  if (!labelSelector) return undefined;
  const own = (names: readonly string[], operator: "In" | "NotIn"): SelectorRequirement[] =>
    Object.entries(labels).flatMap(([key, value]) => (names.includes(key) ? { key, operator, values: [value] } : []));
  const { matchLabels, matchExpressions = [] } = labelSelector;
  return {
    matchLabels,
    matchExpressions: [...matchExpressions, ...own(matchLabelKeys, "In"), ...own(mismatchLabelKeys, "NotIn")],
  };
}

export function isEmptySelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): boolean {
  return Object.keys(matchLabels).length + matchExpressions.length === 0;
}

/** A terminating pod keeps its place until it has ended. */
export function isPlaced(pod: Pod): boolean {
  return Boolean(pod.spec.nodeName) && !isTerminal(pod);
}

interface Tally {
  readonly selectors: readonly PodSelector[];
  readonly byNode: Map<string, number>;
}

/** Where the pods of a selector are. It keeps the latest answers up to date, so that a rollout counts its pods once. */
export class Census {
  /** The one that was last asked for is last. */
  readonly #tallies = new Map<string, Tally>();

  constructor(private readonly api: ApiServer) {
    api.of("Namespace").watch(() => this.#tallies.clear());
  }

  selects(selector: PodSelector, pod: Pod): boolean {
    const { namespace = "", labels } = pod.metadata;
    if (!matchesSelector(selector.labelSelector, labels)) return false;
    if (selector.skipsTerminating && isTerminating(pod)) return false;
    if (selector.namespaces?.includes(namespace)) return true;
    const stated = this.api.of("Namespace").get("", namespace)?.metadata.labels;
    return matchesSelector(selector.namespaceSelector, { ...stated, "kubernetes.io/metadata.name": namespace });
  }

  selectsAll(selectors: readonly PodSelector[], pod: Pod): boolean {
    return selectors.every((selector) => this.selects(selector, pod));
  }

  /** Each node that has pods which all the selectors select, and their number. */
  podsOnNodes(...selectors: PodSelector[]): Iterable<[Node, number]> {
    const key = JSON.stringify(selectors);
    const tally = this.#tallies.get(key) ?? this.#takeTally(selectors);
    this.#tallies.delete(key);
    this.#tallies.set(key, tally);
    const [oldest = ""] = this.#tallies.keys();
    if (this.#tallies.size > MOST_KEPT) this.#tallies.delete(oldest);
    return this.withNodes(tally.byNode);
  }

  /** Leaves out the names of nodes that have gone. */
  *withNodes(byName: ReadonlyMap<string, number>): Generator<[Node, number]> {
    for (const [name, pods] of byName) {
      const node = this.api.nodes.get("", name);
      if (node) yield [node, pods];
    }
  }

  /** @param change 1 as the pod comes, -1 as it goes. */
  countPod(pod: Pod, change: number): void {
    if (this.#tallies.size === 0) return;
    for (const tally of this.#tallies.values()) this.#countIn(tally, pod, change);
  }

  #countIn({ selectors, byNode }: Tally, pod: Pod, change: number): void {
    if (this.selectsAll(selectors, pod)) count(byNode, pod.spec.nodeName ?? "", change);
  }

  #takeTally(selectors: readonly PodSelector[]): Tally {
    const { labelSelector, namespaces, namespaceSelector } = selectors[0] ?? {};
    const candidates = namespaceSelector
      ? this.api.pods.list()
      : [...new Set(namespaces)].flatMap((namespace) => this.api.podsByLabel.matching(namespace, labelSelector));
    const tally = { selectors, byNode: new Map<string, number>() };
    for (const pod of candidates) if (isPlaced(pod)) this.#countIn(tally, pod, 1);
    return tally;
  }
}

import { getOrCreate } from "../../objects/plain";
import type { Node, Pod } from "../../objects/types";
import { termsOf, type StatedTerms, type Term } from "./affinity-terms";
import type { Census, PodSelector } from "./census";
import { crowded, unsuitable, type Rejection } from "./filters";
import { count } from "./node-info";

const NOT_NEAR = unsuitable("node(s) didn't match pod affinity rules");
const NOT_APART = crowded("node(s) didn't match pod anti-affinity rules");
const NOT_WELCOME = crowded("node(s) didn't satisfy existing pods anti-affinity rules");

/** A number for each domain: the nodes that share a label's value, such as a zone. */
class DomainCounts {
  readonly #byKey = new Map<string, Map<string, number>>();

  get isEmpty(): boolean {
    return this.#byKey.size === 0;
  }

  add(topologyKey: string, node: Node, change: number): void {
    const value = node.metadata.labels?.[topologyKey];
    if (value === undefined) return;
    const counts = getOrCreate(this.#byKey, topologyKey, () => new Map<string, number>());
    count(counts, value, change);
    if (counts.size === 0) this.#byKey.delete(topologyKey);
  }

  get(topologyKey: string, node: Node): number {
    const value = node.metadata.labels?.[topologyKey];
    return value === undefined ? 0 : (this.#byKey.get(topologyKey)?.get(value) ?? 0);
  }

  /** Over all the domains that the node is in. */
  sum(node: Node): number {
    if (this.isEmpty) return 0;
    let sum = 0;
    for (const key of this.#byKey.keys()) sum += this.get(key, node);
    return sum;
  }
}

/** Affinity and anti-affinity between one pod and the placed pods, by its terms and by theirs. */
export class PodAffinity {
  /** Only a pod that matches all of these terms counts for any (interpodaffinity/filtering.go). */
  readonly #nearTerms: readonly Term[];
  readonly #nearSelectors: readonly PodSelector[];
  readonly #otherTerms: readonly Term[];
  readonly #near = new DomainCounts();
  readonly #apart = new DomainCounts();
  readonly #unwelcome = new DomainCounts();
  readonly #preference = new DomainCounts();

  constructor(
    private readonly pod: Pod,
    private readonly census: Census,
    stated: StatedTerms,
  ) {
    const terms = termsOf(pod);
    this.#nearTerms = terms.filter(({ kind }) => kind === "near");
    this.#nearSelectors = this.#nearTerms.map(({ selector }) => selector);
    this.#otherTerms = terms.filter(({ kind }) => kind !== "near");
    if (this.#nearTerms.length > 0)
      for (const [node, pods] of census.podsOnNodes(...this.#nearSelectors)) this.#countNear(node, pods);
    for (const term of this.#otherTerms)
      for (const [node, pods] of census.podsOnNodes(term.selector)) this.#countOwn(term, node, pods);
    for (const [term, node, pods] of stated.selecting(pod)) this.#countTheirs(term, node, pods);
  }

  /** Whether the pods that are placed, or the next ones of its own kind, can draw it to a node or put it off one. */
  get hasPreferences(): boolean {
    const prefers = this.#otherTerms.some(({ kind }) => kind === "preferred");
    return prefers || this.#nearTerms.length > 0 || !this.#preference.isEmpty;
  }

  /** Those of the pods that it must be near. */
  get awaited(): readonly PodSelector[] {
    return this.#nearSelectors;
  }

  /** @param change 1 as the other pod comes, -1 as it goes. */
  countPod(other: Pod, node: Node, change: number): void {
    const { census } = this;
    if (census.selectsAll(this.#nearSelectors, other)) this.#countNear(node, change);
    for (const term of this.#otherTerms) if (census.selects(term.selector, other)) this.#countOwn(term, node, change);
    for (const term of termsOf(other))
      if (census.selects(term.selector, this.pod)) this.#countTheirs(term, node, change);
  }

  reject(node: Node): Rejection | undefined {
    if (this.#nearTerms.length > 0 && !this.#isNear(node)) return NOT_NEAR;
    if (this.#apart.sum(node) > 0) return NOT_APART;
    return this.#unwelcome.sum(node) > 0 ? NOT_WELCOME : undefined;
  }

  preferenceFor(node: Node): number {
    return this.#preference.sum(node);
  }

  #isNear(node: Node): boolean {
    // The first of a group that must be together has nobody to be near, and may go to any domain.
    const isFirst = this.#near.isEmpty && this.census.selectsAll(this.#nearSelectors, this.pod);
    return this.#nearTerms.every(({ topologyKey }) =>
      isFirst ? node.metadata.labels?.[topologyKey] !== undefined : this.#near.get(topologyKey, node) > 0,
    );
  }

  #countNear(node: Node, pods: number): void {
    for (const { topologyKey } of this.#nearTerms) this.#near.add(topologyKey, node, pods);
  }

  #countOwn({ kind, topologyKey, weight }: Term, node: Node, pods: number): void {
    if (kind === "apart") this.#apart.add(topologyKey, node, pods);
    else this.#preference.add(topologyKey, node, pods * weight);
  }

  #countTheirs({ kind, topologyKey, weight }: Term, node: Node, pods: number): void {
    if (kind === "apart") this.#unwelcome.add(topologyKey, node, pods);
    else this.#preference.add(topologyKey, node, pods * weight);
  }
}

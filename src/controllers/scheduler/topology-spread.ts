import { matchesNodeAffinity, matchesSelector } from "../../objects/selector";
import type { Node, Pod, TopologySpreadConstraint } from "../../objects/types";
import type { SchedulerCache } from "./cache";
import { isEmptySelector, withOwnLabels, type Census, type PodSelector } from "./census";
import { crowded, forbiddingTaint, unsuitable, type Rejection } from "./filters";
import { count } from "./node-info";

const SKEWED = "node(s) didn't match pod topology spread constraints";
const TOO_SKEWED = crowded(SKEWED);
const NO_DOMAIN = unsuitable(`${SKEWED} (missing required label)`);

export function hasLabels({ metadata: { labels } }: Node, keys: readonly string[]): boolean {
  return keys.every((key) => labels?.[key] !== undefined);
}

export function constraintsOf({ spec }: Pod, action: "DoNotSchedule" | "ScheduleAnyway"): TopologySpreadConstraint[] {
  return spec.topologySpreadConstraints?.filter(({ whenUnsatisfiable }) => whenUnsatisfiable === action) ?? [];
}

/** By default a tainted node counts, and so a zone that is down still does. */
export function isInSpread(
  node: Node,
  { spec }: Pod,
  { nodeAffinityPolicy = "Honor", nodeTaintsPolicy = "Ignore" }: TopologySpreadConstraint,
  requiredKeys: readonly string[],
): boolean {
  if (!hasLabels(node, requiredKeys)) return false;
  if (nodeAffinityPolicy === "Honor" && !matchesNodeAffinity(spec, node)) return false;
  return nodeTaintsPolicy === "Ignore" || !forbiddingTaint(spec, node);
}

/** How the pods that one constraint selects lie over its domains. */
export class Spread {
  readonly selector: PodSelector;
  protected readonly podsByDomain = new Map<string, number>();

  /** @param requiredKeys A node that lacks any of these labels is in no domain. */
  constructor(
    readonly constraint: TopologySpreadConstraint,
    protected readonly pod: Pod,
    private readonly requiredKeys: readonly string[],
    private readonly census: Census,
  ) {
    const { namespace = "", labels } = pod.metadata;
    const stated = withOwnLabels(constraint, labels);
    // Here, unlike elsewhere, an empty selector counts no pod (podtopologyspread/common.go).
    const labelSelector = isEmptySelector(stated) ? undefined : stated;
    this.selector = { namespaces: [namespace], labelSelector, skipsTerminating: true };
    for (const [node, pods] of census.podsOnNodes(this.selector)) this.#add(node, pods);
  }

  domainOf({ metadata }: Node): string | undefined {
    return metadata.labels?.[this.constraint.topologyKey];
  }

  podsIn(domain: string): number {
    return this.podsByDomain.get(domain) ?? 0;
  }

  /** @param change 1 as the other pod comes, -1 as it goes. */
  countPod(other: Pod, node: Node, change: number): void {
    if (this.census.selects(this.selector, other)) this.#add(node, change);
  }

  protected includes(node: Node): boolean {
    return isInSpread(node, this.pod, this.constraint, this.requiredKeys);
  }

  #add(node: Node, pods: number): void {
    const domain = this.domainOf(node);
    if (domain !== undefined && this.includes(node)) count(this.podsByDomain, domain, pods);
  }
}

/** A constraint with `DoNotSchedule`. */
export class RequiredSpread extends Spread {
  readonly #domains: number;
  readonly #countsItself: boolean;
  #fewest: number | undefined;

  static allOf(pod: Pod, census: Census, cache: SchedulerCache): RequiredSpread[] {
    const constraints = constraintsOf(pod, "DoNotSchedule");
    const keys = constraints.map(({ topologyKey }) => topologyKey);
    return constraints.map((constraint) => new RequiredSpread(constraint, pod, keys, census, cache));
  }

  private constructor(
    constraint: TopologySpreadConstraint,
    pod: Pod,
    requiredKeys: readonly string[],
    census: Census,
    cache: SchedulerCache,
  ) {
    super(constraint, pod, requiredKeys, census);
    const included = cache.nodes.filter(({ node }) => this.includes(node));
    this.#domains = new Set(included.map(({ node }) => this.domainOf(node))).size;
    this.#countsItself = matchesSelector(constraint.labelSelector, pod.metadata.labels);
  }

  override countPod(other: Pod, node: Node, change: number): void {
    super.countPod(other, node, change);
    this.#fewest = undefined;
  }

  reject(node: Node): Rejection | undefined {
    const domain = this.domainOf(node);
    if (domain === undefined) return NO_DOMAIN;
    this.#fewest ??= this.#fewestInADomain();
    const skew = this.podsIn(domain) + Number(this.#countsItself) - this.#fewest;
    return skew > this.constraint.maxSkew ? TOO_SKEWED : undefined;
  }

  /** A domain that `minDomains` wants and the cluster lacks is an empty one. */
  #fewestInADomain(): number {
    const domains = Math.max(this.#domains, this.constraint.minDomains ?? 1);
    return this.podsByDomain.size < domains ? 0 : Math.min(...this.podsByDomain.values());
  }
}

import type { ApiServer } from "../../apiserver/api-server";
import { SelectorIndex } from "../../apiserver/labels";
import type { LabelSelector, Node, Pod, ReplicaSet, Service, TopologySpreadConstraint } from "../../objects/types";
import { ZONE } from "./cache";
import { isEmptySelector, type Census } from "./census";
import type { KnownNode } from "./node-info";
import { constraintsOf, hasLabels, Spread } from "./topology-spread";

const HOSTNAME = "kubernetes.io/hostname";
const DEFAULT_SKEWS = [
  { topologyKey: HOSTNAME, maxSkew: 3 },
  { topologyKey: ZONE, maxSkew: 5 },
];

/** The constraints of a pod that states none. */
export class DefaultConstraints {
  #services: SelectorIndex<Service> | undefined;

  constructor(private readonly api: ApiServer) {}

  for(pod: Pod): TopologySpreadConstraint[] {
    const labelSelector = this.#peersOf(pod);
    if (isEmptySelector(labelSelector)) return [];
    return DEFAULT_SKEWS.map((skew) => ({ labelSelector, whenUnsatisfiable: "ScheduleAnyway", ...skew }));
  }

  /** What its Services and its ReplicaSet or StatefulSet all select. A Job gives its pods no peers (helper/spread.go). */
  #peersOf(pod: Pod): LabelSelector {
    this.#services ??= new SelectorIndex(
      this.api.of("Service"),
      ({ spec }) => spec.selector && { matchLabels: spec.selector },
    );
    const ofServices = this.#services.selecting(pod).flatMap(({ spec }) => Object.entries(spec.selector ?? {}));
    const owner = this.api.controllerOf(pod);
    const isSet = owner?.apiVersion === "apps/v1" && ["ReplicaSet", "StatefulSet"].includes(owner.kind);
    const ofOwner = isSet ? (owner as ReplicaSet).spec.selector : undefined;
    return { ...ofOwner, matchLabels: { ...Object.fromEntries(ofServices), ...ofOwner?.matchLabels } };
  }
}

/** The score for `ScheduleAnyway`, or for the default constraints. */
export class PreferredSpread {
  readonly #spreads: readonly Spread[];
  /** Only the defaults put up with a node that lacks one of their labels. */
  readonly #requiredKeys: readonly string[];

  constructor(pod: Pod, census: Census, defaults: DefaultConstraints) {
    const stated = constraintsOf(pod, "ScheduleAnyway");
    const constraints = pod.spec.topologySpreadConstraints?.length ? stated : defaults.for(pod);
    this.#requiredKeys = stated.map(({ topologyKey }) => topologyKey);
    this.#spreads = constraints.map((constraint) => new Spread(constraint, pod, this.#requiredKeys, census));
  }

  placed(pod: Pod, node: Node): void {
    for (const spread of this.#spreads) spread.countPod(pod, node, 1);
  }

  /** From 0 to 100 for each node, by upstream's formula (podtopologyspread/scoring.go). */
  score(candidates: readonly KnownNode[]): number[] {
    const isScored = candidates.map(({ node }) => hasLabels(node, this.#requiredKeys));
    const scored = candidates.filter((_, index) => isScored[index]);
    const parts = this.#spreads.map((spread) => crowdingBy(spread, scored));
    const crowding = scored.map((_, index) => Math.round(parts.reduce((sum, part) => sum + (part[index] ?? 0), 0)));

    const [least, most] = [Math.min(...crowding), Math.max(...crowding)];
    const scores = crowding.map((each) => (most === 0 ? 100 : Math.floor((100 * (most + least - each)) / most)));
    let next = 0;
    return isScored.map((is) => (is ? (scores[next++] ?? 0) : 0));
  }
}

/** A pod weighs more the more domains there are, and a larger `maxSkew` waters the differences down. */
function crowdingBy(spread: Spread, candidates: readonly KnownNode[]): number[] {
  const { topologyKey, maxSkew } = spread.constraint;
  const domains = candidates.map(({ node }) => spread.domainOf(node));
  const size = topologyKey === HOSTNAME ? domains.length : new Set(domains).size;
  const weight = Math.log(size + 2);
  return domains.map((domain) => (domain === undefined ? 0 : spread.podsIn(domain) * weight + maxSkew - 1));
}

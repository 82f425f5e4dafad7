import type { Cluster } from "../../apiserver/cluster";
import type { KnownKind } from "../../apiserver/kind-registry";
import { parseKubernetesVersion, type Rules } from "../../versions/rules";
import { builtInResources } from "./built-in";
import { customResources } from "./custom";
import type { Resource } from "./resource";

export type { PrinterColumn, Resource } from "./resource";

function keyOf(group: string, version: string, plural: string): string {
  return `${group}/${version}/${plural}`;
}

/** Simulations of one release share their rules, and so their servers can share this. */
const builtInByRules = new WeakMap<Rules, ReadonlyMap<string, Resource>>();

function indexBuiltIn(kubernetesVersion: string, rules: Rules): Map<string, Resource> {
  const resources = builtInResources(parseKubernetesVersion(kubernetesVersion), rules);
  return new Map(resources.map((resource) => [keyOf(resource.group, resource.version, resource.plural), resource]));
}

/** The resources that a server has. It follows the simulation's custom kinds as they come and go. */
export class Catalog {
  readonly #builtIn: ReadonlyMap<string, Resource>;
  readonly #custom = new WeakMap<KnownKind, readonly Resource[]>();

  constructor(
    private readonly cluster: Cluster,
    kubernetesVersion: string,
  ) {
    this.#builtIn = builtInByRules.get(cluster.rules) ?? indexBuiltIn(kubernetesVersion, cluster.rules);
    builtInByRules.set(cluster.rules, this.#builtIn);
  }

  /** Kubernetes' own come first. */
  get all(): Resource[] {
    return [...this.#builtIn.values(), ...this.#unshadowed(this.cluster.api.kinds.customKinds)];
  }

  inGroup(group: string): Resource[] {
    const builtIn = [...this.#builtIn.values()].filter((each) => each.group === group);
    return [...builtIn, ...this.#unshadowed(this.cluster.api.kinds.customKindsIn(group))];
  }

  /** @param group The core group is "". */
  find(group: string, version: string, plural: string): Resource | undefined {
    const builtIn = this.#builtIn.get(keyOf(group, version, plural));
    if (builtIn) return builtIn;
    const known = this.cluster.api.kinds.customKindAt(group, plural);
    return known && this.#resourcesOf(known).find((resource) => resource.version === version);
  }

  #unshadowed(kinds: readonly KnownKind[]): Resource[] {
    return kinds
      .flatMap((known) => this.#resourcesOf(known))
      .filter(({ group, version, plural }) => !this.#builtIn.has(keyOf(group, version, plural)));
  }

  #resourcesOf(known: KnownKind): readonly Resource[] {
    const resources = this.#custom.get(known) ?? customResources(known);
    this.#custom.set(known, resources);
    return resources;
  }
}

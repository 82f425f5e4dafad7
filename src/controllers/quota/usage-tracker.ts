import type { Cluster } from "../../apiserver/cluster";
import { isPod } from "../../objects/pod";
import { addResources, formatResourceList, subtractResources, ZERO, type Resources } from "../../objects/quantity";
import type { KubeObject, Pod, ResourceList, ResourceQuota } from "../../objects/types";
import { chargedUntil, isCharged, usageOf } from "./charges";

/** The running total of one quota, which spares a recount the walk over its namespace. */
export class UsageTracker {
  /** No pod's charge expires until after this instant. It may be too early, but never too late. */
  firstExpiry = Infinity;

  #total: Resources;
  #printed: { readonly total: Resources; readonly list: ResourceList } | undefined;
  readonly #usageByUid = new Map<string, Resources>();
  /** The terminating pods that are still in the total. */
  readonly #expiring = new Map<string, Pod>();

  /** @param quota Only its name and spec are read: a new spec needs a new tracker. */
  constructor(
    private readonly cluster: Cluster,
    readonly quota: ResourceQuota,
  ) {
    this.#total = new Map(Object.keys(quota.spec.hard ?? {}).map((name) => [name, ZERO]));
    for (const object of cluster.api.inNamespace(quota.metadata.namespace ?? "")) this.count(object);
  }

  get total(): ResourceList {
    const total = this.#total;
    if (this.#printed?.total !== total) this.#printed = { total, list: formatResourceList(total) };
    return this.#printed.list;
  }

  count(object: KubeObject): void {
    this.uncount(object);
    const usage = usageOf(this.cluster, this.quota, object);
    if (usage.size === 0) return;
    this.#usageByUid.set(object.metadata.uid, usage);
    this.#total = addResources(this.#total, usage);
    if (!isPod(object) || !isCharged(this.cluster, object)) return;
    const until = chargedUntil(this.cluster, object);
    if (until < Infinity) this.#expiring.set(object.metadata.uid, object);
    this.firstExpiry = Math.min(this.firstExpiry, until);
  }

  uncount({ metadata: { uid } }: KubeObject): void {
    const usage = this.#usageByUid.get(uid);
    if (!usage) return;
    this.#usageByUid.delete(uid);
    this.#total = subtractResources(this.#total, usage);
    if (this.#expiring.delete(uid) && this.#expiring.size === 0) this.firstExpiry = Infinity;
  }

  /** Whether the total still holds a terminating pod's charge. */
  holdsTerminating(pod: Pod): boolean {
    return this.#expiring.has(pod.metadata.uid);
  }

  /** Takes out the pods whose time has passed, and returns them. */
  releaseExpired(): Pod[] {
    if (this.cluster.clock.now <= this.firstExpiry) return [];
    const expired = [...this.#expiring.values()].filter((pod) => !isCharged(this.cluster, pod));
    for (const pod of expired) this.count(pod);
    this.firstExpiry = Infinity;
    for (const pod of this.#expiring.values())
      this.firstExpiry = Math.min(this.firstExpiry, chargedUntil(this.cluster, pod));
    return expired;
  }
}

import type { Cluster } from "../../apiserver/cluster";
import { isPod } from "../../objects/pod";
import { addResources, formatResourceList, subtractResources, ZERO, type Resources } from "../../objects/quantity";
import type { KubeObject, Pod, ResourceList, ResourceQuota } from "../../objects/types";
import { chargedUntil, isCharged, usageOf } from "./charges";

/** The running total of one quota, which spares a recount the walk over its namespace. */
export class Ledger {
  /** No pod's charge lapses until after this instant. It may be too early, but never too late. */
  firstLapse = Infinity;

  #total: Resources;
  #printed: { readonly total: Resources; readonly list: ResourceList } | undefined;
  readonly #entries = new Map<string, Resources>();
  /** The terminating pods that are still in the total. */
  readonly #lapsing = new Map<string, Pod>();

  /** @param quota Only its name and spec are read: a new spec needs a new ledger. */
  constructor(
    private readonly cluster: Cluster,
    readonly quota: ResourceQuota,
  ) {
    this.#total = new Map(Object.keys(quota.spec.hard ?? {}).map((name) => [name, ZERO]));
    for (const object of cluster.api.inNamespace(quota.metadata.namespace ?? "")) this.enter(object);
  }

  get total(): ResourceList {
    const total = this.#total;
    if (this.#printed?.total !== total) this.#printed = { total, list: formatResourceList(total) };
    return this.#printed.list;
  }

  enter(object: KubeObject): void {
    this.strike(object);
    const usage = usageOf(this.cluster, this.quota, object);
    if (usage.size === 0) return;
    this.#entries.set(object.metadata.uid, usage);
    this.#total = addResources(this.#total, usage);
    if (!isPod(object) || !isCharged(this.cluster, object)) return;
    const until = chargedUntil(this.cluster, object);
    if (until < Infinity) this.#lapsing.set(object.metadata.uid, object);
    this.firstLapse = Math.min(this.firstLapse, until);
  }

  strike({ metadata: { uid } }: KubeObject): void {
    const usage = this.#entries.get(uid);
    if (!usage) return;
    this.#entries.delete(uid);
    this.#total = subtractResources(this.#total, usage);
    if (this.#lapsing.delete(uid) && this.#lapsing.size === 0) this.firstLapse = Infinity;
  }

  /** Whether the total still holds a terminating pod's charge. */
  holdsTerminating(pod: Pod): boolean {
    return this.#lapsing.has(pod.metadata.uid);
  }

  /** Takes out the pods whose time has passed, and returns them. */
  releaseLapsed(): Pod[] {
    if (this.cluster.clock.now <= this.firstLapse) return [];
    const lapsed = [...this.#lapsing.values()].filter((pod) => !isCharged(this.cluster, pod));
    for (const pod of lapsed) this.enter(pod);
    this.firstLapse = Infinity;
    for (const pod of this.#lapsing.values())
      this.firstLapse = Math.min(this.firstLapse, chargedUntil(this.cluster, pod));
    return lapsed;
  }
}

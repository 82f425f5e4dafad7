import type { Cluster } from "../../apiserver/cluster";
import type { KubeObject } from "../../objects/types";
import type { History } from "../watch/history";

/** Enough for a few clients that page at once. One that has been dropped is made again. */
const MOST_KEPT = 8;

function keyOf({ metadata }: KubeObject): string {
  return `${metadata.namespace ?? ""}/${metadata.name}`;
}

/** A kind's objects as they were at one resource version, so that the pages of a list fit together. */
export class Snapshots {
  readonly #kept = new Map<string, readonly KubeObject[]>();

  constructor(
    private readonly cluster: Cluster,
    private readonly history: History,
  ) {}

  current(groupKind: string, namespace: string | undefined): KubeObject[] {
    return sorted(this.#byKey(groupKind, namespace));
  }

  /** @param revision One that the kind's history reaches. */
  at(revision: number, groupKind: string, namespace: string | undefined): readonly KubeObject[] {
    const id = `${revision}/${groupKind}/${namespace ?? ""}`;
    const kept = this.#kept.get(id);
    if (kept) return kept;

    const objects = this.#byKey(groupKind, namespace);
    const later = this.history.of(groupKind).after(revision);
    for (const { previous, object } of later.reverse()) {
      if (namespace !== undefined && object.metadata.namespace !== namespace) continue;
      if (previous) objects.set(keyOf(object), previous);
      else objects.delete(keyOf(object));
    }
    const snapshot = sorted(objects);
    this.#kept.set(id, snapshot);
    for (const oldest of [...this.#kept.keys()].slice(0, -MOST_KEPT)) this.#kept.delete(oldest);
    return snapshot;
  }

  #byKey(groupKind: string, namespace: string | undefined): Map<string, KubeObject> {
    const { api } = this.cluster;
    const recorded = groupKind === "Event" ? api.events.list() : [];
    const here = recorded.filter(({ metadata }) => namespace === undefined || metadata.namespace === namespace);
    return new Map([...api.of(groupKind).list(namespace), ...here].map((object) => [keyOf(object), object]));
  }
}

/** In the order of their keys in etcd. */
export function inKeyOrder(objects: readonly KubeObject[]): KubeObject[] {
  return sorted(new Map(objects.map((object) => [keyOf(object), object])));
}

function sorted(objects: ReadonlyMap<string, KubeObject>): KubeObject[] {
  return [...objects].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object);
}

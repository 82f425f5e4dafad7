import { getOrCreate } from "../objects/plain";
import type { EndpointSlice, Event, KubeObject } from "../objects/types";
import type { TraceRecord, TraceType } from "./records";

/** Records that are wanted together. Each list adds its own. */
export interface TraceQuery {
  readonly types?: readonly TraceType[];
  /** An object's versions, its Events and, for a pod, what its kubelet did. */
  readonly uids?: readonly string[];
  /** The versions of the objects that have one of these UIDs for an owner. */
  readonly owners?: readonly string[];
  /** From `nameKey`: the steps on an object, the decisions on it, its creation, and all that happens to a node. */
  readonly names?: readonly string[];
}

/** @param ref As in `pod/web`. */
export function nameKey(namespace: string | undefined, ref: string): string {
  return `${namespace ?? ""} ${ref}`;
}

/** Stands for every ResourceQuota of a namespace. */
export const ANY_QUOTA = "resourcequota/*";
/** Stands for the steps on every node. */
export const ANY_NODE = "node/*";

function isEvent(object: KubeObject): object is Event {
  return object.kind === "Event";
}

function isSlice(object: KubeObject): object is EndpointSlice {
  return object.kind === "EndpointSlice" && "endpoints" in object && Array.isArray(object.endpoints);
}

/** A trace's records by what they are about, so that a question about one object does not read them all. */
export class TraceIndex {
  readonly #records: TraceRecord[] = [];
  /** Those that have an id. Their ids are consecutive. */
  readonly #numbered: TraceRecord[] = [];
  readonly #objects = new Map<string, KubeObject>();
  // These hold places in the trace, by which several lists can be merged.
  readonly #byType = new Map<string, number[]>();
  readonly #byUid = new Map<string, number[]>();
  readonly #byOwner = new Map<string, number[]>();
  readonly #byName = new Map<string, number[]>();
  readonly #slicesByPod = new Map<string | undefined, Set<string>>();

  get size(): number {
    return this.#records.length;
  }

  /** The marker that stands in place of the oldest records, if they have been dropped. */
  get truncation(): TraceRecord<"trace.truncated"> | undefined {
    const [first] = this.#records;
    return first?.type === "trace.truncated" ? first : undefined;
  }

  /** The last version of each object but the Events, by UID. */
  get objects(): ReadonlyMap<string, KubeObject> {
    return this.#objects;
  }

  byId(id: number | undefined): TraceRecord | undefined {
    const firstId = this.#numbered[0]?.id;
    return id === undefined || firstId === undefined ? undefined : this.#numbered[id - firstId];
  }

  /** In the order of the trace. */
  select({ types = [], uids = [], owners = [], names = [] }: TraceQuery): TraceRecord[] {
    const lists = [
      ...types.map((type) => this.#byType.get(type)),
      ...uids.map((uid) => this.#byUid.get(uid)),
      ...owners.map((uid) => this.#byOwner.get(uid)),
      ...names.map((name) => this.#byName.get(name)),
    ].filter((list) => list !== undefined);
    const places = lists.length === 1 ? lists[0] : [...new Set(lists.flat())].sort((a, b) => a - b);
    return places?.map((place) => this.#records[place]).filter((record) => record !== undefined) ?? [];
  }

  /** Of the objects that these own, those that they own in turn, and so on: each version that names an owner. */
  descendantsOf(uids: readonly string[]): KubeObject[] {
    const versionsOwnedBy = (owners: readonly string[]): KubeObject[] =>
      this.select({ owners }).flatMap((record) => ("object" in record ? record.object : []));
    const family = new Set(uids);
    for (const uid of family)
      if (this.#byOwner.has(uid)) for (const { metadata } of versionsOwnedBy([uid])) family.add(metadata.uid);
    return versionsOwnedBy([...family]);
  }

  /** The UIDs of the EndpointSlices that have listed the pod. */
  slicesOf(uid: string): string[] {
    return [...(this.#slicesByPod.get(uid) ?? [])];
  }

  add(record: TraceRecord): void {
    this.#records.push(record);
    if (record.id !== undefined) this.#numbered.push(record);
    this.#file(this.#byType, record.type);
    if ("object" in record) this.#addVersion(record.object, record.type === "object.added");
    else if ("uid" in record) this.#file(this.#byUid, record.uid);
    else if ("node" in record) this.#fileName(undefined, `node/${record.node}`);
    else if ("subject" in record) this.#fileName(record.namespace, record.subject);
    else if ("target" in record) this.#addStep(record);
  }

  #addStep({ namespace, target }: TraceRecord<"request.made">): void {
    this.#fileName(namespace, target);
    if (target.startsWith("node/")) this.#fileName(undefined, ANY_NODE);
  }

  #addVersion(object: KubeObject, isNew: boolean): void {
    const { kind, metadata } = object;
    for (const owner of metadata.ownerReferences ?? []) this.#file(this.#byOwner, owner.uid);
    if (isEvent(object)) return this.#addEvent(object);
    this.#objects.set(metadata.uid, object);
    this.#file(this.#byUid, metadata.uid);
    if (isNew || kind === "Node") this.#fileName(metadata.namespace, `${kind.toLowerCase()}/${metadata.name}`);
    if (kind === "ResourceQuota") this.#fileName(metadata.namespace, ANY_QUOTA);
    if (isSlice(object))
      for (const { targetRef } of object.endpoints)
        getOrCreate(this.#slicesByPod, targetRef?.uid, () => new Set()).add(metadata.uid);
  }

  #addEvent({ involvedObject: { kind, namespace, name, uid } }: Event): void {
    if (uid !== undefined) this.#file(this.#byUid, uid);
    if (kind === "Node") this.#fileName(namespace, `node/${name}`);
  }

  #fileName(namespace: string | undefined, ref: string): void {
    this.#file(this.#byName, nameKey(namespace, ref));
  }

  /** Files the newest record under the key. */
  #file(lists: Map<string, number[]>, key: string): void {
    const place = this.#records.length - 1;
    const list = lists.get(key);
    if (!list) lists.set(key, [place]);
    else if (list.at(-1) !== place) list.push(place);
  }
}

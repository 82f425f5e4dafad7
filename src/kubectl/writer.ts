import { assumeAbout, type Cluster } from "../apiserver/cluster";
import type { Cell } from "../apiserver/collection";
import { conflict } from "../apiserver/refusals";
import { decode, validate } from "../objects/decode";
import { isNamespaced, storageKind } from "../objects/kinds";
import { badRequest } from "../objects/manifest-error";
import { getField, isRecord, setField } from "../objects/plain";
import { typeOf, type Manifest, type Source } from "../objects/read";
import type { Draft, KubeObject, RawObject } from "../objects/types";
import { threeWayMerge } from "./merge";
import { applyPatch, type PatchType } from "./patch";

/** A valid object that is yet to be admitted and stored. */
export interface Change {
  readonly draft: Draft;
  /** The paths of the fields that this version dropped. */
  readonly dropped: readonly string[];
  /** What `apply` was given, for its next three-way merge. */
  readonly applied?: RawObject;
  /** The node of another cluster that an exported pod named. */
  readonly lostNode?: string;
}

/** The metadata that only the server sets. An object exported from a cluster has it, and it is ignored. */
const SERVER_FIELDS = [
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
] as const;
const NOT_APPLIED = [...SERVER_FIELDS, "managedFields", "selfLink", "namespace"];

function withIdentityOf<T extends object>(live: KubeObject, object: T): T {
  const metadata = getField(object, "metadata");
  const identity = Object.fromEntries(SERVER_FIELDS.map((field) => [field, live.metadata[field]]));
  return isRecord(metadata) ? { ...object, metadata: { ...metadata, ...identity } } : object;
}

/** `kubectl apply` and `kubectl patch`, each in two steps: a plan that changes nothing, and the writing of it. */
export class Writer {
  readonly #lastApplied = new WeakMap<Cell, RawObject>();

  constructor(private readonly cluster: Cluster) {}

  planApply(manifests: readonly Manifest[], namespace: string | undefined): Change[] {
    // A later document can be about the same object as an earlier one.
    const planned = new Map<string, Change>();
    return manifests.map(({ object, source }) => {
      const { apiVersion, kind } = typeOf(object, source);
      const stored = storageKind(apiVersion, kind);
      const scope = isNamespaced(stored) ? this.#namespaceOf(object, namespace, source) : undefined;
      const name = getField(object.metadata, "name");
      const key = `${stored}/${scope}/${name}`;
      const cell = typeof name === "string" ? this.cluster.api.store.of(stored).cell(scope, name) : undefined;
      const earlier = planned.get(key) ?? (cell && { draft: cell.object, applied: this.#lastApplied.get(cell) });

      if (cell) checkResourceVersion(object, cell.object);
      const applied = asApplied(object, scope, stored === "Node" && !earlier);
      const lostNode = earlier ? undefined : this.#nodeLeftBehind(object);
      if (lostNode) applied.spec = { ...(applied.spec as RawObject), nodeName: null };
      const merged = earlier ? threeWayMerge(earlier.applied, applied, earlier.draft) : applied;
      const change = { applied, lostNode, ...this.#validated(merged, earlier?.draft, source) };
      if (name !== undefined) planned.set(key, change);
      return change;
    });
  }

  planPatch(live: KubeObject, patch: unknown, type: PatchType): Change {
    const patched = applyPatch(live, patch, type);
    checkResourceVersion(patched, live);
    return this.#validated(withIdentityOf(live, patched), live);
  }

  /** Admission may still refuse it. */
  write({ draft, dropped, applied, lostNode }: Change): KubeObject {
    const { api } = this.cluster;
    const { name, namespace } = draft.metadata;
    const live = name === undefined ? undefined : api.store.collectionOf(draft).get(namespace, name);
    // `apply` leaves the status alone, and an earlier document may have changed it since the plan was made.
    const next = live && applied ? { ...draft, status: getField(live, "status") } : draft;
    const object = live ? api.update(withIdentityOf(live, next) as KubeObject) : api.create(draft);

    const cell = api.store.cell(object.metadata.uid);
    if (cell && applied) this.#lastApplied.set(cell, applied);
    for (const path of cell ? dropped : [])
      assumeAbout(this.cluster, object, "ignored", path, () => ({
        message: `This Kubernetes version silently drops ${path}.`,
      }));
    if (lostNode)
      assumeAbout(this.cluster, object, "absent", `node/${lostNode}`, () => ({
        message: `This exported pod ran on the node "${lostNode}", which is not here, and is scheduled afresh.`,
      }));
    return object;
  }

  #validated(raw: RawObject, previous: Draft | undefined, source?: Source): Change {
    const { rules } = this.cluster;
    const dropped: string[] = [];
    const draft = decode(raw, rules, source, (path) => dropped.push(path));
    validate(draft, rules, { previous, source });
    return { draft, dropped };
  }

  #namespaceOf(object: RawObject, requested: string | undefined, source: Source): string {
    const own = getField(object.metadata, "namespace");
    if (typeof own !== "string" || own === "") return requested ?? this.cluster.namespace;
    if (requested === undefined || requested === own) return own;
    const message = `the namespace from the provided object "${own}" does not match the namespace "${requested}"`;
    throw badRequest({ path: "metadata.namespace", message }, source);
  }

  /** A pod exported from a cluster names its node there. Left so, it would never start here. */
  #nodeLeftBehind({ kind, metadata, spec }: RawObject): string | undefined {
    const node = kind === "Pod" && getField(metadata, "uid") !== undefined ? getField(spec, "nodeName") : undefined;
    return typeof node === "string" && !this.cluster.api.nodes.get("", node) ? node : undefined;
  }
}

/** The part of a manifest that is the user's to set. Only a new Node's status is. */
function asApplied(object: RawObject, namespace: string | undefined, keepsStatus: boolean): RawObject {
  const metadata = without(isRecord(object.metadata) ? object.metadata : {}, NOT_APPLIED);
  if (namespace !== undefined) metadata.namespace = namespace;
  return Object.assign(without(object, keepsStatus ? [] : ["status"]), { metadata });
}

function without(object: RawObject, keys: readonly string[]): RawObject {
  const rest: RawObject = {};
  for (const key in object) if (!keys.includes(key)) setField(rest, key, object[key]);
  return rest;
}

function checkResourceVersion(object: RawObject, live: KubeObject): void {
  const stated = getField(object.metadata, "resourceVersion");
  if (stated && stated !== live.metadata.resourceVersion) throw conflict(live.kind, live.metadata.name);
}

import { assumeAbout, type Cluster } from "../apiserver/cluster";
import { kindDefinedBy } from "../apiserver/kind-registry";
import { SERVER_FIELDS, type Reviewed } from "../apiserver/review";
import { groupKindOf } from "../objects/kinds";
import { badRequest } from "../objects/manifest-error";
import { getField, isRecord, setField } from "../objects/plain";
import { typeOf, type Manifest, type Source } from "../objects/read";
import type { KubeObject, RawObject } from "../objects/types";
import { threeWayMerge } from "./merge";

/** One object of an `apply`, ready to be written. */
export interface Change extends Reviewed {
  /** What `apply` was given, for its next three-way merge. */
  readonly applied?: RawObject;
  /** The node of another cluster that an exported pod named. */
  readonly lostNode?: string;
}

type Earlier = Pick<Change, "draft" | "applied">;

const NOT_APPLIED = [...SERVER_FIELDS, "managedFields", "selfLink", "namespace"];

/** `kubectl apply`, in two steps: a plan that changes nothing, and the writing of it. */
export class Applier {
  /** By `api.live`, so that an entry goes with its object. */
  readonly #lastApplied = new WeakMap<object, RawObject>();

  constructor(private readonly cluster: Cluster) {}

  plan(manifests: readonly Manifest[], namespace: string | undefined): Change[] {
    const { api } = this.cluster;
    const definitions = manifests.flatMap(({ object }) => kindDefinedBy(object) ?? []);
    // A later document can be about the same object as an earlier one.
    const planned = new Map<string, Change>();
    return manifests.map((manifest) => {
      const { object, source } = manifest;
      const groupKind = groupKindOf(typeOf(object, source));
      const definition = definitions.findLast((each) => each.groupKind === groupKind);
      const isNamespaced = api.kinds.isNamespaced(groupKind, definition);
      const scope = isNamespaced ? this.#namespaceOf(object, namespace, source) : undefined;
      const name = getField(object.metadata, "name");
      const key = `${groupKind}/${scope}/${name}`;
      const earlier = planned.get(key) ?? this.#stored(groupKind, scope, name);
      const change = earlier
        ? this.#planUpdate(manifest, scope, earlier)
        : this.#planCreate(manifest, scope, groupKind);
      if (name !== undefined) planned.set(key, change);
      return change;
    });
  }

  /** Admission may still refuse it. */
  write(change: Change): KubeObject {
    const { api } = this.cluster;
    const { draft, applied, lostNode } = change;
    const object = api.write(api.named(draft) ? "replace" : "create", change);
    const live = api.live(object.metadata.uid);
    if (live && applied) this.#lastApplied.set(live, applied);
    if (lostNode)
      assumeAbout(this.cluster, object, "absent", `node/${lostNode}`, () => ({
        message: `This exported pod ran on the node "${lostNode}", which is not here, and is scheduled afresh.`,
      }));
    return object;
  }

  #stored(groupKind: string, namespace: string | undefined, name: unknown): Earlier | undefined {
    const { api } = this.cluster;
    const object = typeof name === "string" ? api.of(groupKind).get(namespace, name) : undefined;
    const live = object && api.live(object.metadata.uid);
    return live && { draft: live.object, applied: this.#lastApplied.get(live) };
  }

  #planCreate({ object, source }: Manifest, namespace: string | undefined, groupKind: string): Change {
    const applied = asApplied(object, namespace, groupKind === "Node");
    const lostNode = this.#nodeLeftBehind(object);
    if (lostNode) applied.spec = { ...(applied.spec as RawObject), nodeName: null };
    return { applied, lostNode, ...this.cluster.api.review({ verb: "create", object: applied, source }) };
  }

  #planUpdate({ object, source }: Manifest, namespace: string | undefined, earlier: Earlier): Change {
    const applied = asApplied(object, namespace, false);
    const previous = earlier.draft;
    const merged = threeWayMerge(earlier.applied, applied, previous);
    const resourceVersion = getField(object.metadata, "resourceVersion");
    merged.metadata = { ...(merged.metadata as RawObject), resourceVersion };
    return { applied, ...this.cluster.api.review({ verb: "replace", previous, object: merged, source }) };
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

import { assumeAbout, type Cluster } from "../apiserver/cluster";
import { kindDefinedBy } from "../apiserver/kind-registry";
import { SERVER_FIELDS, type Reviewed } from "../apiserver/review";
import { groupKindOf } from "../objects/kinds";
import { badRequest } from "../objects/manifest-error";
import { getField, isRecord, without } from "../objects/plain";
import { typeOf, type Manifest, type Source } from "../objects/read";
import type { KubeObject, RawObject } from "../objects/types";
import { fitForCluster, isExported, type Destination, type Removed } from "./exported";
import { threeWayMerge } from "./merge";
import { countKinds, leaveToControllers, type OwningManifest } from "./owned";

/** One object of an `apply`, ready to be written. */
export interface Change extends Reviewed, Removed, Pick<OwningManifest, "owns"> {
  /** What `apply` was given, for its next three-way merge. */
  readonly applied?: RawObject;
  /** See `foreignOrigin`. */
  readonly origin?: string;
}

type Earlier = Pick<Change, "draft" | "applied" | "origin">;

const NOT_APPLIED = [...SERVER_FIELDS, "managedFields", "selfLink", "namespace"];

/** `kubectl apply`, in two steps: a plan that changes nothing, and the writing of it. */
export class Applier {
  /** By `api.live`, so that an entry goes with its object. */
  readonly #lastApplied = new WeakMap<object, RawObject>();
  readonly #origins = new WeakMap<object, string>();

  constructor(private readonly cluster: Cluster) {}

  /** The manifests that are to be planned, out of all those of one input. */
  leaveToControllers<T extends Manifest>(manifests: readonly T[], namespace?: string): (T & OwningManifest)[] {
    return leaveToControllers(manifests, namespace ?? this.cluster.namespace, (uid) => this.#wasMadeHere(uid));
  }

  plan(manifests: readonly OwningManifest[], namespace: string | undefined): Change[] {
    const { api } = this.cluster;
    const definitions = manifests.flatMap(({ object }) => kindDefinedBy(object) ?? []);
    const newNodes = new Set(
      manifests.filter(({ object }) => object.kind === "Node").map(({ object }) => getField(object.metadata, "name")),
    );
    const hasNode = (name: string): boolean => newNodes.has(name) || api.nodes.get("", name) !== undefined;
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
      const change = { owns: manifest.owns, ...this.#planOne(manifest, groupKind, scope, hasNode, earlier) };
      if (name !== undefined) planned.set(key, change);
      return change;
    });
  }

  /** Admission may still refuse it. */
  write(change: Change): KubeObject {
    const { api } = this.cluster;
    const { draft, applied, origin } = change;
    const object = api.write(api.named(draft) ? "replace" : "create", change);
    const live = api.live(object.metadata.uid);
    if (live && applied) this.#lastApplied.set(live, applied);
    if (live && origin) this.#origins.set(live, origin);
    this.#noteWhatWasLeftOut(object, change);
    return object;
  }

  #noteWhatWasLeftOut(object: KubeObject, { lostNode, hadEphemeralContainers, owns }: Change): void {
    if (lostNode)
      assumeAbout(this.cluster, object, "absent", `node/${lostNode}`, () => ({
        message: `This exported pod ran on the node "${lostNode}", which is not in the simulation, so the pod is scheduled again.`,
      }));
    if (hadEphemeralContainers)
      assumeAbout(this.cluster, object, "exported", "ephemeralContainers", () => ({
        message: "This exported pod had ephemeral containers. They are left out, since no new pod can have any.",
      }));
    if (owns)
      assumeAbout(this.cluster, object, "exported", object.kind.toLowerCase(), () => ({
        message: `The input also holds what this ${object.kind} owns (${countKinds(owns)}). Those objects are not applied: its controller creates its own.`,
      }));
  }

  /** UIDs follow from the seed, so an export of another simulation can name one that is in use here. */
  #wasMadeHere(uid: string): boolean {
    const { api } = this.cluster;
    const object = api.byUid(uid);
    const isImported = ({ metadata }: KubeObject): boolean => this.#origins.has(api.live(metadata.uid) ?? {});
    return object !== undefined && !api.lineage(object).some(isImported);
  }

  #stored(groupKind: string, namespace: string | undefined, name: unknown): Earlier | undefined {
    const { api } = this.cluster;
    const object = typeof name === "string" ? api.of(groupKind).get(namespace, name) : undefined;
    const live = object && api.live(object.metadata.uid);
    return live && { draft: live.object, applied: this.#lastApplied.get(live), origin: this.#origins.get(live) };
  }

  #planOne(
    manifest: Manifest,
    groupKind: string,
    namespace: string | undefined,
    hasNode: Destination["hasNode"],
    earlier?: Earlier,
  ): Change {
    const { api } = this.cluster;
    const { source } = manifest;
    const previous = earlier?.draft;
    const origin = foreignOrigin(manifest.object, earlier);
    const { object, ...removed } =
      origin && isExported(manifest.object)
        ? fitForCluster(groupKind, manifest.object, { hasNode, stored: previous })
        : { object: manifest.object };
    const applied = asApplied(object, namespace, groupKind === "Node" && !previous);
    if (!previous) return { applied, origin, ...removed, ...api.review({ verb: "create", object: applied, source }) };

    const merged = threeWayMerge(earlier.applied, applied, previous);
    const resourceVersion = origin ? undefined : getField(object.metadata, "resourceVersion");
    merged.metadata = { ...(merged.metadata as RawObject), resourceVersion };
    return { applied, origin, ...api.review({ verb: "replace", previous, object: merged, source }) };
  }

  #namespaceOf(object: RawObject, requested: string | undefined, source: Source): string {
    const own = getField(object.metadata, "namespace");
    if (typeof own !== "string" || own === "") return requested ?? this.cluster.namespace;
    if (requested === undefined || requested === own) return own;
    const message = `the namespace from the provided object "${own}" does not match the namespace "${requested}"`;
    throw badRequest({ path: "metadata.namespace", message }, source);
  }
}

/**
 * What marks a manifest as another cluster's: its UID or, without one, its resource version. One that was read from
 * the stored object has no such mark, and only its version says which state the user means to change.
 */
function foreignOrigin({ metadata }: RawObject, earlier: Earlier | undefined): string | undefined {
  const [uid, resourceVersion] = [getField(metadata, "uid"), getField(metadata, "resourceVersion")];
  if (!uid && !resourceVersion) return undefined;
  const origin = String(uid || resourceVersion);
  const isForeign = !earlier || origin === earlier.origin || (!!uid && uid !== earlier.draft.metadata.uid);
  return isForeign ? origin : undefined;
}

/** The part of a manifest that is the user's to set. Only a new Node's status is. */
function asApplied(object: RawObject, namespace: string | undefined, keepsStatus: boolean): RawObject {
  const metadata = without(isRecord(object.metadata) ? object.metadata : {}, NOT_APPLIED);
  if (namespace !== undefined) metadata.namespace = namespace;
  return Object.assign(without(object, keepsStatus ? [] : ["status"]), { metadata });
}

// `kubectl get all` lists a Deployment, its ReplicaSets and their pods. Were they all applied, each controller would
// make its own beside them, since they name their owners by the UIDs of another cluster.
import { groupKindOf } from "../objects/kinds";
import { ownersOf } from "../objects/owners";
import { fieldAt, getOrCreate, isRecord } from "../objects/plain";
import { controllerOf } from "../objects/pod";
import { typeOf, type Manifest } from "../objects/read";
import type { KubeObject } from "../objects/types";

/**
 * What the simulator's controllers make for each kind, themselves or through another. A StatefulSet's claims are not
 * listed, since it takes them by name.
 */
const MAKES: ReadonlyMap<string, readonly string[]> = new Map([
  ["Deployment", ["ReplicaSet", "Pod"]],
  ["ReplicaSet", ["Pod"]],
  ["StatefulSet", ["Pod", "ControllerRevision"]],
  ["DaemonSet", ["Pod", "ControllerRevision"]],
  ["CronJob", ["Job", "Pod"]],
  ["Job", ["Pod"]],
  ["Pod", ["PersistentVolumeClaim"]],
  ["Service", ["EndpointSlice"]],
]);

export interface OwningManifest extends Manifest {
  /** The kind of each object of the input that is left to this one's controller. */
  readonly owns?: readonly string[];
}

function kindOf({ object, source }: Manifest): string {
  return groupKindOf(typeOf(object, source));
}

/** The metadata, if its owner references can be read. Whatever else is wrong with it is for validation to say. */
function ownedMetadata({ object }: Manifest): Partial<KubeObject["metadata"]> | undefined {
  const references = fieldAt(object, "metadata.ownerReferences");
  return Array.isArray(references) && references.every(isRecord) ? (object.metadata as object) : undefined;
}

/**
 * The manifests without those that a controller among them will make anew.
 * @param namespace That of the objects that name none.
 * @param isOwnerHere Whether a UID is that of an object of this simulation, whose dependents are in order.
 */
export function leaveToControllers<T extends Manifest>(
  manifests: readonly T[],
  namespace: string,
  isOwnerHere: (uid: string) => boolean,
): (T & OwningManifest)[] {
  if (!manifests.some(ownedMetadata)) return [...manifests];
  const keyOf = ({ object }: Manifest, kind: string, name: unknown): string =>
    JSON.stringify([fieldAt(object, "metadata.namespace") || namespace, kind, name]);
  const byKey = new Map(
    manifests.map((each) => [keyOf(each, kindOf(each), fieldAt(each.object, "metadata.name")), each]),
  );

  const ownerOf = (manifest: Manifest): Manifest | undefined => {
    const metadata = ownedMetadata(manifest);
    const reference = metadata && controllerOf({ metadata });
    if (!reference || isOwnerHere(reference.uid)) return undefined;
    // A custom kind can have the name of a built-in one, as OpenKruise's StatefulSet has.
    if (groupKindOf({ apiVersion: String(reference.apiVersion), kind: reference.kind }) !== reference.kind)
      return undefined;
    return ownersOf({ metadata })
      .filter(({ kind }) => MAKES.get(kind)?.includes(kindOf(manifest)))
      .map(({ kind, name }) => byKey.get(keyOf(manifest, kind, name)))
      .find((owner) => owner !== undefined);
  };
  // It ends, since no kind in the table makes one that makes it.
  const outermostOf = (manifest: Manifest): Manifest => {
    const owner = ownerOf(manifest);
    return owner ? outermostOf(owner) : manifest;
  };

  const owned = new Map<Manifest, string[]>();
  const kept: T[] = [];
  for (const manifest of manifests) {
    const outermost = outermostOf(manifest);
    if (outermost === manifest) kept.push(manifest);
    else getOrCreate(owned, outermost, () => []).push(kindOf(manifest));
  }
  return kept.map((manifest) => ({ ...manifest, owns: owned.get(manifest) }));
}

/** As in `2 Pods, 1 ReplicaSet`. */
export function countKinds(kinds: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const kind of kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return [...counts].map(([kind, count]) => `${count} ${kind}${count === 1 ? "" : "s"}`).join(", ");
}

// What a deletion still waits for, in words.
import { isPod, isTerminating } from "../objects/pod";
import { isClaim } from "../objects/storage";
import type { KubeObject } from "../objects/types";
import type { ApiServer } from "./api-server";
import { blocksDeletionOf, CASCADE_FINALIZERS, isCascading } from "./deletion";
import { CONTENT_FINALIZER, isNamespace } from "./namespaces";

const MOST_NAMED = 3;

/** The finalizers that the garbage collector and the namespace controller will not remove. */
function otherFinalizers(object: KubeObject): string[] {
  const ofMetadata = object.metadata.finalizers?.filter((name) => name !== CASCADE_FINALIZERS.foreground) ?? [];
  const ofSpec = isNamespace(object) ? object.spec.finalizers?.filter((name) => name !== CONTENT_FINALIZER) : undefined;
  return [...ofMetadata, ...(ofSpec ?? [])];
}

function awaitedBy(api: ApiServer, object: KubeObject): KubeObject[] {
  const { name, uid } = object.metadata;
  if (isNamespace(object)) return api.inNamespace(name).filter(isTerminating);
  return isCascading(object, "foreground") ? api.dependentsOf(uid).filter((each) => blocksDeletionOf(each, uid)) : [];
}

/** What needs a user's hand comes first. A claim comes after the pods, since it mostly waits for them. */
function rankOf(holder: KubeObject): number {
  if (isClaim(holder)) return 2;
  return otherFinalizers(holder).length > 0 ? 0 : 1;
}

/** The objects at the ends of the chains that a deletion waits on. */
export function holdersOf(api: ApiServer, object: KubeObject): KubeObject[] {
  const reached = new Set(awaitedBy(api, object));
  const holders: KubeObject[] = [];
  for (const each of reached) {
    const awaited = awaitedBy(api, each);
    for (const next of awaited) reached.add(next);
    if (awaited.length === 0 || otherFinalizers(each).length > 0) holders.push(each);
  }
  return holders.sort((a, b) => rankOf(a) - rankOf(b));
}

function heldByFinalizers(object: KubeObject): string | undefined {
  const names = otherFinalizers(object);
  return names.length > 0 ? `held by the finalizer${names.length > 1 ? "s" : ""} ${names.join(", ")}` : undefined;
}

function describeHolder(object: KubeObject): string {
  const why = heldByFinalizers(object) ?? (isPod(object) && "not yet stopped");
  return `${object.kind.toLowerCase()}/${object.metadata.name}${why ? ` (${why})` : ""}`;
}

/** Why a terminating object is still there, as in `waiting for pod/db (held by the finalizer example.com/backup)`. */
export function whatHolds(api: ApiServer, object: KubeObject): string | undefined {
  if (!isTerminating(object)) return undefined;
  const holders = holdersOf(api, object);
  const named = holders.slice(0, MOST_NAMED).map(describeHolder).join(", ");
  const more = holders.length > MOST_NAMED ? ` and ${holders.length - MOST_NAMED} more` : "";
  const reasons = [heldByFinalizers(object), named && `waiting for ${named}${more}`].filter(Boolean);
  if (reasons.length > 0) return reasons.join(", and ");
  return isNamespace(object) ? "waiting for the namespace controller's next pass" : undefined;
}

import { SECOND } from "../clock/duration";
import { extend, isEqual } from "../objects/plain";
import { isPod, isTerminal, isTerminating } from "../objects/pod";
import { formatTime, parseTime } from "../objects/time";
import type { KubeObject, ObjectMeta, Pod } from "../objects/types";
import type { Rules } from "../versions/rules";
import { isNamespace } from "./namespaces";

/** What becomes of an object's dependents: kubectl's word for the `propagationPolicy`. */
export type Cascade = "background" | "foreground" | "orphan";

export interface DeleteRequest {
  readonly gracePeriodSeconds?: number;
  /** Without one, the object's own finalizers say. */
  readonly cascade?: Cascade;
  /** A precondition. The UID of the target is always one. */
  readonly resourceVersion?: string;
}

/** The garbage collector's finalizers. The server only sets them, and so tells it which cascade was asked for. */
export const CASCADE_FINALIZERS = { foreground: "foregroundDeletion", orphan: "orphan" } as const;

type Deletion = Pick<ObjectMeta, "deletionTimestamp" | "deletionGracePeriodSeconds">;

function deletion(wallTime: number, grace: number): Deletion {
  return { deletionTimestamp: formatTime(wallTime), deletionGracePeriodSeconds: grace };
}

/** What a delete request stores on a pod, or `undefined` if it changes nothing (apiserver's rest/delete.go). */
function podDeletion(pod: Pod, requested: number | undefined, wallTime: number, rules: Rules): Deletion | undefined {
  const positive = (grace: number): number => (grace >= 0 ? grace : rules.negativeDeleteGraceBecomesOne ? 1 : 0);
  const { deletionTimestamp, deletionGracePeriodSeconds: earlier = 0 } = pod.metadata;

  if (!deletionTimestamp) {
    const hasNothingToStop = !pod.spec.nodeName || isTerminal(pod);
    const grace = hasNothingToStop ? 0 : positive(requested ?? pod.spec.terminationGracePeriodSeconds);
    return deletion(wallTime + grace * SECOND, grace);
  }

  if (requested === undefined || positive(requested) >= earlier) return undefined;
  const grace = positive(requested);
  const due = parseTime(deletionTimestamp) + (grace - earlier) * SECOND;
  return rules.secondDeleteIsClamped && due <= wallTime ? deletion(wallTime, Math.min(grace, 1)) : deletion(due, grace);
}

/** A later request's cascade replaces an earlier one's. */
function finalizersFor({ finalizers }: ObjectMeta, cascade: Cascade | undefined): ObjectMeta["finalizers"] {
  if (!cascade) return finalizers;
  const wanted = cascade === "background" ? undefined : CASCADE_FINALIZERS[cascade];
  const isReplaced = (name: string): boolean =>
    name !== wanted && Object.values<string>(CASCADE_FINALIZERS).includes(name);
  const next = finalizers?.filter((name) => !isReplaced(name)) ?? [];
  if (wanted && !next.includes(wanted)) next.push(wanted);
  return next.length > 0 ? next : undefined;
}

function marked<T extends KubeObject>(object: T, changes: Partial<ObjectMeta>): T {
  const { metadata } = object;
  const generation = metadata.generation && metadata.generation + (isTerminating(object) ? 0 : 1);
  return { ...object, metadata: { ...metadata, ...changes, generation } };
}

/** The object as a delete request leaves it. It is then removed if it `isUnheld`. */
export function afterDelete(object: KubeObject, request: DeleteRequest, wallTime: number, rules: Rules): KubeObject {
  const { metadata } = object;
  const finalizers = finalizersFor(metadata, request.cascade);
  if (isPod(object)) {
    const graceful = podDeletion(object, request.gracePeriodSeconds, wallTime, rules);
    if (graceful) return marked(object, extend(graceful, { finalizers }));
    if (metadata.deletionGracePeriodSeconds) return object;
  }
  if (isNamespace(object) && object.spec.finalizers?.length) {
    if (isTerminating(object)) return object;
    const status = { ...object.status, phase: "Terminating" };
    return marked({ ...object, status }, { deletionTimestamp: formatTime(wallTime), finalizers });
  }
  if (isTerminating(object)) return isEqual(finalizers, metadata.finalizers) ? object : marked(object, { finalizers });
  // Only pods have a grace period. Anything else is marked only if a finalizer holds it.
  if (finalizers?.length) return marked(object, { ...deletion(wallTime, 0), finalizers });
  return metadata.finalizers ? { ...object, metadata: { ...metadata, finalizers } } : object;
}

/** Whether nothing but the removal itself is left of a deletion. */
export function isUnheld(object: KubeObject): boolean {
  const { finalizers, deletionGracePeriodSeconds } = object.metadata;
  if (finalizers?.length || deletionGracePeriodSeconds) return false;
  return !isNamespace(object) || !object.spec.finalizers?.length;
}

/** Whether the object is being deleted, and the garbage collector has yet to finish this cascade. */
export function isCascading({ metadata }: KubeObject, cascade: keyof typeof CASCADE_FINALIZERS): boolean {
  return !!metadata.deletionTimestamp && !!metadata.finalizers?.includes(CASCADE_FINALIZERS[cascade]);
}

/** Whether a dependent keeps this owner from going, when the owner is deleted in the foreground. */
export function blocksDeletionOf({ metadata }: KubeObject, ownerUid: string): boolean {
  return (
    metadata.ownerReferences?.some(({ uid, blockOwnerDeletion }) => uid === ownerUid && blockOwnerDeletion) ?? false
  );
}

// The states of a CustomResourceDefinition, from its creation to its removal.
import { withCondition } from "../../objects/conditions";
import { getField } from "../../objects/plain";
import { formatTime } from "../../objects/time";
import type { Draft } from "../../objects/types";
import type { Definition } from "./definition";

/** It holds a deleted definition until the objects of its kind have gone. */
export const CLEANUP_FINALIZER = "customresourcecleanup.apiextensions.k8s.io";

/** The status of a definition that is written: that of `before`, and the record of its storage version. */
export function statusOf({ spec }: Draft<Definition>, before?: Definition["status"]): Definition["status"] {
  const storage = spec.versions?.find((version) => version.storage)?.name;
  const storedVersions = new Set([...(before?.storedVersions ?? []), ...(storage ? [storage] : [])]);
  return { acceptedNames: { plural: "", kind: "" }, ...before, storedVersions: [...storedVersions] };
}

/** Another definition has one of its names, so that it defines nothing. It need not have been decoded. */
export function isRejected(definition: object): boolean {
  const conditions = getField(getField(definition, "status"), "conditions");
  const rejects = (condition: unknown): boolean =>
    getField(condition, "type") === "Established" && getField(condition, "status") === "False";
  return Array.isArray(conditions) && conditions.some(rejects);
}

export function terminating(
  definition: Definition,
  reason: string,
  message: string,
  wallTime: number,
): Definition["status"] {
  return withCondition(definition.status, { type: "Terminating", status: "True", reason, message }, wallTime);
}

/** The definition as a first delete request leaves it. */
export function markedForDeletion(definition: Definition, wallTime: number): Definition {
  const finalizers = [...new Set([...(definition.metadata.finalizers ?? []), CLEANUP_FINALIZER])];
  const message = "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon";
  return {
    ...definition,
    metadata: { ...definition.metadata, deletionTimestamp: formatTime(wallTime), finalizers },
    status: terminating(definition, "InstanceDeletionPending", message, wallTime),
  };
}

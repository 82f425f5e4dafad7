import { groupKindOf } from "../../objects/kinds";
import { getField, isEqual } from "../../objects/plain";
import { isTerminating } from "../../objects/pod";
import type { KubeObject } from "../../objects/types";
import type { ApiServer, Subresource } from "../api-server";
import { forbidden } from "../refusals";
import type { Reviewed } from "../review";
import { conform, versionFor } from "./conform";
import { isDefinition } from "./definition";
import { statusOf } from "./definition-status";

const NOT_CONTENT = { apiVersion: undefined, metadata: undefined };

/**
 * What to store of a definition, or of a custom resource that has one, with the status that it is to have.
 * `undefined` for any other object.
 */
export function admitCustom(
  api: ApiServer,
  reviewed: Reviewed,
  verb: "create" | "replace",
  subresource?: Subresource,
): Reviewed | undefined {
  const { draft, custom } = reviewed;
  if (!custom) return undefined;
  const stored = verb === "replace" ? api.named(draft) : undefined;
  if (isDefinition(draft)) {
    if (subresource || !stored || !isDefinition(stored)) return reviewed;
    const withStatus = { ...draft, status: statusOf(draft, stored.status) };
    return { ...reviewed, draft: withStatus };
  }

  const groupKind = groupKindOf(draft);
  const definition = api.kinds.definitionOf(groupKind);
  if (!definition) return undefined;
  if (!stored && isTerminating(definition))
    throw forbidden(
      groupKind,
      draft.metadata.name ?? "",
      "create not allowed while custom resource definition is terminating",
    );
  const withNulls = { ...draft, ...custom.object, metadata: draft.metadata };
  return { ...reviewed, ...conform(definition, { ...custom, draft: withNulls, stored, subresource }) };
}

/** Whether an update moves the generation. For a custom kind all but metadata counts, and status if it is an ordinary field. */
export function changesGeneration(api: ApiServer, next: KubeObject, previous: KubeObject): boolean {
  const groupKind = groupKindOf(next);
  if (groupKind === next.kind) return !isEqual(getField(next, "spec"), getField(previous, "spec"));
  const definition = api.kinds.definitionOf(groupKind);
  const statusCounts = definition && !versionFor(definition, next)?.subresources?.status;
  const ignored = statusCounts ? NOT_CONTENT : { ...NOT_CONTENT, status: undefined };
  return !isEqual({ ...next, ...ignored }, { ...previous, ...ignored });
}

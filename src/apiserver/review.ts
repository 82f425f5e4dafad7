// The first half of a client's write. It changes nothing, so `apply` can review all its objects before it stores any.
import { decode, SHAPES_FOR_CLIENTS, validate } from "../objects/decode";
import { groupKindOf } from "../objects/kinds";
import { getField, isRecord } from "../objects/plain";
import { typeOf } from "../objects/read";
import { carryOverAllocations, isService } from "../objects/service";
import type { Source } from "../objects/source";
import type { Draft, ObjectMeta, RawObject } from "../objects/types";
import type { Rules } from "../versions/rules";
import type { Version } from "../versions/version";
import { isDefinition } from "./custom-resources/definition";
import { reviewDefinition, type CustomOptions, type Note } from "./custom-resources/review";
import { applyPatch, type PatchType } from "./patch";
import { conflict } from "./refusals";

/** What a client asks for. Nothing in it has been checked. */
export type WriteRequest = Pick<CustomOptions, "onUnknown" | "isFromClient"> &
  (
    | { readonly verb: "create"; readonly object: RawObject; readonly source?: Source }
    | { readonly verb: "replace"; readonly previous: Draft; readonly object: RawObject; readonly source?: Source }
    | { readonly verb: "patch"; readonly previous: Draft; readonly patch: unknown; readonly type: PatchType }
  );

/** A valid object that is yet to be admitted and stored. */
export interface Reviewed {
  readonly draft: Draft;
  /** The paths of the fields that this version dropped. */
  readonly dropped: readonly string[];
  readonly notes?: readonly Note[];
  /** For a definition or a custom resource: the request, with the object as it was before it was decoded. */
  readonly custom?: CustomOptions & { readonly object: RawObject };
}

/** The metadata that only the server sets. An object exported from a cluster has it, and it is ignored. */
export const SERVER_FIELDS = [
  "uid",
  "resourceVersion",
  "generation",
  "creationTimestamp",
  "deletionTimestamp",
  "deletionGracePeriodSeconds",
] as const;

export function withServerFields<T extends object>(object: T, of: Partial<ObjectMeta>): T {
  const metadata = getField(object, "metadata");
  const fields = Object.fromEntries(SERVER_FIELDS.map((field) => [field, of[field]]));
  return isRecord(metadata) ? { ...object, metadata: { ...metadata, ...fields } } : object;
}

/** A client that states a resource version means to change that one alone. */
export function checkResourceVersion(stated: unknown, stored: Draft): void {
  const { name = "", resourceVersion } = stored.metadata;
  if (stated && resourceVersion && stated !== resourceVersion) throw conflict(groupKindOf(stored), name);
}

export function review(request: WriteRequest, rules: Rules, release: Version): Reviewed {
  const previous = request.verb === "create" ? undefined : request.previous;
  const source = request.verb === "patch" ? undefined : request.source;
  let object = request.verb === "patch" ? applyPatch(request.previous, request.patch, request.type) : request.object;
  if (previous) {
    checkResourceVersion(getField(object.metadata, "resourceVersion"), previous);
    object = withServerFields(object, previous.metadata);
  }
  const { onUnknown, isFromClient } = request;
  const custom = { object, source, onUnknown, isFromClient };
  const type = typeOf(object, source);
  if (isDefinition(type)) return { ...reviewDefinition(object, previous, rules, custom), dropped: [], custom };

  const dropped: string[] = [];
  const shape = isFromClient ? SHAPES_FOR_CLIENTS.get(groupKindOf(type)) : undefined;
  const strictness = { release, isComplete: !!isFromClient && !onUnknown };
  let draft = decode(object, rules, { source, strictness, shape, onDropped: (path) => dropped.push(path), onUnknown });
  if (previous && isService(previous) && isService(draft)) draft = carryOverAllocations(draft, previous);
  validate(draft, rules, { previous, source, isFromClient });
  return groupKindOf(draft) === draft.kind ? { draft, dropped } : { draft, dropped, custom };
}

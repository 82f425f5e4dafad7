import { applyPatch, type PatchType } from "../../apiserver/patch";
import type { RawObject } from "../../objects/types";
import { inVersion } from "../discovery/conversion";
import { parseJson, unsupportedMediaType } from "../http/body";
import { invalidOptions } from "../http/status";
import { apply } from "./apply";
import { objectOf, type Call, type Reply } from "./call";
import { presenterOf } from "./present";
import { asObjectOf, replaceObject } from "./write";

export const APPLY_PATCH = "application/apply-patch+yaml";

const PATCH_TYPES = new Map<string, PatchType>([
  ["application/json-patch+json", "json"],
  ["application/merge-patch+json", "merge"],
  ["application/strategic-merge-patch+json", "strategic"],
]);

/** A custom kind has no merge strategies. */
export function patchTypeOf({ body, resource, subresource, query }: Call): PatchType {
  const served = [...PATCH_TYPES].filter(
    ([, type]) => type !== "strategic" || !resource.custom || subresource === "scale",
  );
  const type = new Map(served).get(body.mediaType);
  if (!type) throw unsupportedMediaType(body, [...served.map(([mediaType]) => mediaType), APPLY_PATCH]);
  if (query.has("force"))
    throw invalidOptions("PatchOptions", "force", "Forbidden: may not be specified for non-apply patch");
  return type;
}

export function patch(call: Call): Reply {
  if (call.body.mediaType === APPLY_PATCH) return apply(call);
  const presenter = presenterOf(call);
  const type = patchTypeOf(call);
  const stored = objectOf(call);
  const patched: RawObject = applyPatch(inVersion(stored, call.resource), parseJson(call.body), type);
  return { code: 200, body: presenter.one(replaceObject(call, stored, asObjectOf(call, patched))) };
}

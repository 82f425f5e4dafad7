import { applyPatch, type PatchType } from "../../apiserver/patch";
import { ApiError } from "../../errors";
import { ManifestError } from "../../objects/manifest-error";
import { isRecord } from "../../objects/plain";
import type { RawObject } from "../../objects/types";
import { inVersion } from "../discovery/conversion";
import { parseJson, unsupportedMediaType } from "../http/body";
import { invalid, invalidOptions, unexplained } from "../http/status";
import { apply } from "./apply";
import { objectOf, type Call, type Reply } from "./call";
import { presenterOf } from "./present";
import { asObjectOf, unknownFieldHandler } from "./submitted";
import { replaceObject } from "./write";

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
  if (!type && !resource.custom) throw new ApiError(415, "UnsupportedMediaType", "415: Unsupported Media Type", {});
  if (!type) throw unsupportedMediaType(body, [...served.map(([mediaType]) => mediaType), APPLY_PATCH]);
  if (query.has("force"))
    throw invalidOptions("PatchOptions", "force", "Forbidden: may not be specified for non-apply patch");
  return type;
}

/** A real server does not say why a JSON patch failed, and takes the blame for a bad strategic one. */
export function patched(object: object, patch: unknown, type: PatchType): RawObject {
  try {
    return applyPatch(object, patch, type);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (error.code === 422)
      throw new ApiError(422, "Invalid", "the server rejected our request due to an error in our request", {});
    throw type === "strategic" && isRecord(patch) ? unexplained(error.message) : error;
  }
}

/** An object that cannot be decoded is a 400 if it was sent, but a 422 if a patch made it. */
function blamingPatch(error: unknown, result: RawObject): unknown {
  if (!(error instanceof ManifestError) || error.code !== 400) return error;
  const why = error.serverMessage.replace(/^.*? cannot be handled as a \w+: /, "");
  return invalid({ kind: "" }, ["patch", `Invalid value: ${JSON.stringify(JSON.stringify(result))}: ${why}`]);
}

export function patch(call: Call): Reply {
  if (call.body.mediaType === APPLY_PATCH) return apply(call);
  const presenter = presenterOf(call);
  const type = patchTypeOf(call);
  const stored = objectOf(call);
  const result = asObjectOf(call, patched(inVersion(stored, call.resource), parseJson(call.body), type));
  try {
    return { code: 200, body: presenter.one(replaceObject(call, stored, result, unknownFieldHandler(call))) };
  } catch (error) {
    throw blamingPatch(error, result);
  }
}

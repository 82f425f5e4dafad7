import { InputError } from "../../errors";
import { show } from "../../objects/manifest-error";
import { copyData, getField, isRecord, setField } from "../../objects/plain";
import type { RawObject } from "../../objects/types";
import { jsonPatch } from "./json";
import { rootOf } from "./merge-strategy";
import { refuse, strategicPatch } from "./strategic";

export type PatchType = "strategic" | "merge" | "json";

const PATCH_TYPES: readonly PatchType[] = ["strategic", "merge", "json"];

/** RFC 7386: mappings merge, null removes, and all else replaces. */
function mergePatch(live: unknown, patch: RawObject): RawObject {
  const result = isRecord(live) ? { ...live } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) Reflect.deleteProperty(result, key);
    else setField(result, key, isRecord(value) ? mergePatch(getField(live, key), value) : value);
  }
  return result;
}

/** The patched object, yet to be decoded and validated. Neither input is changed, and none of `patch` is shared. */
export function applyPatch(object: object, patch: unknown, type: PatchType): RawObject {
  if (!PATCH_TYPES.includes(type))
    throw new InputError("type", `${show(type)} is not one of ${PATCH_TYPES.join(", ")}`);
  const data = copyData(patch, "the patch");
  if (type === "json") {
    if (!Array.isArray(data)) refuse('a JSON patch must be a list, such as [{ op: "remove", path: "/spec/paused" }]');
    const result = jsonPatch(object, data);
    return isRecord(result) ? result : refuse(`the patch leaves ${show(result)} in place of an object`);
  }
  if (Array.isArray(data)) refuse(`a ${type} patch must be an object: a list of operations needs the type "json"`);
  if (!isRecord(data)) refuse(`a ${type} patch must be an object, not ${show(data)}`);
  const root = type === "strategic" ? rootOf(object) : undefined;
  return root ? strategicPatch(object, data, root) : mergePatch(object, data);
}

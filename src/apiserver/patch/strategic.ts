import { ApiError } from "../../errors";
import { show } from "../../objects/manifest-error";
import { getField, isRecord, setField } from "../../objects/plain";
import type { RawObject } from "../../objects/types";
import { byMergeKey, inMergedOrder, ITSELF, mergeKeyAt, type Place } from "./merge-strategy";

const DIRECTIVE = /^\$(?:patch$|retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/;

export function refuse(message: string): never {
  throw new ApiError(400, "BadRequest", message);
}

function directiveOf(patch: unknown): "replace" | "delete" | undefined {
  const directive = getField(patch, "$patch");
  if (directive === undefined || directive === "replace" || directive === "delete") return directive;
  return refuse(`unknown patch type: ${show(directive)}`);
}

function listIn(patch: RawObject, key: string): unknown[] | undefined {
  const list = getField(patch, key);
  return list === undefined || Array.isArray(list) ? list : refuse(`${key} must be a list`);
}

function patchList(live: unknown, patch: unknown[], place: Place, mergeKey: string, order?: unknown[]): unknown[] {
  const changes = patch.filter((item) => !directiveOf(item));
  if (patch.some((item) => directiveOf(item) === "replace")) return changes;
  const keyless = patch.find((item) => mergeKey !== ITSELF && getField(item, mergeKey) === undefined);
  if (keyless !== undefined) refuse(`map: ${show(keyless)} does not contain declared merge key: ${mergeKey}`);

  const deleted = new Set(patch.filter((item) => directiveOf(item)).map((item) => getField(item, mergeKey)));
  const kept = Array.isArray(live) ? live.filter((item) => !deleted.has(getField(item, mergeKey))) : [];
  const [before, named] = [byMergeKey(kept, mergeKey), byMergeKey(changes, mergeKey)];
  const merged = new Map(before);
  for (const [key, item] of named)
    merged.set(key, isRecord(item) ? strategicPatch(before.get(key), item, place) : item);
  return inMergedOrder(merged, (order ? byMergeKey(order, mergeKey) : named).keys(), before.keys());
}

function patchField(live: unknown, patch: RawObject, place: Place): unknown {
  const [, field] = place;
  const [value, order] = [getField(patch, field), listIn(patch, `$setElementOrder/${field}`)];
  if (isRecord(value)) return strategicPatch(live, value, place);
  const mergeKey = mergeKeyAt(place);
  const items = value === undefined && order && live ? [] : value;
  const patched =
    Array.isArray(items) && mergeKey !== undefined ? patchList(live, items, place, mergeKey, order) : value;
  const result = patched === undefined ? live : patched;
  const unwanted = new Set(listIn(patch, `$deleteFromPrimitiveList/${field}`));
  return unwanted.size > 0 && Array.isArray(result) ? result.filter((item) => !unwanted.has(item)) : result;
}

/** A merge patch in which some lists merge by a key, and in which `$patch` and its kin are directives. */
export function strategicPatch(live: unknown, patch: RawObject, [, parent]: Place): RawObject {
  const directive = directiveOf(patch);
  if (directive === "delete") return {};
  const retained = listIn(patch, "$retainKeys");
  const inherited = Object.entries(isRecord(live) && directive !== "replace" ? live : {});
  const result: RawObject = Object.fromEntries(inherited.filter(([key]) => retained?.includes(key) ?? true));
  for (const field of new Set(Object.keys(patch).map((key) => key.replace(DIRECTIVE, "")))) {
    const value = patchField(getField(result, field), patch, [parent, field]);
    if (value === null || value === undefined) Reflect.deleteProperty(result, field);
    else setField(result, field, value);
  }
  return result;
}

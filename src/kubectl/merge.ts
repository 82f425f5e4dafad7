import {
  byMergeKey,
  inMergedOrder,
  isUnionAt,
  mergeKeyAt,
  rootOf,
  type Place,
} from "../apiserver/patch/merge-strategy";
import { getField, isRecord, setField } from "../objects/plain";
import type { RawObject } from "../objects/types";

function mergeLists(last: unknown, applied: unknown[], live: unknown, place: Place, mergeKey: string): unknown[] {
  const [lastItems, appliedItems] = [byMergeKey(last, mergeKey), byMergeKey(applied, mergeKey)];
  const liveItems = byMergeKey(live, mergeKey);
  const merged = new Map([...liveItems].filter(([key]) => !lastItems.has(key)));
  for (const [key, item] of appliedItems) merged.set(key, merge(lastItems.get(key), item, liveItems.get(key), place));
  return inMergedOrder(merged, appliedItems.keys(), liveItems.keys());
}

function merge(last: unknown, applied: unknown, live: unknown, place: Place | undefined): unknown {
  if (Array.isArray(applied) && place) {
    const mergeKey = mergeKeyAt(place);
    if (mergeKey !== undefined) return mergeLists(last, applied, live, place, mergeKey);
  }
  if (!isRecord(applied)) return applied;
  const result: RawObject = {};
  const isWhole = place && isUnionAt(place) && Object.values(applied).some((value) => value !== null);
  for (const [key, value] of Object.entries(isRecord(live) && !isWhole ? live : {})) {
    if (getField(last, key) === undefined || Object.hasOwn(applied, key)) setField(result, key, value);
  }
  for (const [key, value] of Object.entries(applied)) {
    if (value === null) Reflect.deleteProperty(result, key);
    else setField(result, key, merge(getField(last, key), value, getField(live, key), place && [place[1], key]));
  }
  return result;
}

/**
 * What `kubectl apply` makes of a live object. It sets what `applied` sets, removes what `lastApplied` set and
 * `applied` no longer does, and leaves the rest, so a field that it never set survives. No input is changed.
 */
export function threeWayMerge(lastApplied: object | undefined, applied: object, live: object): RawObject {
  // kubectl always sends an annotation of its own, so it never removes the annotations of others with the last of its.
  const metadata = getField(applied, "metadata");
  const needsAnnotations =
    isRecord(metadata) && !metadata.annotations && getField(getField(live, "metadata"), "annotations");
  const sent = needsAnnotations ? { ...applied, metadata: { ...metadata, annotations: {} } } : applied;
  return merge(lastApplied, sent, live, rootOf(live)) as RawObject;
}

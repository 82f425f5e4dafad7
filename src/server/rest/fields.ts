// An object as a set of single fields, which is how server-side apply sees it.
import { ITSELF, mergeKeyAt, rootOf, type Place } from "../../apiserver/patch/merge-strategy";
import { getField, isRecord } from "../../objects/plain";

/** Values by path, as in `.spec.containers[name="app"].image`. A mapping or a list's item is there too, as `{}`. */
export type Fields = ReadonlyMap<string, unknown>;

const COMPOSITE = Object.freeze({});

/** Only the metadata of a custom kind has lists that merge. */
function placeOf(object: object): Place {
  return rootOf(object) ?? ["", ""];
}

function keyAt(place: Place, path: string, isCustom: boolean): string | undefined {
  return isCustom && !path.startsWith(".metadata.") ? undefined : mergeKeyAt(place);
}

function itemPath(path: string, item: unknown, mergeKey: string): string {
  return `${path}[${mergeKey}=${JSON.stringify(mergeKey === ITSELF ? item : getField(item, mergeKey))}]`;
}

export function fieldsOf(object: object): Fields {
  const fields = new Map<string, unknown>();
  const isCustom = !rootOf(object);
  const visit = (value: unknown, path: string, place: Place): void => {
    if (value === null || value === undefined) return;
    const mergeKey = Array.isArray(value) ? keyAt(place, path, isCustom) : undefined;
    fields.set(path, isRecord(value) || mergeKey !== undefined ? COMPOSITE : value);
    if (isRecord(value)) for (const key of Object.keys(value)) visit(value[key], `${path}.${key}`, [place[1], key]);
    else if (mergeKey !== undefined)
      for (const item of value as unknown[]) visit(item, itemPath(path, item, mergeKey), place);
  };
  visit(object, "", placeOf(object));
  return fields;
}

/** A copy without those fields. An item of a list goes whole, but a mapping stays while it has other fields. */
export function withoutFields<T extends object>(object: T, paths: ReadonlySet<string>): T {
  const isCustom = !rootOf(object);
  const prune = (value: unknown, path: string, place: Place): unknown => {
    const mergeKey = Array.isArray(value) ? keyAt(place, path, isCustom) : undefined;
    if (mergeKey !== undefined) {
      const kept = (value as unknown[]).filter((item) => !paths.has(itemPath(path, item, mergeKey)));
      const items = kept.map((item) => prune(item, itemPath(path, item, mergeKey), place));
      return items.length === 0 && paths.has(path) ? undefined : items;
    }
    if (!isRecord(value)) return paths.has(path) ? undefined : value;
    const entries = Object.entries(value)
      .map(([key, field]) => [key, prune(field, `${path}.${key}`, [place[1], key])])
      .filter(([, field]) => field !== undefined);
    return entries.length === 0 && paths.has(path) ? undefined : Object.fromEntries(entries);
  };
  return prune(object, "", placeOf(object)) as T;
}

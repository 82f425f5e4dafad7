import { getField, isEqual, setField } from "./plain";

type Data = Record<string, unknown>;

function isComposite(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

/**
 * A deeply frozen equal of `next`, without its undefined fields, that shares with `previous` whatever did not change.
 * So `===` on two snapshots, or on any part of them, tells whether anything changed.
 * A part that is frozen already is taken to be a snapshot.
 */
export function snapshot<T>(next: T, previous?: unknown): T {
  if (next === previous || !isComposite(next)) return next;
  const before = isComposite(previous) ? previous : undefined;
  if (Object.isFrozen(next)) return before && isEqual(next, before) ? (before as T) : next;
  if (Array.isArray(next)) return snapshotArray(next, Array.isArray(before) ? before : undefined) as T;
  return snapshotObject(next as Data, Array.isArray(before) ? undefined : (before as Data | undefined)) as T;
}

function snapshotArray(next: unknown[], previous: unknown[] | undefined): readonly unknown[] {
  const items = next.slice();
  let same = previous?.length === items.length;
  for (let index = 0; index < items.length; index++) {
    const before = previous?.[index];
    items[index] = snapshot(items[index], before);
    same &&= items[index] === before;
  }
  return previous && same ? previous : Object.freeze(items);
}

function snapshotObject(next: Data, previous: Data | undefined): Data {
  const copy: Data = {};
  let same = previous !== undefined;
  let size = 0;
  for (const key in next) {
    const given = next[key];
    if (given === undefined) continue;
    // Only a part with parts of its own can share with what was before, and most fields are text.
    const before = same || isComposite(given) ? ownField(previous, key) : undefined;
    const value = isComposite(given) ? snapshot(given, before) : given;
    setField(copy, key, value);
    same &&= value === before;
    size++;
  }
  return previous && same && size === Object.keys(previous).length ? previous : Object.freeze(copy);
}

/** All else that an object inherits is a function, which equals no data. */
function ownField(object: Data | undefined, key: string): unknown {
  return key === "__proto__" ? getField(object, key) : object?.[key];
}

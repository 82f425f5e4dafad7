import { isEqual, setField } from "./plain";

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
  if (Object.isFrozen(next)) return isEqual(next, previous) ? (previous as T) : next;
  if (Array.isArray(next)) return snapshotArray(next, Array.isArray(previous) ? previous : undefined) as T;
  return snapshotObject(
    next as Data,
    isComposite(previous) && !Array.isArray(previous) ? (previous as Data) : undefined,
  ) as T;
}

function snapshotArray(next: unknown[], previous: unknown[] | undefined): readonly unknown[] {
  const items = next.map((item, index) => snapshot(item, previous?.[index]));
  const same = previous?.length === items.length && items.every((item, index) => item === previous[index]);
  return same ? previous : Object.freeze(items);
}

function snapshotObject(next: Data, previous: Data | undefined): Data {
  const copy: Data = {};
  let same = previous !== undefined;
  let size = 0;
  for (const key in next) {
    if (next[key] === undefined) continue;
    const before = previous && Object.hasOwn(previous, key) ? previous[key] : undefined;
    const value = snapshot(next[key], before);
    setField(copy, key, value);
    same &&= value === before;
    size++;
  }
  return previous && same && size === Object.keys(previous).length ? previous : Object.freeze(copy);
}

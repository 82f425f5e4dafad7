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
    // Assigning to this key would set the prototype.
    if (key === "__proto__") Object.defineProperty(copy, key, { value, enumerable: true });
    else copy[key] = value;
    same &&= value === before;
    size++;
  }
  return previous && same && size === Object.keys(previous).length ? previous : Object.freeze(copy);
}

/** Deep equality of two snapshots. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (!isComposite(a) || !isComposite(b) || Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(a);
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && isEqual((a as Data)[key], (b as Data)[key]))
  );
}

import fc from "fast-check";

/** A manifest, behaviour or step as plain data, just as a scenario file would hold it. */
export type Plain = Record<string, unknown>;

export const between = (min: number, max: number) => fc.integer({ min, max });

export const seconds = (min: number, max: number) => between(min, max).map((count) => `${count}s`);

export const weighted = <T>(...choices: [weight: number, arbitrary: fc.Arbitrary<T>][]) =>
  fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));

/** The value `percent` times in a hundred, and otherwise `undefined`, to which it also shrinks. */
export const sometimes = <T>(percent: number, arbitrary: fc.Arbitrary<T>) =>
  fc.oneof(
    { withCrossShrink: true },
    { weight: 100 - percent, arbitrary: fc.constant(undefined) },
    { weight: percent, arbitrary },
  );

export const flag = (percent: number) => sometimes(percent, fc.constant(true as const));

/** Drops the fields that are `undefined`, and the whole object if nothing is left. */
export function unlessEmpty(fields: Plain): Plain | undefined {
  const kept = Object.entries(fields).filter(([, value]) => value !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

// What becomes of a field that a manifest leaves out.
import type { Field } from "./struct";

/** The default of a field that is no pointer in Go, so that an explicit 0 gets it too. */
export function ifZero<T>(field: Field<T>, value: NoInfer<T>): Field<T, true> {
  return { schema: field.schema, ifZero: { value } };
}

/** The default of a pointer, which keeps an explicit 0. */
export function ifAbsent<T>(field: Field<T>, input: NoInfer<T>): Field<T, true> {
  return { schema: field.schema, ifAbsent: { input } };
}

/** A struct that gets its own defaults even if it is absent. */
export function orEmpty<T>(field: Field<T>): Field<T, true> {
  return { schema: field.schema, ifAbsent: { input: {} } };
}

export function required<T>(field: Field<T>): Field<T, true> {
  return { schema: field.schema, ifAbsent: { input: undefined } };
}

/** Decoding lets it be absent: `defaults.ts` or the object's writer sets it, or validation demands it. */
export function setElsewhere<T>(field: Field<T>): Field<T, true> {
  return { schema: field.schema };
}

export function omitZero<T>(field: Field<T>): Field<T> {
  return { schema: field.schema, ifZero: { value: undefined } };
}

// The parts that schemas are made of. Each knows the type that it decodes to, so that a field is written only once.
import * as z from "zod";
import { didYouMean, hintFromText } from "../hints";
import { isRecord, setField } from "../plain";
import { lazily } from "../settings";
import type { RawObject } from "../types";

/**
 * Compiling a schema pays off only after hundreds of objects, and most tests apply a few.
 * Zod sets `async` on a copy of this for each field, which is slow unless the key is there already.
 */
export const JITLESS = { jitless: true, async: false };

/** A field that decodes to a `T`. `IsSet` says whether a stored object always has it. */
export interface Field<T = unknown, IsSet extends boolean = boolean> {
  /** For the compiler only. */
  readonly types?: { readonly value: T; readonly isSet: IsSet };
  /** @internal It is built only once some manifest sets the field. */
  readonly schema: () => z.ZodType;
  /** @internal What is decoded in place of an absent value. */
  readonly ifAbsent?: { readonly input: unknown };
  /** @internal What an absent, empty, 0 or false value becomes. Go cannot tell these apart, unless it is a pointer. */
  readonly ifZero?: { readonly value: unknown };
  /** @internal An empty value is not the same as none. */
  readonly keepsEmpty?: boolean;
}

export type TypeOf<F extends Field> = NonNullable<F["types"]>["value"];
export type Shape = Readonly<Record<string, Field>>;

type AlwaysSet<S extends Shape> = { [Key in keyof S]: S[Key] extends Field<unknown, true> ? Key : never }[keyof S];
type Values<S extends Shape> = { readonly [Key in keyof S]: TypeOf<S[Key]> };
/** The `& {}` has hovers and declaration files spell the fields out. */
type Flat<T> = { [Key in keyof T]: T[Key] } & {};
export type Decoded<S extends Shape> = Flat<Pick<Values<S>, AlwaysSet<S>> & Partial<Omit<Values<S>, AlwaysSet<S>>>>;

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

/** A pointer to a string in Go, so that `""` says something that absence does not. */
export function keepEmpty<T>(field: Field<T>): Field<T> {
  return { schema: field.schema, keepsEmpty: true };
}

/** The same field, optional in its type. With a `T`, declarations refer to that name, and do not repeat its fields. */
export function maybe<T>(field: Field<T>): Field<T> {
  return field;
}

export function listOf<T>(item: Field<T>): Field<readonly T[]> {
  return { schema: lazily(() => z.array(item.schema())) };
}

type Words<Text extends string> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;

/** The same field for several keys, named with spaces between. */
export function each<Names extends string, F extends Field>(names: Names, field: F): Record<Words<Names>, F> {
  return Object.fromEntries(names.split(" ").map((name) => [name, field])) as Record<Words<Names>, F>;
}

/** Fields that Kubernetes has and the simulator never reads. They are checked and stored, but are not in the type. */
export const unread: (names: string, field: Field) => object = each;

export function report(context: z.core.ParsePayload, path: PropertyKey[], params: RawObject): void {
  context.issues.push({ code: "custom", input: context.value, path, params, continue: true });
}

function isEmpty(value: unknown): boolean {
  return value === "" || (Array.isArray(value) && value.length === 0);
}

/** Not zod's object, which runs the schema of every absent field: a manifest sets a handful out of dozens. */
function objectSchema(shape: Shape, isStrict: boolean): z.ZodType {
  const entries = Object.entries(shape);
  const defaults = entries.filter(([, { ifZero }]) => ifZero?.value !== undefined);
  return z.unknown().check((context) => {
    const input = context.value;
    if (!isRecord(input)) return report(context, [], { expected: "object" });
    const result: RawObject = {};
    for (const [key, { schema, ifAbsent, ifZero, keepsEmpty }] of entries) {
      const isGiven = Object.hasOwn(input, key);
      if (!isGiven && !ifAbsent) continue;
      const { data: value, error } = schema().safeParse(isGiven ? input[key] : ifAbsent?.input, JITLESS);
      for (const issue of error?.issues ?? [])
        context.issues.push({ ...issue, input: undefined, path: [key, ...issue.path] });
      const isDropped = value === undefined || (isStrict && !keepsEmpty && isEmpty(value)) || (ifZero && !value);
      if (!isDropped) result[key] = value;
    }
    for (const key in input) {
      if (Object.hasOwn(shape, key)) continue;
      if (isStrict) {
        const fix = hintFromText(key) ?? didYouMean(key, Object.keys(shape));
        report(context, [key], { fix: fix ?? "Check its spelling and indentation." });
      } else setField(result, key, input[key]);
    }
    for (const [key, { ifZero }] of defaults) result[key] ??= ifZero?.value;
    context.value = result;
  });
}

/**
 * A Go struct under strict decoding. An empty string or list is the same as an absent field.
 * The result has its keys in the order of `shape`, and a template's hash depends on that order.
 */
export function struct<S extends Shape>(shape: S): Field<Decoded<S>> {
  return { schema: lazily(() => objectSchema(shape, true)) };
}

/** A struct whose other fields are kept unchecked, as in a status: every release adds some, and exports carry them. */
export function openStruct<S extends Shape>(shape: S): Field<Decoded<S>> {
  return { schema: lazily(() => objectSchema(shape, false)) };
}

/** The field, with some more of its own fields checked and typed. They keep their order, and so templates their hash. */
export function alsoReading<T, S extends Shape>(field: Field<T>, shape: S): Field<T & Decoded<S>> {
  const more = openStruct(shape);
  const check = (context: z.core.ParsePayload): void => {
    const { error } = more.schema().safeParse(context.value, JITLESS);
    for (const issue of error?.issues ?? []) context.issues.push({ ...issue, input: undefined });
  };
  return { schema: lazily(() => field.schema().check(check)) };
}

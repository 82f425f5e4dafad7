// The parts that schemas are made of. Each is typed by what it decodes to, so that the compiler can hold a schema to its type.
import { z } from "zod";
import { didYouMean, hintFromText } from "../hints";
import { isRecord, setField } from "../plain";
import { lazily } from "../settings";
import type { RawObject } from "../types";

export type Schema = z.ZodType;

/**
 * Compiling a schema pays off only after hundreds of objects, and most tests apply a few.
 * Zod sets `async` on a copy of this for each field, which is slow unless the key is there already.
 */
export const JITLESS = { jitless: true, async: false };

/** What decoding knows of a `T`: its keys, and their JSON types. Which strings are allowed is for validation to say. */
type Outline<T> = T extends string ? string : { -readonly [Key in keyof T]-?: Outline<NonNullable<T[Key]>> };

interface Decoder {
  /** It is built only once some manifest sets the field. */
  readonly schema: () => Schema;
  /** What is decoded in place of an absent value. */
  readonly ifAbsent?: { readonly input: unknown };
  /** What an absent, empty, 0 or false value becomes. Go cannot tell these apart, unless the field is a pointer. */
  readonly ifZero?: { readonly value: unknown };
}

/** A field that decodes to a `T`, and that a manifest may leave out. */
export interface Field<T, IsSet extends boolean = boolean> extends Decoder {
  /** For the compiler only. As both parameter and result, it fits no type with more keys or fewer. */
  readonly types?: Required<{ isSet: IsSet; outline: (value: Outline<T>) => Outline<T> }>;
}

/** The compiler does not look for unknown keys in a spread, so `each` declares its keys under this one. */
declare const keys: unique symbol;

/** A field for each key of `T`. Where `T` requires the key, something must see to it that it is set. */
export type Shape<T> = {
  readonly [Key in keyof Required<T>]: Field<NonNullable<T[Key]>, undefined extends T[Key] ? boolean : true>;
} & { readonly [keys]?: keyof T };

export function listOf<T>(item: Field<T>): Field<readonly T[]> {
  return { schema: lazily(() => z.array(item.schema())) };
}

type Words<Text> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text & string;
type Several<Names, Value> = Record<Words<Names>, Value> & { readonly [keys]?: Words<Names> };

/** The same field for several keys, named with spaces between. */
export function each<Names extends string, Value extends Decoder>(names: Names, field: Value): Several<Names, Value> {
  return Object.fromEntries(names.split(" ").map((name) => [name, field])) as Several<Names, Value>;
}

/** Fields that Kubernetes has and the type lacks, as the simulator never reads them. */
export function unread<Names extends string>(names: Names, field: Decoder): Record<Words<Names>, { types: "unread" }> {
  return each(names, field) as never;
}

export function report(context: z.core.ParsePayload, path: PropertyKey[], params: RawObject): void {
  context.issues.push({ code: "custom", input: context.value, path, params, continue: true });
}

function isEmpty(value: unknown): boolean {
  return value === "" || (Array.isArray(value) && value.length === 0);
}

/** Not zod's object, which runs the schema of every absent field: a manifest sets a handful out of dozens. */
function objectSchema(decoders: Readonly<Record<string, Decoder>>, isStrict: boolean): Schema {
  const entries = Object.entries(decoders);
  const defaults = entries.filter(([, { ifZero }]) => ifZero?.value !== undefined);
  return z.unknown().check((context) => {
    const input = context.value;
    if (!isRecord(input)) return report(context, [], { expected: "object" });
    const result: RawObject = {};
    for (const [key, { schema, ifAbsent, ifZero }] of entries) {
      const isGiven = Object.hasOwn(input, key);
      if (!isGiven && !ifAbsent) continue;
      const { data: value, error } = schema().safeParse(isGiven ? input[key] : ifAbsent?.input, JITLESS);
      for (const issue of error?.issues ?? [])
        context.issues.push({ ...issue, input: undefined, path: [key, ...issue.path] });
      const isDropped = value === undefined || (isStrict && isEmpty(value)) || (ifZero && !value);
      if (!isDropped) result[key] = value;
    }
    for (const key in input) {
      if (Object.hasOwn(decoders, key)) continue;
      if (isStrict) {
        const fix = hintFromText(key) ?? didYouMean(key, Object.keys(decoders));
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
export function struct<T>(shape: NoInfer<Shape<T>>): Field<T> {
  return { schema: lazily(() => objectSchema(shape, true)) };
}

/** A struct whose other fields are kept unchecked, as in a status: every release adds some, and exports carry them. */
export function openStruct<T>(shape: NoInfer<Shape<T>>): Field<T> {
  return { schema: lazily(() => objectSchema(shape, false)) };
}

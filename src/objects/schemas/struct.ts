// The parts that schemas are made of. Each knows the type that it decodes to, so that a field is written only once.
import { didYouMean, hintFromText } from "../hints";
import { isRecord, setField } from "../plain";
import type { RawObject } from "../types";
import type { Decoder } from "./decoding";

/** A field that decodes to a `T`. `IsSet` says whether a stored object always has it. */
export interface Field<T = unknown, IsSet extends boolean = boolean> {
  /** For the compiler only. */
  readonly types?: { readonly value: T; readonly isSet: IsSet };
  /** @internal */
  readonly decode: Decoder;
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
  return { decode: field.decode, ifZero: { value } };
}

/** The default of a pointer, which keeps an explicit 0. */
export function ifAbsent<T>(field: Field<T>, input: NoInfer<T>): Field<T, true> {
  return { decode: field.decode, ifAbsent: { input } };
}

/** A struct that gets its own defaults even if it is absent. */
export function orEmpty<T>(field: Field<T>): Field<T, true> {
  return { decode: field.decode, ifAbsent: { input: {} } };
}

export function required<T>(field: Field<T>): Field<T, true> {
  return { decode: field.decode, ifAbsent: { input: undefined } };
}

/** Decoding lets it be absent: `defaults.ts` or the object's writer sets it, or validation demands it. */
export function setElsewhere<T>(field: Field<T>): Field<T, true> {
  return { decode: field.decode };
}

export function omitZero<T>(field: Field<T>): Field<T> {
  return { decode: field.decode, ifZero: { value: undefined } };
}

/** A pointer to a string in Go, so that `""` says something that absence does not. */
export function keepEmpty<T>(field: Field<T>): Field<T> {
  return { decode: field.decode, keepsEmpty: true };
}

/** The same field, optional in its type. With a `T`, declarations refer to that name, and do not repeat its fields. */
export function maybe<T>(field: Field<T>): Field<T> {
  return field;
}

export function listOf<T>(item: Field<T>): Field<readonly T[]> {
  const decode: Decoder = (value, decoding) =>
    Array.isArray(value)
      ? value.map((each, index) => decoding.descend(index, item.decode, each))
      : decoding.report({ expected: "array" });
  return { decode };
}

type Words<Text extends string> = Text extends `${infer First} ${infer Rest}` ? First | Words<Rest> : Text;

/** The same field for several keys, named with spaces between. */
export function each<Names extends string, F extends Field>(names: Names, field: F): Record<Words<Names>, F> {
  return Object.fromEntries(names.split(" ").map((name) => [name, field])) as Record<Words<Names>, F>;
}

/** Fields that Kubernetes has and the simulator never reads. They are checked and stored, but are not in the type. */
export const unread: (names: string, field: Field) => object = each;

function isEmpty(value: unknown): boolean {
  return value === "" || (Array.isArray(value) && value.length === 0);
}

interface Member extends Field {
  readonly key: string;
}

function membersOf(shape: Shape): Member[] {
  return Object.entries(shape).map(([key, { decode, ifAbsent, ifZero, keepsEmpty }]) => {
    return { key, decode, ifAbsent, ifZero, keepsEmpty };
  });
}

function structDecoder(shape: Shape, isStrict: boolean): Decoder {
  // Most structs are in no manifest that a process reads.
  let members: Member[] | undefined;
  let defaulted: Member[] | undefined;
  return (input, decoding) => {
    if (!isRecord(input)) return decoding.report({ expected: "object" });
    members ??= membersOf(shape);
    defaulted ??= members.filter(({ ifZero }) => ifZero?.value !== undefined);

    const given = Object.keys(input);
    const result: RawObject = {};
    let known = 0;
    for (const { key, decode, ifAbsent, ifZero, keepsEmpty } of members) {
      const isGiven = known < given.length && Object.hasOwn(input, key);
      if (isGiven) known++;
      else if (!ifAbsent) continue;
      const value = decoding.descend(key, decode, isGiven ? input[key] : ifAbsent?.input);
      const isDropped = value === undefined || (isStrict && !keepsEmpty && isEmpty(value)) || (ifZero && !value);
      if (!isDropped) result[key] = value;
    }
    const others = known < given.length ? given.filter((key) => !Object.hasOwn(shape, key)) : [];
    for (const key of others) {
      if (isStrict) decoding.report({ fix: fixForUnknown(key, shape) }, key);
      else setField(result, key, input[key]);
    }
    for (const { key, ifZero } of defaulted) result[key] ??= ifZero?.value;
    return result;
  };
}

function fixForUnknown(key: string, shape: Shape): string {
  return hintFromText(key) ?? didYouMean(key, Object.keys(shape)) ?? "Check its spelling and indentation.";
}

/**
 * A Go struct under strict decoding. An empty string or list is the same as an absent field.
 * The result has its keys in the order of `shape`, and a template's hash depends on that order.
 */
export function struct<S extends Shape>(shape: S): Field<Decoded<S>> {
  return { decode: structDecoder(shape, true) };
}

/** A struct whose other fields are kept unchecked, as in a status: every release adds some, and exports carry them. */
export function openStruct<S extends Shape>(shape: S): Field<Decoded<S>> {
  return { decode: structDecoder(shape, false) };
}

/** The field, with some more of its own fields checked and typed. They keep their order, and so templates their hash. */
export function alsoReading<T, S extends Shape>(field: Field<T>, shape: S): Field<T & Decoded<S>> {
  const more = openStruct(shape);
  const decode: Decoder = (value, decoding) => {
    const earlier = decoding.issues.length;
    const decoded = field.decode(value, decoding);
    if (decoding.issues.length === earlier) more.decode(decoded, decoding);
    return decoded;
  };
  return { decode };
}

// The leaves of every schema.
import { isRecord, setField } from "../plain";
import { formatQuantity, tryParseQuantity } from "../quantity";
import type { RawObject } from "../types";
import type { Decoder } from "./decoding";
import { type Field, ifZero, listOf } from "./struct";

export type Labels = Readonly<Record<string, string>>;

/** Canonical quantities by resource name, such as `{ cpu: "500m" }`. */
export type ResourceList = Readonly<Record<string, string>>;

/** A count or a port, or else a percentage or a port's name. */
export type IntOrString = number | string;

/** A structure that is stored as given, and that the simulator does not look into. */
export type Opaque = Readonly<Record<string, unknown>>;

/** `convert` gives `undefined` for a bad value. */
function mapOf(expected: string, convert: (value: unknown) => string | undefined): Field<Labels> {
  const decode: Decoder = (map, decoding) => {
    if (!isRecord(map)) return decoding.report({ expected: "object" });
    const entries = Object.entries(map);
    const result: RawObject = {};
    for (const [key, value] of entries) {
      const converted = convert(value);
      if (converted === undefined) decoding.report({ expected }, key);
      setField(result, key, converted);
    }
    return entries.length > 0 ? result : undefined;
  };
  return { decode };
}

const MILLI = 1_000_000n;

/** In a ResourceList the server also rounds up to whole thousandths. */
function canonicalQuantity(value: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  const quantity = tryParseQuantity(String(value).trim());
  if (!quantity) return undefined;
  const away = quantity.nanos < 0n ? 1n - MILLI : MILLI - 1n;
  return formatQuantity({ nanos: ((quantity.nanos + away) / MILLI) * MILLI, format: quantity.format });
}

function satisfying<T>(expected: string, test: (value: unknown) => boolean): Field<T> {
  return { decode: (value, decoding) => (test(value) ? value : decoding.report({ expected })) };
}

function isInt32(value: unknown): boolean {
  return typeof value === "number" && value === (value | 0);
}

/** Go's decoder passes over line breaks, and wants the padding. */
function isBase64(value: unknown): value is string {
  if (typeof value !== "string") return false;
  const joined = value.replace(/[\r\n]/g, "");
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
}

function isTime(value: unknown): boolean {
  return (
    typeof value === "string" && /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)$/.test(value) && !isNaN(Date.parse(value))
  );
}

export const text = satisfying<string>("string", (value) => typeof value === "string");
export const textOrEmpty = ifZero(text, "");
export const texts = listOf(text);
export const flag = satisfying<boolean>("boolean", (value) => typeof value === "boolean");
export const int32 = satisfying<number>("int32", isInt32);
export const int32s = listOf(int32);
export const int64 = satisfying<number>("int64", Number.isInteger);
export const intOrString = satisfying<IntOrString>("int32 or string", (it) => typeof it === "string" || isInt32(it));
export const time = satisfying<string>("time", (value) => value === null || isTime(value));
export const timeOrNull: Field<string | null> = time;
export const textMap = mapOf("string", (value) => (typeof value === "string" ? value : undefined));
export const base64Map = mapOf("base64", (value) => (isBase64(value) ? value : undefined));
export const resourceList: Field<ResourceList> = mapOf("quantity", canonicalQuantity);
export const opaque = satisfying<Opaque>("object", isRecord);
export const opaques = satisfying<readonly Opaque[]>("array", (it) => Array.isArray(it) && it.every(isRecord));

/** One of some strings, where no validation follows to refuse the others. */
export function oneOf<T extends string>(values: readonly T[]): Field<T> {
  const message = `Invalid option: expected one of ${values.map((value) => `"${value}"`).join("|")}`;
  return { decode: (value, decoding) => values.find((each) => each === value) ?? decoding.report({ message }) };
}

/** One of some strings. Decoding takes any, as the server's does: it is validation that refuses the others. */
export function choice<T extends string>(): Field<T>;
export function choice<T extends string>(byDefault: T | ""): Field<T, true>;
export function choice(byDefault?: string): Field<string> {
  return byDefault === undefined ? text : ifZero(text, byDefault);
}

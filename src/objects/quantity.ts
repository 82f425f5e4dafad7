import { InputError } from "../errors";
import type { ResourceList } from "./types";

/** How a quantity was written, and so how it prints: `1Gi`, `500m` or `1e3`. */
export type QuantityFormat = "BinarySI" | "DecimalSI" | "DecimalExponent";

export interface Quantity {
  /** Billionths of a unit, the finest that Kubernetes keeps. */
  readonly nanos: bigint;
  readonly format: QuantityFormat;
}

/** A parsed ResourceList. */
export type Resources = ReadonlyMap<string, Quantity>;

export const NANOS_PER_UNIT = 1_000_000_000n;
export const ZERO: Quantity = Object.freeze({ nanos: 0n, format: "DecimalSI" });

/** From 10^-9 up, in steps of a thousand. */
const DECIMAL_SUFFIXES = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const LARGEST_BINARY = (2n ** 63n - 1n) * NANOS_PER_UNIT;
/** The bounds on digits are ours: they keep the arithmetic small. */
const QUANTITY = /^([+-]?)(?=\.?\d)(\d{0,100})(?:\.(\d{0,100}))?(?:([KMGTPE]i)|[eE]([+-]?\d{1,3})|([numkMGTPE]?))$/;

/** `undefined` if the text is no quantity. */
export function tryParseQuantity(text: string): Quantity | undefined {
  const match = QUANTITY.exec(text);
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", binary, exponent, decimal = ""] = match;
  const digits = BigInt(whole + fraction) << BigInt(10 * BINARY_SUFFIXES.indexOf(binary ?? ""));
  const power = (exponent ? Number(exponent) + 9 : 3 * DECIMAL_SUFFIXES.indexOf(decimal)) - fraction.length;
  const scale = 10n ** BigInt(Math.abs(power));
  // Whatever is finer than a billionth rounds up, so that asking for some never gives none.
  const exact = power >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  const size = binary && exact > LARGEST_BINARY ? LARGEST_BINARY : exact;
  return {
    nanos: sign === "-" ? -size : size,
    format: binary ? "BinarySI" : exponent ? "DecimalExponent" : "DecimalSI",
  };
}

/** `path` names the field in the error. */
export function parseQuantity(text: string | number, path = "quantity"): Quantity {
  const quantity = tryParseQuantity(String(text));
  if (quantity) return quantity;
  const shown = JSON.stringify(String(text).slice(0, 60));
  throw new InputError(path, `${shown} is not a quantity: write one like "500m", "2" or "128Mi"`);
}

function divideWhileExact(value: bigint, base: bigint, mostSteps: number): [rest: bigint, steps: number] {
  let steps = 0;
  for (; steps < mostSteps && value % base === 0n; steps++) value /= base;
  return [value, steps];
}

/** As the server prints it: a whole number with the largest suffix that loses nothing, so `1.5Gi` is `1536Mi`. */
export function formatQuantity({ nanos, format }: Quantity): string {
  if (nanos === 0n) return "0";
  const units = nanos / NANOS_PER_UNIT;
  if (format === "BinarySI" && nanos % NANOS_PER_UNIT === 0n && (units >= 1024n || units <= -1024n)) {
    const [rest, steps] = divideWhileExact(units, 1024n, BINARY_SUFFIXES.length - 1);
    return `${rest}${BINARY_SUFFIXES[steps]}`;
  }
  if (format === "DecimalExponent") {
    const [rest, steps] = divideWhileExact(nanos, 1000n, 336);
    return steps === 3 ? `${rest}` : `${rest}e${3 * steps - 9}`;
  }
  const [rest, steps] = divideWhileExact(nanos, 1000n, DECIMAL_SUFFIXES.length - 1);
  return `${rest}${DECIMAL_SUFFIXES[steps]}`;
}

export function quantityOfCount(count: number): Quantity {
  return { nanos: BigInt(count) * NANOS_PER_UNIT, format: "DecimalSI" };
}

/** The sum prints like `a`, unless that is zero. */
export function addQuantities(a: Quantity, b: Quantity): Quantity {
  return { nanos: a.nanos + b.nanos, format: a.nanos === 0n ? b.format : a.format };
}

export function subtractQuantities(a: Quantity, b: Quantity): Quantity {
  return addQuantities(a, { nanos: -b.nanos, format: b.format });
}

/** -1, 0 or 1. */
export function compareQuantities(a: Quantity, b: Quantity): number {
  return a.nanos < b.nanos ? -1 : a.nanos > b.nanos ? 1 : 0;
}

export function parseResourceList(list: ResourceList = {}): Map<string, Quantity> {
  return new Map(Object.entries(list).map(([name, text]) => [name, parseQuantity(text, name)]));
}

/** Sorted by name, as the server prints it. */
export function formatResourceList(resources: Resources): ResourceList {
  const sorted = [...resources].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted.map(([name, quantity]) => [name, formatQuantity(quantity)]));
}

function combine(a: Resources, b: Resources, pick: (a: Quantity, b: Quantity) => Quantity): Map<string, Quantity> {
  const result = new Map(a);
  for (const [name, quantity] of b) result.set(name, pick(a.get(name) ?? ZERO, quantity));
  return result;
}

export function addResources(a: Resources, b: Resources): Map<string, Quantity> {
  return combine(a, b, addQuantities);
}

export function subtractResources(a: Resources, b: Resources): Map<string, Quantity> {
  return combine(a, b, subtractQuantities);
}

/** The larger amount of each resource. */
export function maxResources(a: Resources, b: Resources): Map<string, Quantity> {
  return combine(a, b, (first, second) => (second.nanos > first.nanos ? second : first));
}

/** A quantity as a number of bytes, rounded up. */
export function bytesOf(text: string | number): number {
  return Number((parseQuantity(text).nanos + NANOS_PER_UNIT - 1n) / NANOS_PER_UNIT);
}

/** As the kubelet prints what it has measured, to the kibibyte. */
export function formatBytes(bytes: number): string {
  return formatQuantity({ nanos: BigInt(Math.round(bytes / 1024)) * 1024n * NANOS_PER_UNIT, format: "BinarySI" });
}

/** For a reader: to the mebibyte, from one up. */
export function formatRoughBytes(bytes: number): string {
  const mebibyte = 2 ** 20;
  return formatBytes(bytes < mebibyte ? bytes : Math.round(bytes / mebibyte) * mebibyte);
}

import { InputError, LimitError } from "../errors";
import { LIMITS } from "../limits";
import type { RawObject } from "./types";

/** In one object or document: about what the longest text holds. A shared reference counts each time. */
const MOST_VALUES = LIMITS.inputCharacters / 16;

export function isRecord(value: unknown): value is RawObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** `object[key]`, blind to the prototype. */
export function getField(object: unknown, key: string): unknown {
  return isRecord(object) && Object.hasOwn(object, key) ? object[key] : undefined;
}

/** The field at a path such as `spec.replicas`, or `undefined` if anything on the way is absent or of another type. */
export function fieldAt(object: unknown, path: string): unknown {
  return path.split(".").reduce(getField, object);
}

/** `object[key] = value`, where `__proto__` is a key like any other. */
export function setField(object: RawObject, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/**
 * `{ ...object, ...fields }`, for code that runs for every pod. Where a spread is followed by a key that the object
 * lacks, Node 20 gives each result a hidden class of its own, which is slow to make and slows all that reads it.
 */
export function extend<T extends object, Fields extends object>(object: T, fields: Fields): T & Fields {
  return Object.assign({}, object, fields);
}

/** A shallow copy without those keys. */
export function without(object: RawObject, keys: readonly string[]): RawObject {
  const rest: RawObject = {};
  for (const key in object) if (!keys.includes(key)) setField(rest, key, object[key]);
  return rest;
}

export function formatPath(path: readonly PropertyKey[]): string {
  const steps = path.map((key) => (typeof key === "string" && /^[\w-]+$/.test(key) ? `.${key}` : `[${String(key)}]`));
  return steps.join("").replace(/^\./, "");
}

export function refuseNesting(where: string): never {
  throw new LimitError(`${where} is nested more than ${LIMITS.nesting} levels deep, or contains itself`);
}

/** An app, a chart or an object of cdk8s. Each has its place in the tree of constructs as `node`. */
function isConstruct({ node }: RawObject): boolean {
  return isRecord(node) && typeof node.findAll === "function";
}

/** A deep copy as JSON would carry it: Dates become strings and undefined fields vanish. */
export function copyData(data: unknown, where = "the input"): unknown {
  let values = 0;
  const path: PropertyKey[] = [];
  const refuse = (what: string): never => {
    throw new InputError(formatPath(path), `${where} holds ${what}, which JSON cannot carry`);
  };
  const copyAt = (key: PropertyKey, value: unknown): unknown => {
    if (path.push(key) > LIMITS.nesting) refuseNesting(where);
    const result = copy(value);
    path.pop();
    return result;
  };
  const copy = (value: unknown): unknown => {
    if (++values > MOST_VALUES) throw new LimitError(`${where} expands to more than ${MOST_VALUES} values`);
    if (value === null || value === undefined) return null;
    if (typeof value === "string" || typeof value === "boolean") return value;
    if (typeof value === "number") return Number.isFinite(value) ? value : refuse(String(value));
    if (Array.isArray(value)) return [...value].map((item, index) => copyAt(index, item));
    // Not instanceof: under Jest the user's objects come from another realm.
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (type === "Date") return (value as Date).toJSON()?.replace(/\.\d+Z$/, "Z") ?? refuse("an invalid Date");
    if (type !== "Object" || !isRecord(value)) return refuse(`a value of type ${type}`);
    if (isConstruct(value)) {
      const fix = "Pass what Testing.synth(chart) returns";
      throw new InputError(formatPath(path), `${where} holds a cdk8s construct that was not synthesised. ${fix}`);
    }
    const result: RawObject = {};
    for (const key of Object.keys(value)) if (value[key] !== undefined) setField(result, key, copyAt(key, value[key]));
    return result;
  };
  return copy(data);
}

/** Deep equality of JSON data, in which the order of keys does not count. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && haveEqualItems(a, b);
  if (!isRecord(a) || !isRecord(b)) return false;
  for (const key in a) if (!isEqual(a[key], getField(b, key))) return false;
  for (const key in b) if (b[key] !== undefined && !Object.hasOwn(a, key)) return false;
  return true;
}

function haveEqualItems(a: readonly unknown[], b: readonly unknown[]): boolean {
  if (a.length !== b.length) return false;
  for (let index = 0; index < a.length; index++) if (!isEqual(a[index], b[index])) return false;
  return true;
}

/** The map's value for the key, which is made and added if there is none. */
export function getOrCreate<Key, Value>(map: Map<Key, Value>, key: Key, create: () => NoInfer<Value>): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const created = create();
  map.set(key, created);
  return created;
}

// What the server makes of a custom resource before it validates it.
import { isRecord, setField } from "../../objects/plain";
import type { RawObject } from "../../objects/types";
import { pathTo, schemaOfField, type Schema } from "./schema";

type OnUnknown = (path: string) => void;

/** Every whole object has these, whatever its schema says. */
const HEADER = ["apiVersion", "kind", "metadata"];

function isAbsent(value: unknown, schema: Schema): boolean {
  return value === undefined || (value === null && !schema.nullable);
}

/** @param keepsUnknown A list that preserves unknown fields passes that on to its items. */
function coerceValue(
  value: unknown,
  schema: Schema,
  path: string,
  onUnknown: OnUnknown,
  keepsUnknown = false,
): unknown {
  const given = isAbsent(value, schema) ? (schema.default ?? value) : value;
  const preserves = keepsUnknown || schema["x-kubernetes-preserve-unknown-fields"] === true;
  if (Array.isArray(given))
    return given.map((item, index) => coerceValue(item, schema.items ?? {}, `${path}[${index}]`, onUnknown, preserves));
  if (!isRecord(given)) return given;

  const result: RawObject = {};
  for (const key of new Set([...Object.keys(given), ...Object.keys(schema.properties ?? {})])) {
    const field = Object.hasOwn(given, key) ? given[key] : undefined;
    const fieldSchema = schemaOfField(schema, key);
    const isHeader = schema["x-kubernetes-embedded-resource"] && HEADER.includes(key);
    if (field !== undefined && (isHeader || (preserves && !fieldSchema))) setField(result, key, field);
    else if (fieldSchema) {
      const coerced = coerceValue(field, fieldSchema, pathTo(path, key), onUnknown);
      if (!isAbsent(coerced, fieldSchema)) setField(result, key, coerced);
    } else if (field !== undefined) onUnknown(pathTo(path, key));
  }
  return result;
}

/** A copy of a whole object with its defaults, and without unknown fields or the nulls that the schema does not allow. */
export function coerce<T extends object>(object: T, schema: Schema, onUnknown: OnUnknown): T {
  return coerceValue(object, { ...schema, "x-kubernetes-embedded-resource": true }, "", onUnknown) as T;
}

// The commonest ways in which a definition's schema is not structural. A real server finds more.
import { isRecord } from "../../objects/plain";
import type { RawObject } from "../../objects/types";
import type { Causes } from "../../objects/validation/causes";
import type { Schema } from "./schema";
import { ValueValidator } from "./validate-value";

const TYPES = ["array", "boolean", "integer", "number", "object", "string"];

type Form = readonly [description: string, test: (value: unknown) => boolean];

function listOf(test: (item: unknown) => boolean): (value: unknown) => boolean {
  return (value) => Array.isArray(value) && value.every(test);
}

const isString = (value: unknown): boolean => typeof value === "string";
const isBoolean = (value: unknown): boolean => typeof value === "boolean";

/** Keywords, with what their values must be. */
const KEYWORDS: Readonly<Record<string, Form>> = {
  "type format pattern x-kubernetes-list-type": ["a string", isString],
  "minimum maximum multipleOf": ["a number", Number.isFinite],
  "minLength maxLength minItems maxItems minProperties maxProperties": ["an integer", Number.isInteger],
  "nullable exclusiveMinimum exclusiveMaximum": ["a boolean", isBoolean],
  "x-kubernetes-embedded-resource x-kubernetes-int-or-string": ["a boolean", isBoolean],
  "x-kubernetes-preserve-unknown-fields": ["a boolean", isBoolean],
  "enum x-kubernetes-validations": ["a list", Array.isArray],
  "required x-kubernetes-list-map-keys": ["a list of strings", listOf(isString)],
  "items not": ["a schema", isRecord],
  "allOf anyOf oneOf": ["a list of schemas", listOf(isRecord)],
  properties: ["a map of schemas", (value) => isRecord(value) && Object.values(value).every(isRecord)],
  additionalProperties: ["a schema or a boolean", (value) => isRecord(value) || isBoolean(value)],
};

function formsByKeyword(): Map<string, Form> {
  const rows = Object.entries(KEYWORDS);
  return new Map(rows.flatMap(([keywords, form]) => keywords.split(" ").map((keyword) => [keyword, form] as const)));
}

const FORMS = formsByKeyword();

function isWellFormed(causes: Causes, path: string, schema: object): boolean {
  const before = causes.list.length;
  for (const [keyword, value] of Object.entries(schema)) {
    const form = FORMS.get(keyword);
    if (form && !form[1](value)) causes.invalid(`${path}.${keyword}`, value, `must be ${form[0]}`);
  }
  return causes.list.length === before;
}

/** @param place Where it stands, as the message about a missing type says. One inside `anyOf` or the like needs none. */
function validateNode(causes: Causes, path: string, schema: Schema, place: string | undefined): void {
  const before = causes.list.length;
  if (!isWellFormed(causes, path, schema)) return;
  const { type, properties = {}, additionalProperties, items, not } = schema;

  const ofFields = place && "for specified object fields";
  for (const [name, field] of Object.entries(properties))
    validateNode(causes, `${path}.properties[${name}]`, field, ofFields);
  if (typeof additionalProperties === "object")
    validateNode(causes, `${path}.additionalProperties`, additionalProperties, ofFields);
  if (items) validateNode(causes, `${path}.items`, items, place && "for specified array items");
  for (const keyword of ["allOf", "anyOf", "oneOf"] as const)
    schema[keyword]?.forEach((each, index) => validateNode(causes, `${path}.${keyword}[${index}]`, each, undefined));
  if (not) validateNode(causes, `${path}.not`, not, undefined);

  const needsNoType = schema["x-kubernetes-int-or-string"] || schema["x-kubernetes-preserve-unknown-fields"];
  if (type) causes.oneOf(`${path}.type`, type, TYPES);
  else if (place && !needsNoType) causes.required(`${path}.type`, `must not be empty ${place}`);
  if (type === "array" && !items) causes.required(`${path}.items`, "must be specified");

  if (schema.default !== undefined && causes.list.length === before)
    new ValueValidator(causes, undefined, `${path}.default`).validate(schema.default, schema);
}

export function validateSchema(causes: Causes, path: string, schema: RawObject): void {
  validateNode(causes, path, schema, "at the root");
}

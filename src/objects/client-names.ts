// `@kubernetes/client-node` renames the fields whose names are reserved words or no identifiers, and renames them back
// as it sends an object. This does the same for an object that is given in code.
import { isRecord, setField } from "./plain";
import type { RawObject } from "./types";

const RESERVED_WORDS = new Set(["default", "from", "enum", "int"]);

/** The client's name for a field. */
export function modelName(field: string): string {
  return RESERVED_WORDS.has(field) ? `_${field}` : field.replace(/^\$/, "").replaceAll("-", "_");
}

/** By kind. A `*` is each item of a list, or each value of a map. */
const RENAMED: ReadonlyMap<string, readonly string[]> = new Map([
  ["LimitRange", ["spec.limits.*.default"]],
  ["NetworkPolicy", ["spec.ingress.*.from"]],
  [
    "ResourceSlice",
    ["spec.devices.*", "spec.devices.*.basic"].flatMap((device) => [
      `${device}.attributes.*.int`,
      `${device}.capacity.*.requestPolicy.default`,
    ]),
  ],
]);

const RENAMED_IN_SCHEMA = [
  "$ref",
  "$schema",
  "default",
  "enum",
  "x-kubernetes-embedded-resource",
  "x-kubernetes-int-or-string",
  "x-kubernetes-list-map-keys",
  "x-kubernetes-list-type",
  "x-kubernetes-map-type",
  "x-kubernetes-preserve-unknown-fields",
  "x-kubernetes-validations",
];

/** The client has no type for `items` and `additionalProperties`, and sends what they hold as it is. */
const INNER_SCHEMAS = ["allOf.*", "anyOf.*", "oneOf.*", "not", "definitions.*", "patternProperties.*", "properties.*"];

function recordsAt(object: RawObject, steps: readonly string[]): RawObject[] {
  const childrenOf = (value: unknown, step: string): unknown[] => {
    if (step === "*") return typeof value === "object" && value !== null ? Object.values(value) : [];
    return isRecord(value) ? [value[step]] : [];
  };
  const follow = (values: unknown[], step: string): unknown[] => values.flatMap((value) => childrenOf(value, step));
  return steps.reduce(follow, [object]).filter(isRecord);
}

function restoreName(object: RawObject, field: string): void {
  const name = modelName(field);
  if (!Object.hasOwn(object, name)) return;
  setField(object, field, object[name]);
  Reflect.deleteProperty(object, name);
}

function restoreSchema(schema: RawObject): void {
  for (const field of RENAMED_IN_SCHEMA) restoreName(schema, field);
  for (const path of INNER_SCHEMAS) recordsAt(schema, path.split(".")).forEach(restoreSchema);
}

/** Gives the fields of an object, or of a patch to one, the API's names. It changes the object, so pass a copy. */
export function restoreApiNames(groupKind: string, object: RawObject): void {
  if (groupKind === "CustomResourceDefinition")
    recordsAt(object, "spec.versions.*.schema.openAPIV3Schema".split(".")).forEach(restoreSchema);
  for (const path of RENAMED.get(groupKind) ?? []) {
    const steps = path.split(".");
    const field = steps.pop() ?? "";
    for (const holder of recordsAt(object, steps)) restoreName(holder, field);
  }
}

import { z } from "zod";
import { didYouMean, hintFromText } from "../hints";
import { isRecord, setField } from "../plain";
import { formatQuantity, tryParseQuantity } from "../quantity";
import { lazily } from "../settings";
import type { RawObject } from "../types";

export type Schema = z.ZodType;
export type Shape = Readonly<Record<string, Schema>>;

/**
 * Compiling a schema pays off only after hundreds of objects, and most tests apply a few.
 * Zod sets `async` on a copy of this for each field, which is slow unless the key is there already.
 */
export const JITLESS = { jitless: true, async: false };

/** An optional field whose schema is built only if some manifest sets it. */
export function rarely(build: () => Schema): Schema {
  return z.lazy(build).optional();
}

export function listOf(item: Schema): Schema {
  return z.array(item).optional();
}

function report(context: z.core.ParsePayload, path: PropertyKey[], params: RawObject): void {
  context.issues.push({ code: "custom", input: context.value, path, params, continue: true });
}

function isEmpty(value: unknown): boolean {
  return value === undefined || value === "" || (Array.isArray(value) && value.length === 0);
}

/**
 * A Go struct under strict decoding. An empty string or list is the same as an absent field.
 * @param whenZero What a field becomes if it is absent, empty, 0 or false: Go cannot tell these apart unless it is a pointer.
 */
export function struct(shape: Shape, whenZero: RawObject = {}): Schema {
  const defaults = Object.entries(whenZero);
  const entries = Object.entries(shape).map(([key, schema]) => ({
    key,
    schema,
    isOptional: schema instanceof z.ZodOptional,
  }));
  // Not zod's object, which runs the schema of every absent field: a manifest sets a handful out of dozens.
  return z.unknown().check((context) => {
    const input = context.value;
    if (!isRecord(input)) return report(context, [], { expected: "object" });
    const result: RawObject = {};
    for (const { key, schema, isOptional } of entries) {
      if (isOptional && !Object.hasOwn(input, key)) continue;
      const { data: value, error } = schema.safeParse(input[key], JITLESS);
      if (error)
        for (const issue of error.issues)
          context.issues.push({ ...issue, input: undefined, path: [key, ...issue.path] });
      else if (!isEmpty(value) && (value || !Object.hasOwn(whenZero, key))) result[key] = value;
    }
    for (const key in input) {
      if (Object.hasOwn(shape, key)) continue;
      report(context, [key], {
        fix: hintFromText(key) ?? didYouMean(key, Object.keys(shape)) ?? "Check its spelling and indentation.",
      });
    }
    for (const [key, value] of defaults) if (value !== undefined) result[key] ??= value;
    context.value = result;
  });
}

/** The same schema for each of several fields, named with spaces between. */
export function each(names: string, schema: Schema): Shape {
  return Object.fromEntries(names.split(" ").map((name) => [name, schema]));
}

/** Not zod's record, which loses a key named `__proto__`. `convert` gives `undefined` for a bad value. */
function mapOf(expected: string, convert: (value: unknown) => unknown): Schema {
  const map = z.unknown().check((context) => {
    if (!isRecord(context.value)) return report(context, [], { expected: "object" });
    const entries = Object.entries(context.value);
    const result: RawObject = {};
    for (const [key, value] of entries) {
      const converted = convert(value);
      if (converted === undefined) report(context, [key], { expected });
      setField(result, key, converted);
    }
    context.value = entries.length > 0 ? result : undefined;
  });
  return map.optional();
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

function satisfying(expected: string, test: (value: unknown) => boolean): Schema {
  const schema = z.unknown().check((context) => {
    if (!test(context.value)) report(context, [], { expected });
  });
  return schema.optional();
}

function isInt32(value: unknown): boolean {
  return typeof value === "number" && value === (value | 0);
}

function isTime(value: unknown): boolean {
  return (
    typeof value === "string" && /^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)$/.test(value) && !isNaN(Date.parse(value))
  );
}

/** The leaves of every schema. All are optional: what is required is for validation to say. */
export const fields = lazily(() => ({
  text: z.string().optional(),
  texts: listOf(z.string()),
  flag: z.boolean().optional(),
  int32: satisfying("int32", isInt32),
  int32s: listOf(z.int32()),
  int64: satisfying("int64", Number.isInteger),
  intOrString: satisfying("int32 or string", (value) => typeof value === "string" || isInt32(value)),
  time: satisfying("time", (value) => value === null || isTime(value)),
  textMap: mapOf("string", (value) => (typeof value === "string" ? value : undefined)),
  resourceList: mapOf("quantity", canonicalQuantity),
  opaque: satisfying("object", isRecord),
  opaques: satisfying("array", (value) => Array.isArray(value) && value.every(isRecord)),
}));

export const selectorRequirements = lazily(() => {
  const { text, texts } = fields();
  return listOf(struct({ key: text, operator: text, values: texts }, { key: "", operator: "" }));
});

export const labelSelector = lazily(() =>
  struct({ matchLabels: fields().textMap, matchExpressions: rarely(selectorRequirements) }).optional(),
);

export const objectMeta = lazily(() => {
  const { text, texts, flag, int64, time, textMap, opaques } = fields();
  return struct({
    ...each("name generateName namespace uid resourceVersion selfLink clusterName", text),
    ...each("generation deletionGracePeriodSeconds", int64),
    ...each("creationTimestamp deletionTimestamp", time),
    ...each("labels annotations", textMap),
    ownerReferences: rarely(() =>
      listOf(struct({ ...each("apiVersion kind name uid", text), ...each("controller blockOwnerDeletion", flag) })),
    ),
    finalizers: texts,
    managedFields: opaques,
  }).prefault({});
});

/** A whole object of a known kind. */
export function kubeObject(shape: Shape, whenZero?: RawObject): Schema {
  return struct({ ...each("apiVersion kind", fields().text), metadata: objectMeta(), ...shape }, whenZero);
}

/** Only the fields that the simulator reads are checked: every release adds others, and exports carry them. */
export function status(build: () => Shape, initial: RawObject = {}): Schema {
  return z.lazy(() => z.looseObject(build())).default(initial);
}

export const conditions = lazily(() => {
  const { text, time } = fields();
  return listOf(
    z.looseObject({
      type: z.string(),
      status: z.string(),
      ...each("reason message", text),
      ...each("lastProbeTime lastHeartbeatTime lastUpdateTime lastTransitionTime", time),
    }),
  );
});

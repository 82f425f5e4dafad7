// Objects as `@kubernetes/client-node` hands them to its callers. Nothing here imports that package.
import { modelName } from "./client-names";
import { groupKindOf, isBuiltInNamespaced } from "./kinds";
import { isRecord, setField } from "./plain";
import type { Condition, KubeObject, PodDisruptionBudget, RawObject } from "./types";

const TIME_FIELDS = [
  "allocationTimestamp",
  "completionTime",
  "creationTimestamp",
  "deletionTimestamp",
  "deprecatedFirstTimestamp",
  "deprecatedLastTimestamp",
  "finishedAt",
  "firstTimestamp",
  "lastHeartbeatTime",
  "lastPhaseTransitionTime",
  "lastProbeTime",
  "lastScaleTime",
  "lastScheduleTime",
  "lastSuccessfulTime",
  "lastTimestamp",
  "lastTransitionTime",
  "lastUpdateTime",
  "startedAt",
  "startTime",
  "time",
  "timeAdded",
] as const;
type TimeField = (typeof TIME_FIELDS)[number];
const TIMES = new Set<string>(TIME_FIELDS);

/** The fields whose keys are the user's, and so are neither times nor renamed. */
const FREE_FORM = new Set(
  [
    "labels annotations matchLabels nodeSelector selector data stringData binaryData fieldsV1 parameters options",
    "limits requests overhead capacity allocatable allocatedResources hard used volumeAttributes attachmentMetadata",
    "min max default defaultRequest maxLimitRequestRatio example enum items additionalProperties",
  ].flatMap((names) => names.split(" ")),
);
/** A schema's fields, by name. */
const SCHEMA_MAPS = new Set(["properties", "patternProperties", "definitions"]);

type IsOpaque<T> = T extends readonly (infer Item)[]
  ? IsOpaque<Item>
  : string extends keyof T
    ? unknown extends T[string & keyof T]
      ? true
      : false
    : false;

/** Of these, the simulator's types know only some fields. */
type PartlyTyped = "items" | "sysctls" | "downwardAPI" | "allowedTopologies";

type ModelKey<Key, Value> = Key extends PartlyTyped
  ? never
  : IsOpaque<NonNullable<Value>> extends true
    ? never
    : Key extends "default"
      ? "_default"
      : Key;

type Converted<T> = T extends readonly (infer Item)[]
  ? Converted<Item>[]
  : T extends object
    ? {
        -readonly [Key in keyof T as ModelKey<Key, T[Key]>]: Key extends TimeField
          ? Date
          : Key extends "disruptedPods"
            ? Record<string, Date>
            : Converted<T[Key]>;
      }
    : T;

/** A budget's conditions are of the newer kind, in which these fields are always set. */
type Completed<T> = T extends PodDisruptionBudget
  ? Omit<T, "status"> & {
      readonly status: Omit<T["status"], "conditions"> & {
        readonly conditions?: readonly (Condition & Record<"lastTransitionTime" | "reason" | "message", string>)[];
      };
    }
  : T;

/** It leaves out the parts that the simulator stores without a type. They are there, and a `V1Pod` has their types. */
export type ClientModel<T> = Converted<Completed<T>>;

function mapValues(record: RawObject, change: (value: unknown) => unknown): RawObject {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

function copy(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(copy);
  return isRecord(value) ? mapValues(value, copy) : value;
}

function toDate(value: unknown): unknown {
  return typeof value === "string" ? new Date(value) : value;
}

function convertField(field: string, value: unknown): unknown {
  if (TIMES.has(field)) return toDate(value);
  if (!isRecord(value)) return field === "default" || field === "enum" ? copy(value) : convert(value);
  if (field === "disruptedPods") return mapValues(value, toDate);
  if (SCHEMA_MAPS.has(field)) return mapValues(value, convert);
  return FREE_FORM.has(field) ? copy(value) : convert(value);
}

function convert(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(convert);
  if (!isRecord(value)) return value;
  const model: RawObject = {};
  for (const [field, each] of Object.entries(value)) setField(model, modelName(field), convertField(field, each));
  return model;
}

/**
 * A copy of an object that fits `V1Pod`, `V1Deployment` and the other models of `@kubernetes/client-node`: its times
 * are Dates, and fields such as `default` have the client's names. Of a custom resource, only `metadata` is converted.
 */
export function toClientModel<T extends KubeObject>(object: T): ClientModel<T> {
  const isCustom = isBuiltInNamespaced(groupKindOf(object)) === undefined;
  const model = isCustom ? { ...(copy(object) as RawObject), metadata: convert(object.metadata) } : convert(object);
  return model as ClientModel<T>;
}

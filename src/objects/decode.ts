import type { Rules } from "../versions/rules";
import { applyDefaults } from "./defaults";
import { dropGatedFields } from "./gates";
import { findAbsentFields, type Strictness } from "./gates/absent";
import { groupKindOf } from "./kinds";
import { badRequest, locateCauses, ManifestError, show } from "./manifest-error";
import { getField, isRecord, setField } from "./plain";
import { typeOf } from "./read";
import * as cluster from "./schemas/cluster";
import * as configuration from "./schemas/configuration";
import { Decoding, type Issue } from "./schemas/decoding";
import { causeOf, dropField, isUnknownField } from "./schemas/issues";
import { inertObject } from "./schemas/meta";
import { namespace } from "./schemas/namespace";
import { pod } from "./schemas/pod";
import * as storage from "./schemas/storage";
import type { Field } from "./schemas/struct";
import * as workloads from "./schemas/workloads";
import { checkServed } from "./served";
import type { Source } from "./source";
import type { Draft, Kinds, RawObject } from "./types";

export { defaultPodSpec } from "./defaults";
export { validate } from "./validate";

const SCHEMAS: { readonly [Kind in keyof Kinds]: Field<Kinds[Kind]> } = {
  Pod: pod,
  Node: cluster.node,
  Namespace: namespace,
  Service: cluster.service,
  EndpointSlice: cluster.endpointSlice,
  Event: cluster.event,
  ResourceQuota: cluster.resourceQuota,
  LimitRange: cluster.limitRange,
  PriorityClass: cluster.priorityClass,
  PodDisruptionBudget: cluster.podDisruptionBudget,
  PersistentVolumeClaim: storage.persistentVolumeClaim,
  PersistentVolume: storage.persistentVolume,
  StorageClass: storage.storageClass,
  CSIDriver: storage.csiDriver,
  ReplicaSet: workloads.replicaSet,
  Deployment: workloads.deployment,
  StatefulSet: workloads.statefulSet,
  DaemonSet: workloads.daemonSet,
  Job: workloads.job,
  CronJob: workloads.cronJob,
  HorizontalPodAutoscaler: workloads.horizontalPodAutoscaler,
};

/** For `DecodeOptions.shape`. */
export const SHAPES_FOR_CLIENTS: ReadonlyMap<string, Field> = new Map<string, Field>([
  ["ConfigMap", configuration.configMap],
  ["Secret", configuration.secret],
]);

/** The server itself prints these times as null, so a stored object decodes to itself only if they stay. */
const NULLABLE = new Set(["lastProbeTime", "startedAt", "finishedAt"]);

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  const result: RawObject = {};
  for (const key of Object.keys(value)) {
    const field = value[key];
    if (field !== undefined && (field !== null || NULLABLE.has(key))) setField(result, key, withoutNulls(field));
  }
  return result;
}

export interface DecodeOptions {
  readonly source?: Source;
  /** With this, a field that only other releases have is unknown. */
  readonly strictness?: Strictness;
  /** Hears the path of each field that is dropped because its rule is off. */
  readonly onDropped?: (path: string) => void;
  /** With this, an unknown field is dropped and not refused, as it is unless a client asks for strict validation. */
  readonly onUnknown?: (path: string) => void;
  /** For a kind that is not one of `Kinds`. Without it, only the metadata is decoded. */
  readonly shape?: Field;
}

function decodeAs(schema: Field, object: RawObject): { value: unknown; issues: readonly Issue[] } {
  const decoding = new Decoding();
  return { value: schema.decode(object, decoding), issues: decoding.issues };
}

function parse(raw: object, rules: Rules, options: DecodeOptions): { kind: string; draft: Draft } {
  const { source, strictness, onUnknown, shape = inertObject } = options;
  const object = withoutNulls(raw) as RawObject;
  const type = typeOf(object, source);
  const subject = (): string => `${type.kind} ${show(getField(object.metadata, "name") ?? "")}`;
  const unserved = checkServed(type.apiVersion, type.kind, rules);
  if (unserved) throw badRequest(unserved, source, subject());

  const kind = groupKindOf(type);
  const schema = Object.hasOwn(SCHEMAS, kind) ? SCHEMAS[kind as keyof Kinds] : shape;
  const absent = strictness ? findAbsentFields(kind, object, rules, strictness) : [];
  if (onUnknown) for (const issue of absent.splice(0)) onUnknown(dropField(object, issue));
  let result = decodeAs(schema, object);
  if (result.issues.length > 0 && onUnknown) {
    for (const issue of result.issues.filter(isUnknownField)) onUnknown(dropField(object, issue));
    result = decodeAs(schema, object);
  }
  if (result.issues.length === 0 && absent.length === 0) return { kind, draft: result.value as Draft };

  const causes = locateCauses(
    [...result.issues, ...absent].map((issue) => causeOf(issue, object)),
    source,
  );
  const problems = causes.map((cause) => cause.message).join(", ");
  const stage = problems.startsWith("unknown field") ? "strict decoding error: " : "";
  const version = type.apiVersion.slice(type.apiVersion.indexOf("/") + 1);
  // The server does not say where a bad quantity is.
  const why = problems.replace(/^\S+ (?=quantities must match)/, "");
  const serverMessage = `${type.kind} in version "${version}" cannot be handled as a ${type.kind}: ${stage}${why}`;
  throw new ManifestError(400, serverMessage, causes, `${subject()}: ${stage}${problems}`);
}

/**
 * What the server makes of a manifest before it validates it: types checked, nulls and gated-off fields dropped,
 * defaults applied. The input is left as it was, and a stored object decodes to itself.
 */
export function decode(raw: object, rules: Rules, options: DecodeOptions = {}): Draft {
  const { kind, draft } = parse(raw, rules, options);
  for (const path of dropGatedFields(kind, draft, rules)) options.onDropped?.(path);
  applyDefaults(kind, draft, rules);
  return draft;
}

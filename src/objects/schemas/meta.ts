import { choice, flag, int64, opaques, text, textMap, textOrEmpty, texts, time, timeOrNull } from "./fields";
import {
  type Decoded,
  each,
  type Field,
  listOf,
  maybe,
  openStruct,
  orEmpty,
  required,
  setElsewhere,
  type Shape,
  struct,
  type TypeOf,
  unread,
} from "./struct";

const requirement = struct({
  key: textOrEmpty,
  operator: choice<"In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt">(""),
  values: texts,
});
/** The operators `Gt` and `Lt` are for node selectors only. */
export interface SelectorRequirement extends TypeOf<typeof requirement> {}
export const requirements = listOf<SelectorRequirement>(requirement);

const selector = struct({ matchLabels: textMap, matchExpressions: requirements });
export interface LabelSelector extends TypeOf<typeof selector> {}
export const labelSelector = maybe<LabelSelector>(selector);

const ownerReference = struct({
  ...each("apiVersion kind name uid", setElsewhere(text)),
  ...each("controller blockOwnerDeletion", flag),
});
export interface OwnerReference extends TypeOf<typeof ownerReference> {}

const objectMeta = struct({
  name: setElsewhere(text),
  ...each("generateName namespace", text),
  ...each("uid resourceVersion", setElsewhere(text)),
  ...unread("selfLink clusterName", text),
  ...each("generation deletionGracePeriodSeconds", int64),
  creationTimestamp: setElsewhere(time),
  deletionTimestamp: time,
  ...each("labels annotations", textMap),
  ownerReferences: listOf<OwnerReference>(ownerReference),
  finalizers: texts,
  ...unread("managedFields", opaques),
});
export interface ObjectMeta extends TypeOf<typeof objectMeta> {}

/** A template may have all of an object's metadata, though only a part is read. */
export type TemplateMeta = Partial<Pick<ObjectMeta, "name" | "namespace" | "labels" | "annotations" | "finalizers">>;
export const templateMeta = orEmpty<TemplateMeta>(objectMeta);

const header = { ...each("apiVersion kind", required(text)), metadata: orEmpty<ObjectMeta>(objectMeta) };
/** An object of a kind that the simulator does not look into. */
export const inertObject = openStruct(header);
export interface KubeObject extends TypeOf<typeof inertObject> {}

/** A whole object of a known kind. */
export function kubeObject<S extends Shape>(shape: S): Field<KubeObject & Decoded<S>> {
  return { decode: struct({ ...header, ...shape }).decode };
}

export function spec<S extends Shape>(shape: S): Field<Decoded<S>, true> {
  return orEmpty(struct(shape));
}

export function status<S extends Shape>(shape: S): Field<Decoded<S>, true> {
  return orEmpty(openStruct(shape));
}

export const objectReference = openStruct(each("apiVersion kind name namespace uid resourceVersion fieldPath", text));
export interface ObjectReference extends TypeOf<typeof objectReference> {}

export type ConditionStatus = "True" | "False" | "Unknown";

const condition = openStruct({
  type: required(text),
  status: required(choice<ConditionStatus>()),
  ...each("reason message", text),
  lastProbeTime: timeOrNull,
  ...each("lastHeartbeatTime lastUpdateTime lastTransitionTime", time),
  observedGeneration: int64,
});
/** A condition of a pod, a node or a workload. */
export interface Condition extends TypeOf<typeof condition> {}
export const conditions = listOf<Condition>(condition);

// Objects as the API server stores them: whatever it defaults is required here, and timestamps are RFC 3339 strings.

export type Labels = Readonly<Record<string, string>>;

/** Canonical quantities by resource name, such as `{ cpu: "500m" }`. */
export type ResourceList = Readonly<Record<string, string>>;

/** A count or a port, or else a percentage or a port's name. */
export type IntOrString = number | string;

/** A structure that is stored as given, and that the simulator does not look into. */
export type Opaque = Readonly<Record<string, unknown>>;

export interface OwnerReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly name: string;
  readonly uid: string;
  readonly controller?: boolean;
  readonly blockOwnerDeletion?: boolean;
}

export interface ObjectMeta {
  readonly name: string;
  readonly uid: string;
  readonly resourceVersion: string;
  readonly creationTimestamp: string;
  readonly namespace?: string;
  readonly generateName?: string;
  readonly generation?: number;
  readonly labels?: Labels;
  readonly annotations?: Labels;
  readonly ownerReferences?: readonly OwnerReference[];
  readonly finalizers?: readonly string[];
  readonly deletionTimestamp?: string;
  readonly deletionGracePeriodSeconds?: number;
}

export type TemplateMeta = Partial<Pick<ObjectMeta, "name" | "namespace" | "labels" | "annotations" | "finalizers">>;

export interface KubeObject {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: ObjectMeta;
}

/** An object that is not stored yet, so that the server has not filled in its metadata. */
export type Draft<T extends KubeObject = KubeObject> = Omit<T, "metadata"> & { readonly metadata: Partial<ObjectMeta> };

/** An object as the user wrote it, of which nothing has been checked. */
export type RawObject = Record<string, unknown>;

export interface ObjectReference {
  readonly apiVersion?: string;
  readonly kind?: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly uid?: string;
  readonly resourceVersion?: string;
  readonly fieldPath?: string;
}

export interface SelectorRequirement {
  readonly key: string;
  /** `Gt` and `Lt` are for node selectors only. */
  readonly operator: "In" | "NotIn" | "Exists" | "DoesNotExist" | "Gt" | "Lt";
  readonly values?: readonly string[];
}

export interface LabelSelector {
  readonly matchLabels?: Labels;
  readonly matchExpressions?: readonly SelectorRequirement[];
}

export type ConditionStatus = "True" | "False" | "Unknown";

/** A condition of a pod, a node or a workload. */
export interface Condition {
  readonly type: string;
  readonly status: ConditionStatus;
  readonly reason?: string;
  readonly message?: string;
  readonly lastTransitionTime?: string;
  readonly lastUpdateTime?: string;
  readonly lastHeartbeatTime?: string;
  readonly lastProbeTime?: string | null;
  readonly observedGeneration?: number;
}

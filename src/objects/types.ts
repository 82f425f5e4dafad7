// Objects as the API server stores them: whatever it defaults is required here, and timestamps are RFC 3339 strings.
// Each type is derived from its schema, and is declared beside it.
import type * as cluster from "./schemas/cluster";
import type { KubeObject, ObjectMeta } from "./schemas/meta";
import type { Namespace } from "./schemas/namespace";
import type { Pod } from "./schemas/pod";
import type * as storage from "./schemas/storage";
import type * as workloads from "./schemas/workloads";

export type * from "./schemas/cluster";
export type * from "./schemas/container";
export type { IntOrString, Labels, Opaque, ResourceList } from "./schemas/fields";
export type * from "./schemas/meta";
export type * from "./schemas/namespace";
export type * from "./schemas/pod";
export type * from "./schemas/storage";
export type * from "./schemas/workloads";

/** An object that is not stored yet, so that the server has not filled in its metadata. */
export type Draft<T extends KubeObject = KubeObject> = Omit<T, "metadata"> & { readonly metadata: Partial<ObjectMeta> };

/** An object as the user wrote it, of which nothing has been checked. */
export type RawObject = Record<string, unknown>;

/** The kinds that the simulator looks into. */
export interface Kinds {
  Pod: Pod;
  Node: cluster.Node;
  Namespace: Namespace;
  Service: cluster.Service;
  EndpointSlice: cluster.EndpointSlice;
  Event: cluster.Event;
  ResourceQuota: cluster.ResourceQuota;
  LimitRange: cluster.LimitRange;
  PriorityClass: cluster.PriorityClass;
  PodDisruptionBudget: cluster.PodDisruptionBudget;
  PersistentVolumeClaim: storage.PersistentVolumeClaim;
  PersistentVolume: storage.PersistentVolume;
  StorageClass: storage.StorageClass;
  CSIDriver: storage.CSIDriver;
  ReplicaSet: workloads.ReplicaSet;
  Deployment: workloads.Deployment;
  StatefulSet: workloads.StatefulSet;
  DaemonSet: workloads.DaemonSet;
  Job: workloads.Job;
  CronJob: workloads.CronJob;
  HorizontalPodAutoscaler: workloads.HorizontalPodAutoscaler;
}

/** YAML or JSON as text or as a file's bytes, an object such as a `V1Pod`, or an array of these. */
export type ManifestInput = string | object | readonly (string | object)[];

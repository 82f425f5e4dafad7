import type {
  EndpointSlice,
  Event,
  LimitRange,
  Node,
  PodDisruptionBudget,
  PriorityClass,
  ResourceQuota,
  Service,
} from "./types/cluster";
import type { Pod } from "./types/pod";
import type {
  CronJob,
  DaemonSet,
  Deployment,
  HorizontalPodAutoscaler,
  Job,
  ReplicaSet,
  StatefulSet,
} from "./types/workloads";

export type * from "./types/cluster";
export type * from "./types/container";
export type * from "./types/meta";
export type * from "./types/pod";
export type * from "./types/workloads";

/** The kinds that the simulator looks into. */
export interface Kinds {
  Pod: Pod;
  Node: Node;
  Service: Service;
  EndpointSlice: EndpointSlice;
  Event: Event;
  ResourceQuota: ResourceQuota;
  LimitRange: LimitRange;
  PriorityClass: PriorityClass;
  PodDisruptionBudget: PodDisruptionBudget;
  ReplicaSet: ReplicaSet;
  Deployment: Deployment;
  StatefulSet: StatefulSet;
  DaemonSet: DaemonSet;
  Job: Job;
  CronJob: CronJob;
  HorizontalPodAutoscaler: HorizontalPodAutoscaler;
}

/** YAML or JSON text, an object such as a `V1Pod`, or an array of these. */
export type ManifestInput = string | object | readonly (string | object)[];

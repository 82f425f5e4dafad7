import type { Cluster } from "../apiserver/cluster";

/** The flags of kube-controller-manager that are modelled. Durations are milliseconds. */
export interface ControllerManagerConfig {
  readonly terminatedPodGcThreshold: number;
  readonly nodeMonitorPeriod: number;
  readonly nodeMonitorGracePeriod: number;
  readonly nodeEvictionRate: number;
  readonly secondaryNodeEvictionRate: number;
  readonly largeClusterSizeThreshold: number;
  readonly unhealthyZoneThreshold: number;
  readonly resourceQuotaSyncPeriod: number;
  /** Read only by the what-if rules for the node controller before taint eviction. */
  readonly podEvictionTimeout: number;
  readonly disableForceDetachOnTimeout: boolean;
}

/** What a controller sees. */
export interface ControlPlane extends Cluster {
  readonly config: ControllerManagerConfig;
  /** How long a storage system takes, in milliseconds. */
  readonly latencies: { readonly volumeAttach: number; readonly volumeDetach: number };
  /** When the controllers' periodic timers began: at or before instant 0. */
  readonly startedAt: number;
}

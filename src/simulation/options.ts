import type { Duration } from "../clock/duration";
import type { Latencies } from "../host/latencies";
import type { Labels, TaintEffect } from "../objects/types";
import type { RuntimeAdapter } from "../runtime/adapter";
import type { TraceLevel } from "../trace/trace";
import type { FeatureGates, Rules } from "../versions/rules";

/** An adapter, or a built-in runtime as a scenario file names it. */
export type RuntimeOption<Time = Duration> =
  | RuntimeAdapter
  | "containerd"
  | "cri-o"
  | { readonly name: "containerd" | "cri-o"; readonly version?: string; readonly drainExecSyncIoTimeout?: Time };

/** The fields of KubeletConfiguration that are modelled. Its other fields are accepted too. */
export interface KubeletOptions<Time = Duration> {
  /** The API server and the controllers take the cluster-wide `kubelet`'s gates too. */
  readonly featureGates?: FeatureGates;
  readonly maxPods?: number;
  readonly syncFrequency?: Time;
  readonly runtimeRequestTimeout?: Time;
  readonly nodeStatusUpdateFrequency?: Time;
  readonly nodeLeaseDurationSeconds?: number;
  readonly serializeImagePulls?: boolean;
  /** Names, or prefixes such as `"net.core.*"`. */
  readonly allowedUnsafeSysctls?: readonly string[];
  readonly crashLoopBackOff?: { readonly maxContainerRestartPeriod?: Time };
  readonly shutdownGracePeriod?: Time;
  readonly shutdownGracePeriodCriticalPods?: Time;
  readonly shutdownGracePeriodByPodPriority?: readonly {
    readonly priority: number;
    readonly shutdownGracePeriodSeconds: number;
  }[];
  /** By signal, as in `{ "memory.available": "500Mi", "nodefs.available": "10%" }`. */
  readonly evictionHard?: Readonly<Record<string, string | number>>;
  readonly evictionSoft?: Readonly<Record<string, string | number>>;
  readonly evictionSoftGracePeriod?: Readonly<Record<string, Time>>;
  readonly evictionMinimumReclaim?: Readonly<Record<string, string | number>>;
  /** In seconds. */
  readonly evictionMaxPodGracePeriod?: number;
  readonly evictionPressureTransitionPeriod?: Time;
  readonly mergeDefaultEvictionSettings?: boolean;
}

/** The flags of kube-controller-manager, in camel case. */
export interface ControllerManagerOptions<Time = Duration> {
  readonly terminatedPodGcThreshold?: number;
  readonly nodeMonitorPeriod?: Time;
  readonly nodeMonitorGracePeriod?: Time;
  readonly nodeEvictionRate?: number;
  readonly secondaryNodeEvictionRate?: number;
  readonly largeClusterSizeThreshold?: number;
  readonly unhealthyZoneThreshold?: number;
  readonly resourceQuotaSyncPeriod?: Time;
  readonly podEvictionTimeout?: Time;
  readonly disableForceDetachOnTimeout?: boolean;
}

/** A `V1Taint` fits. */
export interface TaintOption {
  readonly key: string;
  readonly value?: string;
  readonly effect: TaintEffect | (string & {});
  readonly timeAdded?: string | Date;
}

export interface NodeOptions<Time = Duration> {
  /** By default `node-N`, by its place in the list. */
  readonly name?: string;
  readonly labels?: Labels;
  readonly taints?: readonly TaintOption[];
  /** By default 110 pods, and no bound on resources. */
  readonly allocatable?: Readonly<Record<string, string | number>>;
  readonly unschedulable?: boolean;
  /** Merged over the cluster's. */
  readonly kubelet?: KubeletOptions<Time>;
  readonly runtime?: RuntimeOption<Time>;
}

export interface SimulationOptions<Time = Duration> {
  /** 1.17 to 1.37, as a cluster prints it. A minor alone means its newest patch. Default `"1.34"`. */
  readonly kubernetesVersion?: string;
  /** Default `containerd()`. */
  readonly runtime?: RuntimeOption<Time>;
  readonly kubelet?: KubeletOptions<Time>;
  readonly controllerManager?: ControllerManagerOptions<Time>;
  /** How long ago the controllers' periodic timers began. By default that comes from the seed. */
  readonly controllersUptime?: Time;
  /** Default 1. */
  readonly nodes?: number | readonly NodeOptions<Time>[];
  /** For manifests and references that name none. Default `"default"`. */
  readonly namespace?: string;
  /** Decides all that is random in Kubernetes. Default 1. */
  readonly seed?: number;
  /** The date of instant 0. Default `"2025-01-01T00:00:00Z"`. */
  readonly startTime?: string | Date;
  /** Makes `advance` and `runUntil` throw while any guess is open or, with `"all"`, any note too. */
  readonly strict?: boolean | "all";
  /** With `false`, a ConfigMap, Secret or claim that was not applied is missing. Default `true`. */
  readonly assumeObjectsExist?: boolean;
  /** Overrides rules of the Kubernetes version, to ask what would happen if. */
  readonly rules?: Partial<Rules>;
  readonly latencies?: Partial<Latencies<Time>>;
  /** Default `"changes"`. */
  readonly trace?: TraceLevel;
}

import type { ExitCodeRequirement } from "./container";
import type {
  Condition,
  ConditionStatus,
  IntOrString,
  KubeObject,
  LabelSelector,
  ObjectReference,
  Opaque,
  TemplateMeta,
} from "./meta";
import type { PodTemplateSpec } from "./pod";

export interface WorkloadSpec {
  readonly selector: LabelSelector;
  readonly template: PodTemplateSpec;
  readonly minReadySeconds?: number;
}

export interface WorkloadStatus {
  readonly observedGeneration?: number;
  readonly conditions?: readonly Condition[];
}

export interface ReplicaCounts {
  readonly replicas?: number;
  readonly readyReplicas?: number;
  readonly availableReplicas?: number;
}

export interface RollingUpdate {
  readonly maxSurge: IntOrString;
  readonly maxUnavailable: IntOrString;
}

export interface ReplicaSet extends KubeObject {
  readonly spec: WorkloadSpec & { readonly replicas: number };
  readonly status: WorkloadStatus &
    ReplicaCounts & { readonly fullyLabeledReplicas?: number; readonly terminatingReplicas?: number };
}

export interface Deployment extends KubeObject {
  readonly spec: WorkloadSpec & {
    readonly replicas: number;
    /** `rollingUpdate` is set exactly when the type is `RollingUpdate`. */
    readonly strategy: { readonly type: "RollingUpdate" | "Recreate"; readonly rollingUpdate?: RollingUpdate };
    readonly revisionHistoryLimit: number;
    readonly progressDeadlineSeconds: number;
    readonly paused?: boolean;
  };
  readonly status: WorkloadStatus &
    ReplicaCounts & {
      readonly updatedReplicas?: number;
      readonly unavailableReplicas?: number;
      readonly terminatingReplicas?: number;
      readonly collisionCount?: number;
    };
}

export interface StatefulSet extends KubeObject {
  readonly spec: WorkloadSpec & {
    readonly replicas: number;
    readonly serviceName?: string;
    readonly podManagementPolicy: "OrderedReady" | "Parallel";
    readonly updateStrategy: {
      readonly type: "RollingUpdate" | "OnDelete";
      readonly rollingUpdate?: { readonly partition: number; readonly maxUnavailable?: IntOrString };
    };
    readonly revisionHistoryLimit: number;
    readonly ordinals?: { readonly start?: number };
    readonly volumeClaimTemplates?: readonly { readonly metadata?: TemplateMeta; readonly spec?: Opaque }[];
  };
  readonly status: WorkloadStatus &
    ReplicaCounts & {
      readonly currentReplicas?: number;
      readonly updatedReplicas?: number;
      readonly currentRevision?: string;
      readonly updateRevision?: string;
      readonly collisionCount?: number;
    };
}

export interface DaemonSet extends KubeObject {
  readonly spec: WorkloadSpec & {
    readonly updateStrategy: { readonly type: "RollingUpdate" | "OnDelete"; readonly rollingUpdate?: RollingUpdate };
    readonly revisionHistoryLimit: number;
  };
  readonly status: WorkloadStatus & {
    readonly desiredNumberScheduled?: number;
    readonly currentNumberScheduled?: number;
    readonly updatedNumberScheduled?: number;
    readonly numberMisscheduled?: number;
    readonly numberReady?: number;
    readonly numberAvailable?: number;
    readonly numberUnavailable?: number;
    readonly collisionCount?: number;
  };
}

export interface PodFailurePolicyRule {
  readonly action: "FailJob" | "FailIndex" | "Ignore" | "Count";
  readonly onExitCodes?: Required<ExitCodeRequirement> & { readonly containerName?: string };
  readonly onPodConditions?: readonly { readonly type: string; readonly status: ConditionStatus }[];
}

export interface JobSpec {
  readonly template: PodTemplateSpec;
  readonly selector?: LabelSelector;
  readonly manualSelector?: boolean;
  readonly parallelism?: number;
  readonly completions?: number;
  readonly completionMode?: "NonIndexed" | "Indexed";
  readonly backoffLimit?: number;
  readonly backoffLimitPerIndex?: number;
  readonly maxFailedIndexes?: number;
  readonly activeDeadlineSeconds?: number;
  readonly ttlSecondsAfterFinished?: number;
  readonly suspend?: boolean;
  readonly podFailurePolicy?: { readonly rules: readonly PodFailurePolicyRule[] };
  readonly podReplacementPolicy?: "TerminatingOrFailed" | "Failed";
  readonly successPolicy?: Opaque;
  readonly managedBy?: string;
}

export interface Job extends KubeObject {
  /** A CronJob's template lacks these defaults: each Job gets them when it is created. */
  readonly spec: JobSpec & { readonly parallelism: number; readonly backoffLimit: number };
  readonly status: {
    readonly conditions?: readonly Condition[];
    readonly startTime?: string;
    readonly completionTime?: string;
    readonly active?: number;
    readonly ready?: number;
    readonly terminating?: number;
    readonly succeeded?: number;
    readonly failed?: number;
    readonly completedIndexes?: string;
    readonly failedIndexes?: string;
  };
}

export interface CronJob extends KubeObject {
  readonly spec: {
    readonly schedule: string;
    readonly timeZone?: string;
    readonly jobTemplate: { readonly metadata?: TemplateMeta; readonly spec: JobSpec };
    readonly concurrencyPolicy: "Allow" | "Forbid" | "Replace";
    readonly startingDeadlineSeconds?: number;
    readonly suspend: boolean;
    readonly successfulJobsHistoryLimit: number;
    readonly failedJobsHistoryLimit: number;
  };
  readonly status: {
    readonly active?: readonly ObjectReference[];
    readonly lastScheduleTime?: string;
    readonly lastSuccessfulTime?: string;
  };
}

export interface HorizontalPodAutoscaler extends KubeObject {
  readonly spec: {
    readonly scaleTargetRef: { readonly apiVersion?: string; readonly kind: string; readonly name: string };
    readonly minReplicas: number;
    readonly maxReplicas: number;
  };
}

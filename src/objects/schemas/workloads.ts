import { getField } from "../plain";
import type { Decoder } from "./decoding";
import { exitCodeOperator } from "./container";
import {
  choice,
  flag,
  int32,
  int32s,
  int64,
  intOrString,
  opaque,
  opaques,
  text,
  textOrEmpty,
  texts,
  time,
} from "./fields";
import {
  conditions,
  type ConditionStatus,
  kubeObject,
  labelSelector,
  objectReference,
  spec,
  status,
  templateMeta,
} from "./meta";
import { podTemplate, type PodTemplateSpec } from "./pod";
import {
  type Decoded,
  each,
  type Field,
  ifAbsent,
  ifZero,
  keepEmpty,
  listOf,
  maybe,
  omitZero,
  orEmpty,
  setElsewhere,
  type Shape,
  struct,
  type TypeOf,
  unread,
} from "./struct";

const template = orEmpty<PodTemplateSpec>(podTemplate);
const workloadSpec = { selector: setElsewhere(labelSelector), template, minReadySeconds: omitZero(int32) };
const workloadStatus = { observedGeneration: int64, conditions };
const replicaStatus = { ...workloadStatus, ...each("replicas readyReplicas availableReplicas", int32) };
/** A figure that the server shows as 0 until a controller sets it. */
const count = ifAbsent(int32, 0);
const replicas = ifAbsent(int32, 1);
const revisionHistoryLimit = ifAbsent(int32, 10);
type UpdateType = "RollingUpdate" | "OnDelete";

/** `rollingUpdate` is filled in, and gets its own defaults, only if the type calls for it. */
function strategy<S extends Shape>(shape: S): Field<Decoded<S>, true> {
  const { decode } = struct(shape);
  const complete: Decoder = (value, decoding) => {
    const earlier = decoding.issues.length;
    const given = decode(value, decoding);
    if (decoding.issues.length > earlier || getField(given, "type") !== "RollingUpdate") return given;
    return decode({ type: "RollingUpdate", rollingUpdate: getField(given, "rollingUpdate") ?? {} }, decoding);
  };
  return orEmpty({ decode: complete });
}

export const replicaSet = kubeObject({
  spec: spec({ ...workloadSpec, replicas }),
  status: status({ ...replicaStatus, replicas: count, fullyLabeledReplicas: int32, terminatingReplicas: int32 }),
});
export interface ReplicaSet extends TypeOf<typeof replicaSet> {}

export const deployment = kubeObject({
  spec: spec({
    ...workloadSpec,
    replicas,
    strategy: strategy({
      type: choice<"RollingUpdate" | "Recreate">("RollingUpdate"),
      rollingUpdate: struct(each("maxSurge maxUnavailable", ifAbsent(intOrString, "25%"))),
    }),
    revisionHistoryLimit,
    progressDeadlineSeconds: ifAbsent(int32, 600),
    paused: omitZero(flag),
  }),
  status: status({
    ...replicaStatus,
    ...each("updatedReplicas unavailableReplicas terminatingReplicas collisionCount", int32),
  }),
});
/** `spec.strategy.rollingUpdate` is set exactly when the strategy's type is `RollingUpdate`. */
export interface Deployment extends TypeOf<typeof deployment> {}

const claim = struct({
  ...unread("apiVersion kind", text),
  metadata: maybe(templateMeta),
  spec: opaque,
  ...unread("status", opaque),
});

export const statefulSet = kubeObject({
  spec: spec({
    ...workloadSpec,
    replicas,
    serviceName: text,
    podManagementPolicy: choice<"OrderedReady" | "Parallel">("OrderedReady"),
    // `defaults.ts` has to know whether the type was written out.
    updateStrategy: orEmpty(
      struct({
        type: choice<UpdateType>(""),
        rollingUpdate: struct({ partition: ifAbsent(int32, 0), maxUnavailable: intOrString }),
      }),
    ),
    revisionHistoryLimit,
    ordinals: struct({ start: int32 }),
    volumeClaimTemplates: listOf(claim),
    ...unread("persistentVolumeClaimRetentionPolicy", opaque),
  }),
  status: status({
    ...replicaStatus,
    replicas: count,
    ...each("currentReplicas updatedReplicas collisionCount", int32),
    ...each("currentRevision updateRevision", text),
  }),
});
export interface StatefulSet extends TypeOf<typeof statefulSet> {}

export const daemonSet = kubeObject({
  spec: spec({
    ...workloadSpec,
    updateStrategy: strategy({
      type: choice<UpdateType>("RollingUpdate"),
      rollingUpdate: struct({ maxSurge: ifAbsent(intOrString, 0), maxUnavailable: ifAbsent(intOrString, 1) }),
    }),
    revisionHistoryLimit,
  }),
  status: status({
    ...workloadStatus,
    ...each("desiredNumberScheduled currentNumberScheduled numberMisscheduled numberReady", count),
    ...each("updatedNumberScheduled numberAvailable numberUnavailable collisionCount", int32),
  }),
});
export interface DaemonSet extends TypeOf<typeof daemonSet> {}

const failureRule = struct({
  action: choice<"FailJob" | "FailIndex" | "Ignore" | "Count">(""),
  onExitCodes: struct({ containerName: text, operator: exitCodeOperator, values: ifZero(int32s, []) }),
  onPodConditions: listOf(struct({ type: textOrEmpty, status: choice<ConditionStatus>("True") })),
});
export interface PodFailurePolicyRule extends TypeOf<typeof failureRule> {}

const successRule = struct({ succeededIndexes: text, succeededCount: int32 });
export interface SuccessPolicyRule extends TypeOf<typeof successRule> {}

const jobSpec = struct({
  selector: labelSelector,
  template,
  ...each("parallelism completions backoffLimit backoffLimitPerIndex maxFailedIndexes ttlSecondsAfterFinished", int32),
  activeDeadlineSeconds: int64,
  completionMode: choice<"NonIndexed" | "Indexed">(),
  podReplacementPolicy: choice<"TerminatingOrFailed" | "Failed">(),
  managedBy: text,
  ...each("manualSelector suspend", flag),
  podFailurePolicy: struct({ rules: ifZero(listOf<PodFailurePolicyRule>(failureRule), []) }),
  successPolicy: struct({ rules: ifZero(listOf<SuccessPolicyRule>(successRule), []) }),
  ...unread("scheduling", opaque),
});
export interface JobSpec extends TypeOf<typeof jobSpec> {}

export const job = kubeObject({
  spec: orEmpty<JobSpec & { readonly parallelism: number; readonly backoffLimit: number }>({ decode: jobSpec.decode }),
  status: status({
    ...each("active ready terminating succeeded failed", int32),
    ...each("completedIndexes failedIndexes", text),
    ...each("startTime completionTime", time),
    uncountedTerminatedPods: struct(each("succeeded failed", texts)),
    conditions,
  }),
});
/** A CronJob's template lacks the defaults of `parallelism` and `backoffLimit`: a Job gets them when it is created. */
export interface Job extends TypeOf<typeof job> {}

export const cronJob = kubeObject({
  spec: spec({
    schedule: textOrEmpty,
    timeZone: keepEmpty(text),
    concurrencyPolicy: choice<"Allow" | "Forbid" | "Replace">("Allow"),
    startingDeadlineSeconds: int64,
    suspend: ifAbsent(flag, false),
    jobTemplate: orEmpty(struct({ metadata: maybe(templateMeta), spec: orEmpty<JobSpec>(jobSpec) })),
    successfulJobsHistoryLimit: ifAbsent(int32, 3),
    failedJobsHistoryLimit: ifAbsent(int32, 1),
  }),
  status: status({ active: listOf(objectReference), lastScheduleTime: time, lastSuccessfulTime: time }),
});
export interface CronJob extends TypeOf<typeof cronJob> {}

export const horizontalPodAutoscaler = kubeObject({
  spec: spec({
    scaleTargetRef: orEmpty(struct({ apiVersion: text, kind: textOrEmpty, name: textOrEmpty })),
    minReplicas: replicas,
    maxReplicas: ifZero(int32, 0),
    ...unread("targetCPUUtilizationPercentage", int32),
    metrics: opaques,
    ...unread("behavior", opaque),
  }),
  ...unread("status", opaque),
});
export interface HorizontalPodAutoscaler extends TypeOf<typeof horizontalPodAutoscaler> {}

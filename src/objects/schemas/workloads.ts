import { getField } from "../plain";
import { lazily } from "../settings";
import type * as k8s from "../types";
import { podTemplate } from "./pod";
import { flag, int32, int32s, int64, intOrString, opaque, opaques, text, textOrEmpty, time } from "./fields";
import { conditions, header, labelSelector, objectReference, templateMeta } from "./meta";
import { ifAbsent, ifZero, omitZero, orEmpty, setElsewhere } from "./presence";
import { each, type Field, JITLESS, listOf, openStruct, type Shape, struct, unread } from "./struct";

const workloadSpec: Shape<k8s.WorkloadSpec> = {
  selector: setElsewhere(labelSelector),
  template: podTemplate,
  minReadySeconds: omitZero(int32),
};
const workloadStatus: Shape<k8s.WorkloadStatus> = { observedGeneration: int64, conditions };
const replicaCounts: Shape<k8s.ReplicaCounts> = { replicas: int32, readyReplicas: int32, availableReplicas: int32 };
const replicas = ifAbsent(int32, 1);
const revisionHistoryLimit = ifAbsent(int32, 10);
const type = ifZero(text, "RollingUpdate");

/** `rollingUpdate` is filled in, and gets its own defaults, only if the type calls for it. */
function strategy<T>({ schema }: Field<T>): Field<T, true> {
  const complete = (value: unknown): unknown => {
    if (getField(value, "type") !== "RollingUpdate") return value;
    return schema().parse({ type: "RollingUpdate", rollingUpdate: getField(value, "rollingUpdate") ?? {} }, JITLESS);
  };
  return orEmpty({ schema: lazily(() => schema().overwrite(complete)) });
}

function rollingUpdate(maxSurge: k8s.IntOrString, maxUnavailable: k8s.IntOrString): Field<k8s.RollingUpdate> {
  return struct({ maxSurge: ifAbsent(intOrString, maxSurge), maxUnavailable: ifAbsent(intOrString, maxUnavailable) });
}

export const replicaSet = struct<k8s.ReplicaSet>({
  ...header,
  spec: orEmpty(struct({ ...workloadSpec, replicas })),
  status: orEmpty(
    openStruct({ ...workloadStatus, ...replicaCounts, fullyLabeledReplicas: int32, terminatingReplicas: int32 }),
  ),
}).schema;

const deploymentSpec = struct<k8s.Deployment["spec"]>({
  ...workloadSpec,
  replicas,
  strategy: strategy(struct({ type, rollingUpdate: rollingUpdate("25%", "25%") })),
  revisionHistoryLimit,
  progressDeadlineSeconds: ifAbsent(int32, 600),
  paused: omitZero(flag),
});

const deploymentStatus = openStruct<k8s.Deployment["status"]>({
  ...workloadStatus,
  ...replicaCounts,
  ...each("updatedReplicas unavailableReplicas terminatingReplicas collisionCount", int32),
});

export const deployment = struct<k8s.Deployment>({
  ...header,
  spec: orEmpty(deploymentSpec),
  status: orEmpty(deploymentStatus),
}).schema;

const statefulSetSpec = struct<k8s.StatefulSet["spec"]>({
  ...workloadSpec,
  replicas,
  serviceName: text,
  podManagementPolicy: ifZero(text, "OrderedReady"),
  updateStrategy: strategy(
    struct({ type, rollingUpdate: struct({ partition: ifAbsent(int32, 0), maxUnavailable: intOrString }) }),
  ),
  revisionHistoryLimit,
  ordinals: struct({ start: int32 }),
  volumeClaimTemplates: listOf(
    struct({ ...unread("apiVersion kind", text), metadata: templateMeta, spec: opaque, ...unread("status", opaque) }),
  ),
  ...unread("persistentVolumeClaimRetentionPolicy", opaque),
});

const statefulSetStatus = openStruct<k8s.StatefulSet["status"]>({
  ...workloadStatus,
  ...replicaCounts,
  ...each("currentReplicas updatedReplicas", int32),
  ...each("currentRevision updateRevision", text),
  collisionCount: int32,
});

export const statefulSet = struct<k8s.StatefulSet>({
  ...header,
  spec: orEmpty(statefulSetSpec),
  status: orEmpty(statefulSetStatus),
}).schema;

const daemonSetSpec = struct<k8s.DaemonSet["spec"]>({
  ...workloadSpec,
  updateStrategy: strategy(struct({ type, rollingUpdate: rollingUpdate(0, 1) })),
  revisionHistoryLimit,
});

const daemonSetStatus = openStruct<k8s.DaemonSet["status"]>({
  ...workloadStatus,
  ...each("desiredNumberScheduled currentNumberScheduled updatedNumberScheduled numberMisscheduled", int32),
  ...each("numberReady numberAvailable numberUnavailable collisionCount", int32),
});

export const daemonSet = struct<k8s.DaemonSet>({
  ...header,
  spec: orEmpty(daemonSetSpec),
  status: orEmpty(daemonSetStatus),
}).schema;

const failureRule = struct<k8s.PodFailurePolicyRule>({
  action: textOrEmpty,
  onExitCodes: struct({ containerName: text, operator: textOrEmpty, values: ifZero(int32s, []) }),
  onPodConditions: listOf(struct({ type: textOrEmpty, status: ifZero(text, "True") })),
});

const jobSpec = struct<k8s.JobSpec>({
  selector: labelSelector,
  template: podTemplate,
  ...each("parallelism completions backoffLimit backoffLimitPerIndex maxFailedIndexes", int32),
  ttlSecondsAfterFinished: int32,
  activeDeadlineSeconds: int64,
  ...each("completionMode podReplacementPolicy managedBy", text),
  ...each("manualSelector suspend", flag),
  podFailurePolicy: struct({ rules: ifZero(listOf(failureRule), []) }),
  successPolicy: opaque,
  ...unread("scheduling", opaque),
});

const jobStatus = openStruct<k8s.Job["status"]>({
  ...each("active ready terminating succeeded failed", int32),
  ...each("completedIndexes failedIndexes", text),
  ...each("startTime completionTime", time),
  conditions,
});

export const job = struct<k8s.Job>({ ...header, spec: orEmpty(jobSpec), status: orEmpty(jobStatus) }).schema;

const cronJobSpec = struct<k8s.CronJob["spec"]>({
  schedule: textOrEmpty,
  timeZone: text,
  concurrencyPolicy: ifZero(text, "Allow"),
  startingDeadlineSeconds: int64,
  suspend: ifAbsent(flag, false),
  jobTemplate: orEmpty(struct({ metadata: templateMeta, spec: orEmpty(jobSpec) })),
  successfulJobsHistoryLimit: ifAbsent(int32, 3),
  failedJobsHistoryLimit: ifAbsent(int32, 1),
});

export const cronJob = struct<k8s.CronJob>({
  ...header,
  spec: orEmpty(cronJobSpec),
  status: orEmpty(openStruct({ active: listOf(objectReference), lastScheduleTime: time, lastSuccessfulTime: time })),
}).schema;

const autoscalerSpec = struct<k8s.HorizontalPodAutoscaler["spec"]>({
  scaleTargetRef: orEmpty(struct({ apiVersion: text, kind: textOrEmpty, name: textOrEmpty })),
  minReplicas: replicas,
  maxReplicas: ifZero(int32, 0),
  ...unread("targetCPUUtilizationPercentage", int32),
  ...unread("metrics", opaques),
  ...unread("behavior", opaque),
});

export const horizontalPodAutoscaler = struct<k8s.HorizontalPodAutoscaler>({
  ...header,
  spec: orEmpty(autoscalerSpec),
  ...unread("status", opaque),
}).schema;

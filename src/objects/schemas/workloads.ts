import type { RawObject } from "../types";
import { lazily } from "../settings";
import {
  conditions,
  each,
  fields,
  kubeObject,
  labelSelector,
  listOf,
  objectMeta,
  rarely,
  type Schema,
  type Shape,
  status,
  struct,
} from "./fields";
import { podTemplate } from "./pod";

const REPLICA_COUNTS = "replicas readyReplicas availableReplicas updatedReplicas";

function workload(spec: Shape, counts: string, whenZero: RawObject = {}): Schema {
  const { int32, int64 } = fields();
  return kubeObject({
    spec: struct(
      { selector: labelSelector(), template: podTemplate(), minReadySeconds: int32, ...spec },
      { minReadySeconds: undefined, ...whenZero },
    ).prefault({}),
    status: status(() => ({ observedGeneration: int64, ...each(counts, int32), conditions: conditions() })),
  });
}

/** `rollingUpdate` is filled in, and gets its own defaults, only if the type calls for it. */
function strategy(rollingUpdate: Shape): Schema {
  const parameters = struct(rollingUpdate);
  const given = struct({ type: fields().text, rollingUpdate: parameters.optional() }, { type: "RollingUpdate" });
  const filled = given.overwrite((value) => {
    const { type, rollingUpdate = parameters.parse({}) } = value as RawObject;
    return type === "RollingUpdate" ? { type, rollingUpdate } : value;
  });
  return filled.prefault({});
}

export const replicaSet = lazily(() => workload({ replicas: fields().int32.default(1) }, REPLICA_COUNTS));

export const deployment = lazily(() => {
  const { flag, int32, intOrString } = fields();
  const spec = {
    replicas: int32.default(1),
    strategy: strategy(each("maxSurge maxUnavailable", intOrString.default("25%"))),
    revisionHistoryLimit: int32.default(10),
    progressDeadlineSeconds: int32.default(600),
    paused: flag,
  };
  return workload(spec, REPLICA_COUNTS, { paused: undefined });
});

export const statefulSet = lazily(() => {
  const { text, int32, intOrString, opaque } = fields();
  const claim = struct({ ...each("apiVersion kind", text), metadata: objectMeta(), ...each("spec status", opaque) });
  const spec = {
    replicas: int32.default(1),
    ...each("serviceName podManagementPolicy", text),
    updateStrategy: strategy({ partition: int32.default(0), maxUnavailable: intOrString }),
    revisionHistoryLimit: int32.default(10),
    ordinals: struct({ start: int32 }).optional(),
    volumeClaimTemplates: listOf(claim),
    persistentVolumeClaimRetentionPolicy: opaque,
  };
  return workload(spec, REPLICA_COUNTS, { podManagementPolicy: "OrderedReady" });
});

export const daemonSet = lazily(() => {
  const { int32, intOrString } = fields();
  const spec = {
    updateStrategy: strategy({ maxSurge: intOrString.default(0), maxUnavailable: intOrString.default(1) }),
    revisionHistoryLimit: int32.default(10),
  };
  return workload(spec, "desiredNumberScheduled updatedNumberScheduled numberReady numberAvailable");
});

function podFailurePolicy(): Schema {
  const { text, int32s } = fields();
  const onExitCodes = struct({ ...each("containerName operator", text), values: int32s }, { operator: "", values: [] });
  const onPodConditions = listOf(struct(each("type status", text), { type: "", status: "True" }));
  const rule = struct({ action: text, onExitCodes: onExitCodes.optional(), onPodConditions }, { action: "" });
  return struct({ rules: listOf(rule) }, { rules: [] });
}

const jobSpec = lazily(() => {
  const { text, flag, int32, int64, opaque } = fields();
  return struct({
    selector: labelSelector(),
    template: podTemplate(),
    ...each(
      "parallelism completions backoffLimit backoffLimitPerIndex maxFailedIndexes ttlSecondsAfterFinished",
      int32,
    ),
    activeDeadlineSeconds: int64,
    ...each("completionMode podReplacementPolicy managedBy", text),
    ...each("manualSelector suspend", flag),
    podFailurePolicy: rarely(podFailurePolicy),
    ...each("successPolicy scheduling", opaque),
  }).prefault({});
});

export const job = lazily(() => {
  const { int32, time } = fields();
  return kubeObject({
    spec: jobSpec(),
    status: status(() => ({
      ...each("active succeeded failed", int32),
      ...each("startTime completionTime", time),
      conditions: conditions(),
    })),
  });
});

export const cronJob = lazily(() => {
  const { text, flag, int32, int64, time, opaques } = fields();
  return kubeObject({
    spec: struct(
      {
        ...each("schedule timeZone concurrencyPolicy", text),
        startingDeadlineSeconds: int64,
        suspend: flag.default(false),
        jobTemplate: struct({ metadata: objectMeta(), spec: jobSpec() }).prefault({}),
        successfulJobsHistoryLimit: int32.default(3),
        failedJobsHistoryLimit: int32.default(1),
      },
      { schedule: "", concurrencyPolicy: "Allow" },
    ).prefault({}),
    status: status(() => ({ active: opaques, ...each("lastScheduleTime lastSuccessfulTime", time) })),
  });
});

export const horizontalPodAutoscaler = lazily(() => {
  const { text, int32, opaque, opaques } = fields();
  return kubeObject({
    spec: struct(
      {
        scaleTargetRef: struct(each("apiVersion kind name", text), { kind: "", name: "" }).prefault({}),
        minReplicas: int32.default(1),
        ...each("maxReplicas targetCPUUtilizationPercentage", int32),
        metrics: opaques,
        behavior: opaque,
      },
      { maxReplicas: 0 },
    ).prefault({}),
    status: opaque,
  });
});

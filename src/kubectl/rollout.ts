import { findCondition, isConditionTrue } from "../objects/conditions";
import { formatTime } from "../objects/time";
import type {
  CronJob,
  DaemonSet,
  Deployment,
  Job,
  KubeObject,
  RawObject,
  ReplicaSet,
  StatefulSet,
} from "../objects/types";

export interface RolloutStatus {
  readonly done: boolean;
  readonly message: string;
}

const done = (message: string): RolloutStatus => ({ done: true, message });
const waiting = (message: string): RolloutStatus => ({ done: false, message });

function isObserved({ metadata, status }: Deployment | StatefulSet | DaemonSet | ReplicaSet): boolean {
  return (status.observedGeneration ?? 0) >= (metadata.generation ?? 1);
}

function deploymentStatus(deployment: Deployment): RolloutStatus {
  if (!isObserved(deployment)) return waiting("Waiting for deployment spec update to be observed...");
  const { metadata, spec, status } = deployment;
  const { replicas = 0, updatedReplicas: updated = 0, availableReplicas: available = 0 } = status;
  const subject = `deployment "${metadata.name}"`;
  const unfinished = (what: string): RolloutStatus => waiting(`Waiting for ${subject} rollout to finish: ${what}...`);
  if (findCondition(status, "Progressing")?.reason === "ProgressDeadlineExceeded")
    return waiting(`${subject} exceeded its progress deadline`);
  if (updated < spec.replicas) return unfinished(`${updated} out of ${spec.replicas} new replicas have been updated`);
  if (replicas > updated) return unfinished(`${replicas - updated} old replicas are pending termination`);
  if (available < updated) return unfinished(`${available} of ${updated} updated replicas are available`);
  return done(`${subject} successfully rolled out`);
}

function daemonSetStatus(set: DaemonSet): RolloutStatus {
  if (!isObserved(set)) return waiting("Waiting for daemon set spec update to be observed...");
  const { desiredNumberScheduled: desired = 0, updatedNumberScheduled: updated = 0, numberAvailable = 0 } = set.status;
  const subject = `daemon set "${set.metadata.name}"`;
  const unfinished = (what: string): RolloutStatus => waiting(`Waiting for ${subject} rollout to finish: ${what}...`);
  if (updated < desired) return unfinished(`${updated} out of ${desired} new pods have been updated`);
  if (numberAvailable < desired) return unfinished(`${numberAvailable} of ${desired} updated pods are available`);
  return done(`${subject} successfully rolled out`);
}

function statefulSetStatus(set: StatefulSet): RolloutStatus {
  if (!isObserved(set)) return waiting("Waiting for statefulset spec update to be observed...");
  const { replicas, updateStrategy } = set.spec;
  const { readyReplicas: ready = 0, updatedReplicas: updated = 0 } = set.status;
  if (ready < replicas) return waiting(`Waiting for ${replicas - ready} pods to be ready...`);
  if (updateStrategy.type === "RollingUpdate" && !updateStrategy.rollingUpdate) {
    const { currentReplicas = 0, currentRevision, updateRevision = "" } = set.status;
    return currentRevision === updateRevision
      ? done(`statefulset rolling update complete ${currentReplicas} pods at revision ${updateRevision}...`)
      : waiting(`waiting for statefulset rolling update to complete ${updated} pods at revision ${updateRevision}...`);
  }
  const due = replicas - (updateStrategy.rollingUpdate?.partition ?? 0);
  return updated < due
    ? waiting(`Waiting for partitioned roll out to finish: ${updated} out of ${due} new pods have been updated...`)
    : done(`partitioned roll out complete: ${updated} new pods have been updated...`);
}

function replicaSetStatus(set: ReplicaSet): RolloutStatus {
  if (!isObserved(set)) return waiting("Waiting for replica set spec update to be observed...");
  const { availableReplicas: available = 0 } = set.status;
  const message = `replica set "${set.metadata.name}" has ${available} of ${set.spec.replicas} replicas available`;
  return { done: available === set.spec.replicas, message };
}

function jobStatus({ metadata, status }: Job): RolloutStatus {
  const subject = `job "${metadata.name}"`;
  if (isConditionTrue(status, "Complete")) return done(`${subject} is complete`);
  if (isConditionTrue(status, "Failed"))
    return waiting(`${subject} failed: ${findCondition(status, "Failed")?.message}`);
  const { active = 0, succeeded = 0, failed = 0 } = status;
  return waiting(`Waiting for ${subject} to complete: ${active} active, ${succeeded} succeeded, ${failed} failed...`);
}

function cronJobStatus({ metadata, status }: CronJob): RolloutStatus {
  return status.lastSuccessfulTime
    ? done(`cron job "${metadata.name}" last succeeded at ${status.lastSuccessfulTime}`)
    : waiting(`Waiting for a job of cron job "${metadata.name}" to complete...`);
}

/**
 * What `kubectl rollout status` prints. It also answers where kubectl refuses to:
 * for the OnDelete strategy, a ReplicaSet, a Job (complete) and a CronJob (one of its Jobs has completed).
 */
export function rolloutStatus(workload: KubeObject): RolloutStatus {
  switch (workload.kind) {
    case "Deployment":
      return deploymentStatus(workload as Deployment);
    case "DaemonSet":
      return daemonSetStatus(workload as DaemonSet);
    case "StatefulSet":
      return statefulSetStatus(workload as StatefulSet);
    case "ReplicaSet":
      return replicaSetStatus(workload as ReplicaSet);
    case "Job":
      return jobStatus(workload as Job);
    case "CronJob":
      return cronJobStatus(workload as CronJob);
    default:
      return waiting(`no controller rolls out a ${workload.kind}`);
  }
}

/** How many pods a workload's status calls available. For a Job, those that are Ready. */
export function availablePods(workload: KubeObject): number {
  const { status } = workload as { status?: Deployment["status"] & DaemonSet["status"] & Job["status"] };
  return status?.availableReplicas ?? status?.numberAvailable ?? status?.ready ?? 0;
}

/** The patch of `kubectl rollout restart`. Its time is in whole seconds, so two restarts in one second are one. */
export function restartPatch(wallTime: number): RawObject {
  const annotations = { "kubectl.kubernetes.io/restartedAt": formatTime(wallTime) };
  return { spec: { template: { metadata: { annotations } } } };
}

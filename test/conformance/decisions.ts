import type { KubernetesObject, V1Job, V1PersistentVolumeClaim, V1Pod } from "@kubernetes/client-node";
import {
  condition,
  hasRandomName,
  isTrue,
  reasonIfTrue,
  stated,
  subjectOf,
  type Draft,
  type Statement,
} from "./describe";

export const DECISION_EVENTS = ["FailedScheduling", "FailedAttachVolume"];

function* describePod(pod: V1Pod): Iterable<Draft> {
  const subject = subjectOf(pod);
  const isKeptOff = condition(pod, "PodScheduled")?.status === "False";
  const nominated = !pod.spec?.nodeName && pod.status?.nominatedNodeName;
  if (hasRandomName(pod)) {
    const disruption = reasonIfTrue(pod, "DisruptionTarget");
    yield [`${subject} unscheduled`, isKeptOff && 1];
    yield [`${subject} nominated`, nominated && 1];
    yield [`${subject} ${disruption}`, disruption && 1];
    return;
  }
  yield [`${subject} unscheduled`, isKeptOff && condition(pod, "PodScheduled")?.reason];
  yield [`${subject} nominated`, nominated];
  yield [
    `${subject} PodResizeInProgress`,
    reasonIfTrue(pod, "PodResizeInProgress") || isTrue(pod, "PodResizeInProgress"),
  ];
}

function* describeJob(job: V1Job): Iterable<Draft> {
  const subject = `job/${job.metadata?.name}`;
  for (const field of ["succeeded", "failed", "completedIndexes", "failedIndexes"] as const)
    yield [`${subject} ${field}`, job.status?.[field]];
  for (const type of ["SuccessCriteriaMet", "FailureTarget"]) yield [`${subject} ${type}`, reasonIfTrue(job, type)];
}

function* describe(object: KubernetesObject): Iterable<Draft> {
  const { kind = "", metadata } = object;
  if (kind === "Pod") return yield* describePod(object as V1Pod);
  const subject = `${kind.toLowerCase()}/${metadata?.name}`;
  if (kind === "Job") yield* describeJob(object as V1Job);
  if (kind === "PersistentVolumeClaim") yield [`${subject} phase`, (object as V1PersistentVolumeClaim).status?.phase];
  if (["Namespace", "PersistentVolumeClaim", "Deployment", "StatefulSet", "DaemonSet", "Job"].includes(kind))
    yield [`${subject} terminating`, Boolean(metadata?.deletionTimestamp)];
}

/** What the scheduler and the controllers have decided about this version of the object. */
export const describeDecisions = (object: KubernetesObject): Statement[] => stated(describe(object));

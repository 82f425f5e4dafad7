// The finalizer that keeps a Job's pod until the Job has counted it.
import type { ApiServer } from "../../../apiserver/api-server";
import { controllerOf, isPod, isTerminating } from "../../../objects/pod";
import type { Job, Pod } from "../../../objects/types";
import type { ControlPlane } from "../../control-plane";
import { WorkQueue } from "../../work-queue";
import { externalManagerOf, finishedCondition } from "./conditions";

const TRACKING_FINALIZER = "batch.kubernetes.io/job-tracking";

export function isTracked({ metadata }: Pod): boolean {
  return metadata.finalizers?.includes(TRACKING_FINALIZER) ?? false;
}

export function withTracking(finalizers: readonly string[] = []): string[] {
  return [...new Set([...finalizers, TRACKING_FINALIZER])];
}

export function trackedFinalizers({ spec }: Job): string[] {
  return withTracking(spec.template.metadata.finalizers);
}

/** A pod that nothing else holds, and whose grace period is over, goes with this. */
export function stopTracking(api: ApiServer, target: Pod): void {
  const pod = api.latest(target);
  if (!pod || !isTracked(pod)) return;
  const others = pod.metadata.finalizers?.filter((finalizer) => finalizer !== TRACKING_FINALIZER);
  api.update({ ...pod, metadata: { ...pod.metadata, finalizers: others?.length ? others : undefined } });
}

/** Whether no Job will ever count the pod. */
function isOrphan(api: ApiServer, pod: Pod): boolean {
  const owner = controllerOf(pod);
  if (!owner) return true;
  if (owner.kind !== "Job" || owner.apiVersion !== "batch/v1") return false;
  const job = api.byUid<Job>(owner.uid);
  return !job || (finishedCondition(job) !== undefined && !externalManagerOf(job));
}

/** Frees the pods that have lost their Job, or that it has left behind. */
export function stopTrackingOrphans({ api, clock, rules }: ControlPlane): void {
  if (!rules.jobTracksWithFinalizers) return;
  const queue = new WorkQueue<string>(clock, (uid) => {
    const pod = api.byUid<Pod>(uid);
    if (pod && isOrphan(api, pod)) stopTracking(api, pod);
  });
  api.pods.watch((_, pod) => {
    if (!pod || !isTracked(pod)) return;
    if ((isTerminating(pod) || !controllerOf(pod)) && isOrphan(api, pod)) queue.add(pod.metadata.uid);
  });
  api.of("Job").watch((previous, current) => {
    if (!previous || current) return;
    for (const pod of api.dependentsOf(previous.metadata.uid).filter(isPod).filter(isTracked))
      queue.add(pod.metadata.uid);
  });
}

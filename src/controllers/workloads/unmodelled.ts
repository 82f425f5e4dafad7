// Two controllers that are not modelled, and what is assumed in their place.
import { assumeAbout } from "../../apiserver/cluster";
import type { HorizontalPodAutoscaler, ReplicaSet } from "../../objects/types";
import type { ControlPlane } from "../control-plane";
import { WorkQueue } from "../work-queue";

const SCALABLE = ["Deployment", "StatefulSet", "ReplicaSet"] as const;

/** There are no metrics, so an autoscaler only keeps its target within its bounds. */
export function startAutoscalers(cluster: ControlPlane): void {
  const { api, clock } = cluster;
  const autoscalers = api.of("HorizontalPodAutoscaler");
  const key = (namespace: string | undefined, kind: string, name: string): string => `${namespace} ${kind}/${name}`;
  const byTarget = autoscalers.index(
    ({ spec }) => spec.scaleTargetRef,
    ({ metadata, spec: { scaleTargetRef: target } }) => [key(metadata.namespace, target.kind, target.name)],
  );
  const queue = new WorkQueue<HorizontalPodAutoscaler>(clock, (queued) => {
    const autoscaler = api.latest(queued);
    if (autoscaler) holdWithinBounds(cluster, autoscaler);
  });

  autoscalers.watch((_, current) => current && queue.add(current));
  for (const kind of SCALABLE)
    api.of(kind).watch((previous, current) => {
      if (autoscalers.size === 0 || !current || previous?.spec.replicas === current.spec.replicas) return;
      // Two autoscalers of one target would fight for ever, so only the first is heeded.
      const [first] = byTarget.get(key(current.metadata.namespace, kind, current.metadata.name));
      if (first) queue.add(first);
    });
}

function holdWithinBounds(cluster: ControlPlane, autoscaler: HorizontalPodAutoscaler): void {
  const { api } = cluster;
  const { scaleTargetRef, minReplicas, maxReplicas } = autoscaler.spec;
  const kind = SCALABLE.find((each) => each === scaleTargetRef.kind);
  const target =
    kind && (api.of(kind).get(autoscaler.metadata.namespace, scaleTargetRef.name) as ReplicaSet | undefined);
  // A target at 0 has autoscaling switched off.
  if (!target || target.spec.replicas === 0) return;

  assumeAbout(cluster, target, "autoscaler", "", () => ({
    message:
      `HorizontalPodAutoscaler ${autoscaler.metadata.name} has no metrics here, ` +
      `so it only keeps ${kind} ${scaleTargetRef.name} between ${minReplicas} and ${maxReplicas} replicas.`,
  }));
  const replicas = Math.max(minReplicas, Math.min(maxReplicas, target.spec.replicas));
  // A Deployment would undo the change to its ReplicaSet at once.
  if (replicas === target.spec.replicas || api.controllerOf(target)?.kind === "Deployment") return;
  const bound = replicas === minReplicas ? "below Spec.MinReplicas" : "above Spec.MaxReplicas";
  api.update({ ...target, spec: { ...target.spec, replicas } });
  api.events.record(autoscaler, {
    source: { component: "horizontal-pod-autoscaler" },
    type: "Normal",
    reason: "SuccessfulRescale",
    message: `New size: ${replicas}; reason: Current number of replicas ${bound}`,
  });
}

export function ignoreReplicationControllers(cluster: ControlPlane): void {
  cluster.api.of("ReplicationController").watch((previous, current) => {
    if (previous || !current) return;
    assumeAbout(cluster, current, "ignored", "ReplicationController", () => ({
      message: `ReplicationController ${current.metadata.name} is stored, but creates no pods. A ReplicaSet would.`,
    }));
  });
}

import type { Cluster } from "../../apiserver/cluster";
import { getField } from "../../objects/plain";
import { controllerReference, isTerminating } from "../../objects/pod";
import { claimNameOf, ephemeralFault } from "../../objects/storage";
import type { Pod, TemplateMeta, Volume } from "../../objects/types";
import { WorkQueue } from "../work-queue";
import { retryDelay } from "../workloads/backoff";
import { createClaim } from "./claim-template";

const source = { component: "ephemeral_volume" };

function hasEphemeralVolume({ spec }: Pod): boolean {
  return spec.volumes?.some((volume) => volume.ephemeral) ?? false;
}

/** Gives each generic ephemeral volume a claim. Its pod owns it, so the two go together. */
export function startEphemeralVolumes({ api, clock }: Cluster): void {
  const claims = api.of("PersistentVolumeClaim");
  /** By the UIDs of the pods whose claims were refused. */
  const failures = new Map<string, number>();

  function ensureClaim(pod: Pod, volume: Volume): string | undefined {
    const { namespace } = pod.metadata;
    const name = claimNameOf(pod, volume) ?? "";
    const existing = claims.get(namespace, name);
    if (existing) return ephemeralFault(pod, existing);
    const template = volume.ephemeral?.volumeClaimTemplate;
    const { labels, annotations } = (getField(template, "metadata") ?? {}) as TemplateMeta;
    const metadata = { name, namespace, labels, annotations, ownerReferences: [controllerReference(pod)] };
    const refusal = createClaim(api, metadata, getField(template, "spec"));
    return refusal && `create PVC ${name}: ${refusal.message}`;
  }

  const queue: WorkQueue = new WorkQueue(clock, (uid) => {
    const pod = api.byUid<Pod>(uid);
    const failed = (failures.get(uid) ?? 0) + 1;
    failures.delete(uid);
    if (!pod || isTerminating(pod) || !api.namespaces.accepts(pod.metadata.namespace)) return;
    for (const volume of pod.spec.volumes ?? []) {
      const fault = volume.ephemeral && ensureClaim(pod, volume);
      if (!fault) continue;
      const message = `ephemeral volume ${volume.name}: ${fault}`;
      api.events.record(pod, { source, type: "Warning", reason: "FailedBinding", message });
      failures.set(uid, failed);
      return queue.addAt(uid, clock.now + retryDelay(failed));
    }
  });
  api.pods.watch((previous, current) => {
    if (!previous && current && hasEphemeralVolume(current)) queue.add(current.metadata.uid);
  });
  claims.watch((previous, current) => {
    if (!previous || current) return;
    const users = api.referenced.podsUsing(previous.metadata.namespace, previous.metadata.name);
    for (const pod of users.filter(hasEphemeralVolume)) queue.add(pod.metadata.uid);
  });
}

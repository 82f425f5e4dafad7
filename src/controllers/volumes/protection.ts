// The finalizers that keep a claim while a pod uses it, and a volume while a claim is bound to it.
import { CLAIM_PROTECTION, VOLUME_PROTECTION } from "../../apiserver/admission/storage-protection";
import type { ApiServer } from "../../apiserver/api-server";
import type { Cluster } from "../../apiserver/cluster";
import { isTerminating } from "../../objects/pod";
import { claimsOf } from "../../objects/references";
import { claimNamesOf } from "../../objects/storage";
import type { KubeObject, PersistentVolume, PersistentVolumeClaim, Pod } from "../../objects/types";
import { WorkQueue } from "../work-queue";

/** Gives the object the finalizer, and takes it away once the object is deleted and not in use. */
function protect<T extends KubeObject>(api: ApiServer, object: T, finalizer: string, isInUse: () => boolean): void {
  const { finalizers = [] } = object.metadata;
  const write = (next: readonly string[]): void =>
    void api.update({ ...object, metadata: { ...object.metadata, finalizers: next.length > 0 ? next : undefined } });
  if (!finalizers.includes(finalizer)) {
    if (!isTerminating(object)) write([...finalizers, finalizer]);
  } else if (isTerminating(object) && !isInUse()) write(finalizers.filter((each) => each !== finalizer));
}

/** A pod that has ended still holds its claims, but for the ephemeral ones once it is deleted (pvc_protection_controller.go). */
function holds(pod: Pod, claim: string): boolean {
  if (!pod.spec.nodeName) return false;
  return claimsOf(pod).includes(claim) || pod.metadata.deletionGracePeriodSeconds !== 0;
}

export function protectClaims({ api, clock }: Cluster): void {
  const claims = api.of("PersistentVolumeClaim");
  const queue = new WorkQueue(clock, (uid) => {
    const claim = api.byUid<PersistentVolumeClaim>(uid);
    if (!claim) return;
    const { namespace, name } = claim.metadata;
    protect(api, claim, CLAIM_PROTECTION, () =>
      api.referenced.podsUsing(namespace, name).some((pod) => holds(pod, name)),
    );
  });
  claims.watch((_, claim) => {
    if (claim && (isTerminating(claim) || !claim.metadata.finalizers?.includes(CLAIM_PROTECTION)))
      queue.add(claim.metadata.uid);
  });
  api.pods.watch((previous, current) => {
    if (claims.size === 0 || !previous || (current && current.metadata.deletionGracePeriodSeconds !== 0)) return;
    for (const name of claimNamesOf(previous)) {
      const claim = claims.get(previous.metadata.namespace, name);
      if (claim && isTerminating(claim)) queue.add(claim.metadata.uid);
    }
  });
}

export function protectVolumes({ api, clock }: Cluster): void {
  const queue = new WorkQueue(clock, (uid) => {
    const volume = api.byUid<PersistentVolume>(uid);
    if (volume) protect(api, volume, VOLUME_PROTECTION, () => volume.status.phase === "Bound");
  });
  api.of("PersistentVolume").watch((_, volume) => {
    if (volume && (isTerminating(volume) || !volume.metadata.finalizers?.includes(VOLUME_PROTECTION)))
      queue.add(volume.metadata.uid);
  });
}

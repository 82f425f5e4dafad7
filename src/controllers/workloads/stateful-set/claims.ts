// The claims that a StatefulSet makes from its templates, and who owns them.
import type { ApiServer } from "../../../apiserver/api-server";
import { getField, isEqual } from "../../../objects/plain";
import { controllerReference } from "../../../objects/pod";
import type { KubeObject, ObjectMeta, Pod, StatefulSet } from "../../../objects/types";

export interface ClaimOfPod {
  readonly metadata: Partial<ObjectMeta> & { readonly name: string };
  readonly spec: unknown;
}

export function claimsFor({ metadata: { namespace }, spec }: StatefulSet, podName: string): ClaimOfPod[] {
  return (spec.volumeClaimTemplates ?? []).map(({ metadata = {}, spec: claimSpec }) => ({
    metadata: {
      name: `${metadata.name ?? ""}-${podName}`,
      namespace,
      labels: { ...metadata.labels, ...spec.selector.matchLabels },
      annotations: metadata.annotations,
      finalizers: metadata.finalizers,
    },
    spec: claimSpec,
  }));
}

/** The object with which the pod's claims are to go, if any. */
function ownerOfClaims(set: StatefulSet, pod: Pod, isScaledDown: boolean): KubeObject | undefined {
  const policy = getField(set.spec, "persistentVolumeClaimRetentionPolicy");
  if (getField(policy, "whenScaled") === "Delete" && isScaledDown) return pod;
  return getField(policy, "whenDeleted") === "Delete" ? set : undefined;
}

/**
 * The retention policy works through owner references: it is the garbage collector that deletes a claim.
 * Returns whether any claim changed.
 */
export function applyRetentionPolicy(api: ApiServer, set: StatefulSet, pod: Pod, isScaledDown: boolean): boolean {
  let hasChanged = false;
  for (const { metadata } of claimsFor(set, pod.metadata.name)) {
    const claim = api.of("PersistentVolumeClaim").get(metadata.namespace, metadata.name);
    if (!claim) continue;
    const ours = [set.metadata.uid, pod.metadata.uid];
    const others = claim.metadata.ownerReferences?.filter(({ uid }) => !ours.includes(uid)) ?? [];
    const owner = others.some(({ controller }) => controller) ? undefined : ownerOfClaims(set, pod, isScaledDown);
    const owners = owner ? [...others, controllerReference(owner)] : others;
    if (isEqual(owners, claim.metadata.ownerReferences ?? [])) continue;
    hasChanged = true;
    api.update({ ...claim, metadata: { ...claim.metadata, ownerReferences: owners.length > 0 ? owners : undefined } });
  }
  return hasChanged;
}

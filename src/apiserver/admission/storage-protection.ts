import { groupKindOf } from "../../objects/kinds";
import type { KubeObject } from "../../objects/types";

export const CLAIM_PROTECTION = "kubernetes.io/pvc-protection";
export const VOLUME_PROTECTION = "kubernetes.io/pv-protection";

const FINALIZERS = new Map([
  ["PersistentVolumeClaim", CLAIM_PROTECTION],
  ["PersistentVolume", VOLUME_PROTECTION],
]);

/** The StorageObjectInUseProtection plugin. A controller takes the finalizer away again. */
export function storageProtection(object: KubeObject): KubeObject {
  const finalizer = FINALIZERS.get(groupKindOf(object));
  const { finalizers = [] } = object.metadata;
  if (!finalizer || finalizers.includes(finalizer)) return object;
  return { ...object, metadata: { ...object.metadata, finalizers: [...finalizers, finalizer] } };
}

import { defaultClass } from "../../apiserver/admission/default-storage-class";
import type { ApiServer } from "../../apiserver/api-server";
import { classOf } from "../../objects/storage";
import type { NodeSelectorTerm, PersistentVolumeClaim, StorageClass } from "../../objects/types";

export type ClassSettings = Omit<StorageClass, "apiVersion" | "kind" | "metadata">;

/** What a class that was not applied is taken to be: one of a cloud's disks. */
export const ASSUMED_CLASS: ClassSettings = {
  provisioner: "disk.csi.kubelet-sim.invalid",
  reclaimPolicy: "Delete",
  volumeBindingMode: "Immediate",
};

/** `undefined` if the claim asks for no class, or for a missing one. Every cluster is taken to have a default class. */
export function classFor(api: ApiServer, claim: PersistentVolumeClaim): ClassSettings | undefined {
  const name = classOf(claim);
  if (name === undefined) return defaultClass(api) ?? ASSUMED_CLASS;
  const found = name === "" ? "missing" : api.referenced.find("StorageClass", undefined, name);
  if (found === "missing") return undefined;
  return found === "assumed" ? ASSUMED_CLASS : (found as StorageClass);
}

/** Whether it is the scheduler that chooses the claim's volume, together with a node for its pod. */
export function waitsForConsumer(api: ApiServer, claim: PersistentVolumeClaim): boolean {
  return !claim.spec.volumeName && classFor(api, claim)?.volumeBindingMode === "WaitForFirstConsumer";
}

export function canProvision({ provisioner }: ClassSettings): boolean {
  return provisioner !== "kubernetes.io/no-provisioner";
}

/** The nodes for which the class can make a volume. `undefined`: all. */
export function allowedTerms({ allowedTopologies }: ClassSettings): NodeSelectorTerm[] | undefined {
  return allowedTopologies?.map(({ matchLabelExpressions = [] }) => ({
    matchExpressions: matchLabelExpressions.map(({ key, values }) => ({ key, operator: "In", values })),
  }));
}

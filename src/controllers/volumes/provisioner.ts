// Stands in for the provisioner of every class, which is no part of Kubernetes itself.
import type { ApiServer } from "../../apiserver/api-server";
import { assumeAbout, type Cluster } from "../../apiserver/cluster";
import { classOf, driverAttaches, isForOneNode } from "../../objects/storage";
import type { Draft, Node, PersistentVolume, PersistentVolumeClaim, Pod } from "../../objects/types";
import { allowedTerms, ASSUMED_CLASS, type ClassSettings } from "./classes";
import { bind, referenceTo } from "./matching";

const PROVISIONED_BY = "pv.kubernetes.io/provisioned-by";
/** On a volume that no pod has used yet: the node label whose value it will be tied to. */
const PINNED_BY = "kubelet-sim/pinned-by";

/** A directory stays on its node, and a disk in its zone unless it is replicated. A share is reached from anywhere. */
function pinningLabel(api: ApiServer, { provisioner, parameters = {} }: ClassSettings): string | undefined {
  if (provisioner === "rancher.io/local-path") return "kubernetes.io/hostname";
  const isReplicated = Object.values(parameters).some((value) => value === "regional-pd" || value.endsWith("_ZRS"));
  const isDisk = driverAttaches(provisioner, api.of("CSIDriver").get("", provisioner));
  return isDisk && !isReplicated ? "topology.kubernetes.io/zone" : undefined;
}

/** Makes a volume for the claim, and binds the two. */
export function provision(api: ApiServer, claim: PersistentVolumeClaim, settings: ClassSettings): void {
  const { provisioner, reclaimPolicy } = settings;
  const { accessModes, resources, volumeMode, volumeName: name = `pvc-${claim.metadata.uid}` } = claim.spec;
  const nodeSelectorTerms = allowedTerms(settings);
  const label = pinningLabel(api, settings);
  const draft: Draft<PersistentVolume> = {
    apiVersion: "v1",
    kind: "PersistentVolume",
    metadata: { name, annotations: { [PROVISIONED_BY]: provisioner, ...(label && { [PINNED_BY]: label }) } },
    spec: {
      capacity: { storage: resources.requests?.storage ?? "0" },
      csi: { driver: provisioner, volumeHandle: name },
      accessModes,
      claimRef: referenceTo(claim),
      persistentVolumeReclaimPolicy: reclaimPolicy,
      storageClassName: classOf(claim) || undefined,
      volumeMode,
      nodeAffinity: nodeSelectorTerms && { required: { nodeSelectorTerms } },
    },
    status: { phase: "Pending" },
  };
  const volume = api.create(draft);
  const message = `Successfully provisioned volume ${name}`;
  const source = { component: provisioner };
  api.events.record(claim, { source, type: "Normal", reason: "ProvisioningSucceeded", message });
  bind(api, claim, volume);
}

export function wasProvisioned({ metadata }: PersistentVolume): boolean {
  return metadata.annotations?.[PROVISIONED_BY] !== undefined;
}

/** Ties a provisioned volume to the zone of the first node that uses it. Returns whether it did. */
export function pin(api: ApiServer, volume: PersistentVolume, node: Node): boolean {
  const { [PINNED_BY]: key, ...annotations } = volume.metadata.annotations ?? {};
  const value = key && node.metadata.labels?.[key];
  if (!key || !value || !isForOneNode(volume)) return false;
  const nodeSelectorTerms = [{ matchExpressions: [{ key, operator: "In", values: [value] } as const] }];
  api.update({
    ...volume,
    metadata: { ...volume.metadata, annotations },
    spec: { ...volume.spec, nodeAffinity: { required: { nodeSelectorTerms } } },
  });
  return true;
}

export function isOfAssumedClass({ spec }: PersistentVolume): boolean {
  return spec.csi?.driver === ASSUMED_CLASS.provisioner;
}

/** Notes what is taken for granted of the pod's volume, if its class or its driver was not applied. */
export function noteAssumedDisk({ api, assumptions }: Cluster, pod: Pod, volume: PersistentVolume): void {
  const note = (part: string, message: string): void =>
    assumptions.assume("absent", { part }, () => ({ message }), assumptions.about(pod.metadata.uid));
  const [name, driver] = [classOf(volume), volume.spec.csi?.driver];
  if (isOfAssumedClass(volume)) {
    const which = name ? `The StorageClass "${name}"` : "The default StorageClass";
    const disk = "a disk that is attached to one node at a time, and stays in its zone";
    note(
      `storageclass/${name ?? "default"}`,
      `${which} was not applied, and is assumed to give a ReadWriteOnce claim ${disk}.`,
    );
  } else if (driver && !api.of("CSIDriver").get("", driver)) {
    note(
      `csidriver/${driver}`,
      `The CSIDriver "${driver}" was not applied, and is assumed to attach its volumes to nodes.`,
    );
  }
}

/** A class that binds at once has made its disk before there is a pod, in a zone of the driver's choosing. */
export function noteAssumedZone(cluster: Cluster, pod: Pod, volume: PersistentVolume): void {
  const name = classOf(volume) ?? "";
  if (cluster.api.of("StorageClass").get("", name)?.volumeBindingMode !== "Immediate") return;
  assumeAbout(cluster, pod, "volume", "zone", () => ({
    message: `The StorageClass "${name}" does not wait for a pod, and its disk is assumed to be in the zone that suits the pod.`,
  }));
}

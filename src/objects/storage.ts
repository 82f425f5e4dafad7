// What the scheduler, the controllers and the kubelet all read from claims and volumes.
import { getField } from "./plain";
import { controllerOf } from "./pod";
import { parseQuantity } from "./quantity";
import type {
  CSIDriver,
  KubeObject,
  PersistentVolume,
  PersistentVolumeClaim,
  Pod,
  ResourceList,
  Volume,
} from "./types";

/** The built-in types of volume that are attached to a node before they are mounted, and their plugins' names. */
const DISK_PLUGINS: Readonly<Record<string, string>> = {
  awsElasticBlockStore: "aws-ebs",
  azureDisk: "azure-disk",
  cinder: "cinder",
  fc: "fc",
  gcePersistentDisk: "gce-pd",
  iscsi: "iscsi",
  photonPersistentDisk: "photon-pd",
  rbd: "rbd",
  vsphereVolume: "vsphere-volume",
};

export const VOLUME_SOURCES: readonly string[] = [
  ...Object.keys(DISK_PLUGINS),
  ..."azureFile cephfs csi flexVolume flocker glusterfs hostPath local nfs".split(" "),
  ..."portworxVolume quobyte scaleIO storageos".split(" "),
];

/** Drivers of file shares and buckets, such as `nfs.csi.k8s.io`, attach nothing. A test seldom applies their CSIDriver. */
const SHARE_DRIVER = /(^|[./-])(nfs|smb|efs|fsx|s3|file|filestore|blob|gcsfuse|hostpath|local-path)($|[./-])/;

export function isClaim(object: KubeObject): object is PersistentVolumeClaim {
  return object.kind === "PersistentVolumeClaim" && object.apiVersion === "v1";
}

export function sizeOf(resources: ResourceList | undefined): bigint {
  return parseQuantity(resources?.storage ?? "0").nanos;
}

/** `undefined` if it names none, which for a claim means the default one. */
export function classOf({ metadata, spec }: PersistentVolumeClaim | PersistentVolume): string | undefined {
  return metadata.annotations?.["volume.beta.kubernetes.io/storage-class"] ?? spec.storageClassName;
}

/** The claim behind one of a pod's volumes. That of an ephemeral volume is named after the pod. */
export function claimNameOf(pod: Pod, { name, persistentVolumeClaim, ephemeral }: Volume): string | undefined {
  return ephemeral ? `${pod.metadata.name}-${name}` : persistentVolumeClaim?.claimName || undefined;
}

export function claimNamesOf(pod: Pod): string[] {
  return pod.spec.volumes?.flatMap((volume) => claimNameOf(pod, volume) ?? []) ?? [];
}

/** Why a claim that has the name of the pod's ephemeral volume cannot serve as it. */
export function ephemeralFault({ metadata: pod }: Pod, claim: PersistentVolumeClaim): string | undefined {
  if (controllerOf(claim)?.uid === pod.uid) return undefined;
  const { namespace, name } = claim.metadata;
  return `PVC ${namespace}/${name} was not created for pod ${namespace}/${pod.name} (pod is not owner)`;
}

/** It is the volume's modes that count, and not the claim's (volume/util.go). */
export function isForOneNode({ spec }: PersistentVolume): boolean {
  return !spec.accessModes.some((mode) => mode === "ReadWriteMany" || mode === "ReadOnlyMany");
}

export function driverAttaches(name: string, applied: CSIDriver | undefined): boolean {
  return applied ? applied.spec.attachRequired : !SHARE_DRIVER.test(name);
}

/** The volume's name in a Node's status, or `undefined` if it needs no attaching. */
export function attachmentNameOf(
  { metadata, spec }: PersistentVolume,
  drivers: { get(namespace: string, name: string): CSIDriver | undefined },
): string | undefined {
  if (spec.csi) {
    const { driver, volumeHandle } = spec.csi;
    return driverAttaches(driver, drivers.get("", driver)) ? `kubernetes.io/csi/${driver}^${volumeHandle}` : undefined;
  }
  const [, plugin] = Object.entries(DISK_PLUGINS).find(([source]) => getField(spec, source)) ?? [];
  return plugin && `kubernetes.io/${plugin}/${metadata.name}`;
}

import { choice, flag, opaque, resourceList, text, textMap, textOrEmpty, texts, time } from "./fields";
import {
  conditions,
  kubeObject,
  labelSelector,
  type ObjectReference,
  objectReference,
  requirements,
  spec,
  status,
} from "./meta";
import type { NodeSelectorTerm } from "./pod";
import {
  each,
  ifAbsent,
  ifZero,
  keepEmpty,
  listOf,
  maybe,
  openStruct,
  orEmpty,
  struct,
  type TypeOf,
  unread,
} from "./struct";

type AccessMode = "ReadWriteOnce" | "ReadOnlyMany" | "ReadWriteMany" | "ReadWriteOncePod";

const accessModes = ifZero(listOf(choice<AccessMode>()), []);
const volumeMode = choice<"Filesystem" | "Block">("Filesystem");

const claimFields = struct({
  accessModes,
  selector: labelSelector,
  resources: orEmpty(openStruct(each("limits requests", resourceList))),
  volumeName: text,
  storageClassName: keepEmpty(text),
  volumeMode,
  ...unread("dataSource dataSourceRef", opaque),
  ...unread("volumeAttributesClassName", text),
});
/** An absent `storageClassName` asks for the default class, and an empty one for no class. */
export interface PersistentVolumeClaimSpec extends TypeOf<typeof claimFields> {}
export const claimSpec = orEmpty<PersistentVolumeClaimSpec>(claimFields);

export const persistentVolumeClaim = kubeObject({
  spec: claimSpec,
  status: status({
    phase: choice<"Pending" | "Bound" | "Lost">("Pending"),
    accessModes: maybe(listOf(choice<AccessMode>())),
    capacity: resourceList,
    conditions,
  }),
});
export interface PersistentVolumeClaim extends TypeOf<typeof persistentVolumeClaim> {}

const nodeTerms = listOf<NodeSelectorTerm>(struct(each("matchExpressions matchFields", requirements)));

export const persistentVolume = kubeObject({
  spec: spec({
    capacity: resourceList,
    csi: openStruct(each("driver volumeHandle", textOrEmpty)),
    ...each("hostPath local nfs", opaque),
    ...unread("awsElasticBlockStore azureDisk azureFile cephfs cinder fc flexVolume flocker", opaque),
    ...unread("gcePersistentDisk glusterfs iscsi photonPersistentDisk portworxVolume", opaque),
    ...unread("quobyte rbd scaleIO storageos vsphereVolume", opaque),
    accessModes,
    claimRef: maybe<ObjectReference>(objectReference),
    persistentVolumeReclaimPolicy: choice<"Retain" | "Delete" | "Recycle">("Retain"),
    storageClassName: text,
    ...unread("mountOptions", texts),
    volumeMode,
    nodeAffinity: struct({ required: struct({ nodeSelectorTerms: ifZero(nodeTerms, []) }) }),
    ...unread("volumeAttributesClassName", text),
  }),
  status: status({
    phase: choice<"Pending" | "Available" | "Bound" | "Released" | "Failed">("Pending"),
    lastPhaseTransitionTime: time,
  }),
});
export interface PersistentVolume extends TypeOf<typeof persistentVolume> {}

const topologyTerm = struct({ matchLabelExpressions: listOf(struct({ key: textOrEmpty, values: texts })) });

export const storageClass = kubeObject({
  provisioner: textOrEmpty,
  parameters: textMap,
  reclaimPolicy: choice<"Retain" | "Delete">("Delete"),
  ...unread("mountOptions", texts),
  allowVolumeExpansion: flag,
  volumeBindingMode: choice<"Immediate" | "WaitForFirstConsumer">("Immediate"),
  allowedTopologies: listOf(topologyTerm),
});
export interface StorageClass extends TypeOf<typeof storageClass> {}

export const csiDriver = kubeObject({ spec: orEmpty(openStruct({ attachRequired: ifAbsent(flag, true) })) });
export interface CSIDriver extends TypeOf<typeof csiDriver> {}

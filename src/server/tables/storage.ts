import { fieldAt } from "../../objects/plain";
import { isTerminating } from "../../objects/pod";
import { classOf } from "../../objects/storage";
import type { CSIDriver, PersistentVolume, PersistentVolumeClaim, StorageClass } from "../../objects/types";
import { listAt, textAt } from "./cells";
import { AGE, boolean, type Column, NAME, onlyIf, text, UNSET, wide } from "./columns";

type ClaimOrVolume = PersistentVolumeClaim | PersistentVolume;

const SHORT_MODES = { ReadWriteOnce: "RWO", ReadOnlyMany: "ROX", ReadWriteMany: "RWX", ReadWriteOncePod: "RWOP" };

function formatModes(modes: readonly string[] = []): string {
  const present = Object.entries(SHORT_MODES).filter(([mode]) => modes.includes(mode));
  return present.map(([, short]) => short).join(",");
}

const STATUS = text<ClaimOrVolume>("Status", (object) => (isTerminating(object) ? "Terminating" : object.status.phase));
const CLASS = text<ClaimOrVolume>("StorageClass", (object) => classOf(object) ?? "");
const ATTRIBUTES_CLASS = onlyIf(
  "volumeTablesShowAttributesClass",
  text<ClaimOrVolume>("VolumeAttributesClass", ({ spec }) => textAt(spec, "volumeAttributesClassName") || UNSET),
);
const VOLUME_MODE = wide(text<ClaimOrVolume>("VolumeMode", ({ spec }) => spec.volumeMode));

export const CLAIM: readonly Column<PersistentVolumeClaim>[] = [
  NAME,
  STATUS,
  text("Volume", ({ spec }) => spec.volumeName ?? ""),
  text("Capacity", ({ spec, status }) => (spec.volumeName ? (status.capacity?.storage ?? "0") : "")),
  text("Access Modes", ({ spec, status }) => (spec.volumeName ? formatModes(status.accessModes) : "")),
  CLASS,
  ATTRIBUTES_CLASS,
  AGE,
  VOLUME_MODE,
];

export const VOLUME: readonly Column<PersistentVolume>[] = [
  NAME,
  text("Capacity", ({ spec }) => spec.capacity?.storage ?? "0"),
  text("Access Modes", ({ spec }) => formatModes(spec.accessModes)),
  text("Reclaim Policy", ({ spec }) => spec.persistentVolumeReclaimPolicy),
  STATUS,
  text("Claim", ({ spec: { claimRef } }) => (claimRef ? `${claimRef.namespace ?? ""}/${claimRef.name ?? ""}` : "")),
  CLASS,
  ATTRIBUTES_CLASS,
  text("Reason", ({ status }) => textAt(status, "reason")),
  AGE,
  VOLUME_MODE,
];

function className({ metadata: { name, annotations = {} } }: StorageClass): string {
  const marks = ["storageclass.kubernetes.io/is-default-class", "storageclass.beta.kubernetes.io/is-default-class"];
  return marks.some((mark) => annotations[mark] === "true") ? `${name} (default)` : name;
}

export const STORAGE_CLASS: readonly Column<StorageClass>[] = [
  { ...NAME, cell: className },
  text("Provisioner", ({ provisioner }) => provisioner),
  text("ReclaimPolicy", ({ reclaimPolicy }) => reclaimPolicy),
  text("VolumeBindingMode", ({ volumeBindingMode }) => volumeBindingMode),
  text("AllowVolumeExpansion", ({ allowVolumeExpansion }) => allowVolumeExpansion ?? false),
  AGE,
];

function driverFlag(name: string, field: string): Column<CSIDriver> {
  return boolean(name, ({ spec }) => fieldAt(spec, field) === true);
}

function tokenAudiences({ spec }: CSIDriver): string {
  const audiences = listAt(spec, "tokenRequests").map((request) => textAt(request, "audience"));
  return audiences.length > 0 ? audiences.join(",") : UNSET;
}

export const CSI_DRIVER: readonly Column<CSIDriver>[] = [
  NAME,
  driverFlag("AttachRequired", "attachRequired"),
  driverFlag("PodInfoOnMount", "podInfoOnMount"),
  driverFlag("StorageCapacity", "storageCapacity"),
  text("TokenRequests", tokenAudiences),
  driverFlag("RequiresRepublish", "requiresRepublish"),
  text("Modes", ({ spec }) => listAt(spec, "volumeLifecycleModes").join(",") || "Persistent"),
  AGE,
];

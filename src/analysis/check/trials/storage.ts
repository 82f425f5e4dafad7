// A made-up cluster has none of the user's nodes and zones, and none of the volumes that an admin has made by hand.
import type { Cluster } from "../../../apiserver/cluster";
import { canProvision, classFor } from "../../../controllers/volumes/classes";
import { classOf } from "../../../objects/storage";
import type { Draft, PersistentVolume, PersistentVolumeClaim } from "../../../objects/types";
import type { Entry } from "../inventory";

/** The classes and drivers, free of the zones that they name. */
export function classesIn(storage: readonly Entry[]): Entry[] {
  return storage
    .filter(({ kind }) => kind !== "PersistentVolume")
    .map((entry) => ({ ...entry, draft: { ...entry.draft, allowedTopologies: undefined } as Draft }));
}

function waitsForAdmin({ api }: Cluster, claim: PersistentVolumeClaim, model: PersistentVolume | undefined): boolean {
  const settings = classFor(api, claim);
  return Boolean(model ?? claim.spec.volumeName ?? claim.spec.selector) || !settings || !canProvision(settings);
}

/** It is a disk of the model's driver, if that has one, and else a share that any node can mount. */
function volumeFor(claim: PersistentVolumeClaim, model: PersistentVolume | undefined): Draft<PersistentVolume> {
  const { accessModes, resources, volumeMode, volumeName: name = `made-up-${claim.metadata.uid}` } = claim.spec;
  const csi = model?.spec.csi;
  return {
    apiVersion: "v1",
    kind: "PersistentVolume",
    metadata: { name, labels: claim.spec.selector?.matchLabels },
    spec: {
      ...(csi ? { csi: { driver: csi.driver, volumeHandle: name } } : { hostPath: { path: "/made-up" } }),
      capacity: { storage: resources.requests?.storage ?? "0" },
      accessModes,
      claimRef: { namespace: claim.metadata.namespace, name: claim.metadata.name },
      persistentVolumeReclaimPolicy: "Retain",
      storageClassName: classOf(claim) || undefined,
      volumeMode,
    },
    status: { phase: "Pending" },
  };
}

/** From now on, each claim that no provisioner would serve is given a volume. */
export function supplyVolumes(cluster: Cluster, storage: readonly Entry[]): void {
  const { api, clock } = cluster;
  const volumes = storage
    .filter(({ kind }) => kind === "PersistentVolume")
    .map(({ draft }) => draft as PersistentVolume);
  const supply = (claim: PersistentVolumeClaim): void => {
    const { volumeName } = claim.spec;
    const className = classOf(claim);
    const model = volumes.find((volume) =>
      volumeName
        ? volume.metadata.name === volumeName
        : className !== undefined && (classOf(volume) ?? "") === className,
    );
    const exists = volumeName && api.of("PersistentVolume").get("", volumeName);
    if (!exists && waitsForAdmin(cluster, claim, model)) api.create(volumeFor(claim, model));
  };
  api.of("PersistentVolumeClaim").watch((previous, current) => {
    if (current && !previous) clock.after(0, () => supply(current));
  });
}

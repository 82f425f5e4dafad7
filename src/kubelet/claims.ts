import { mountedVolumes } from "../objects/references";
import { claimNameOf, ephemeralFault } from "../objects/storage";
import type { PersistentVolumeClaim, Pod, Volume } from "../objects/types";
import type { KubeletClient } from "./client";

/** Why one of a pod's volumes has nothing to mount. */
export interface ClaimFault {
  readonly volume: string;
  readonly message: string;
}

export interface ResolvedClaims {
  /** The disks that must be attached to the node first, by their names in its status. */
  readonly disks: readonly string[];
  readonly faults: readonly ClaimFault[];
}

function claimFault(claim: ReturnType<KubeletClient["getClaim"]>, name: string): string | undefined {
  if (claim === "assumed") return undefined;
  if (claim === "unreachable") return "failed to fetch PVC from API server: connection refused";
  if (claim === "missing") return `failed to fetch PVC from API server: persistentvolumeclaims "${name}" not found`;
  return claim.status.phase === "Bound" ? undefined : "PVC is not bound";
}

function ownerFault(pod: Pod, volume: Volume, claim: PersistentVolumeClaim): string | undefined {
  return volume.ephemeral && ephemeralFault(pod, claim);
}

/** Follows each claim that the pod mounts to its volume. */
export function resolveClaims(client: KubeletClient, pod: Pod): ResolvedClaims {
  const { namespace } = pod.metadata;
  const disks: string[] = [];
  const faults: ClaimFault[] = [];
  for (const volume of mountedVolumes(pod.spec)) {
    const name = claimNameOf(pod, volume);
    if (!name) continue;
    const found = client.getClaim(namespace, name);
    const claim = found === "assumed" && volume.ephemeral ? "missing" : found;
    const fault = claimFault(claim, name);
    if (fault) faults.push({ volume: volume.name, message: `error processing PVC ${namespace}/${name}: ${fault}` });
    if (fault || typeof claim === "string") continue;
    const [foreign, disk] = [ownerFault(pod, volume, claim), client.getAttachmentName(claim)];
    if (foreign) faults.push({ volume: volume.name, message: foreign });
    else if (disk) disks.push(disk);
  }
  return { disks, faults };
}

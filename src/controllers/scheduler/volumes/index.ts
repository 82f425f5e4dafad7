import type { Cluster } from "../../../apiserver/cluster";
import { claimsOf } from "../../../objects/references";
import type { Node, Pod } from "../../../objects/types";
import type { Rejection } from "../filters";

/** Where a pod's volumes let it go. */
export interface VolumeFilter {
  readonly filter: (node: Node) => Rejection | undefined;
  /** The pods that hold one of its ReadWriteOncePod claims. It fits nowhere until they have gone. */
  readonly holders?: Pod[];
}

/** The scheduler's part in a pod's volume claims. */
export class VolumePlacement {
  /** @param retry Has the pods that found no node try again. */
  constructor(
    private readonly cluster: Cluster,
    retry: () => void,
  ) {
    cluster.api.of("PersistentVolumeClaim").watch(retry);
  }

  /** Nothing for a pod with no claims, and `blocked` for one that fails before any node is looked at. */
  check(pod: Pod): { readonly blocked: string } | VolumeFilter | undefined {
    const claims = claimsOf(pod);
    if (claims.length === 0) return undefined;
    const { referenced } = this.cluster.api;
    const missing = claims.find(
      (claim) => referenced.find("PersistentVolumeClaim", pod.metadata.namespace, claim) === "missing",
    );
    return missing ? { blocked: `persistentvolumeclaim "${missing}" not found` } : { filter: () => undefined };
  }

  /** Called just before the pod is bound to the node. */
  reserve(_pod: Pod, _node: Node): void {
    // Claims are bound already, so there is nothing to set aside.
  }
}

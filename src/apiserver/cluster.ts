import type { KubeObject } from "../objects/types";
import { ownerNamed, type AssumptionKind, type Owner, type Wording } from "../trace/assumptions";
import type { Environment } from "../trace/environment";
import type { ApiServer } from "./api-server";

/** What the control plane and kubectl see. */
export interface Cluster extends Environment {
  readonly api: ApiServer;
}

/** An assumption names an object by its outermost controller, so that replicas share one entry. */
export function outermostOwner({ api }: Cluster, object: KubeObject): Owner {
  return ownerNamed(api.lineage(object).at(-1) ?? object);
}

/** Makes an assumption that bears on an object, and on the pods that it controls. `part` narrows it, as to a field. */
export function assumeAbout(
  cluster: Cluster,
  object: KubeObject,
  kind: AssumptionKind,
  part: string,
  wording: Wording,
): void {
  const subject = { owner: outermostOwner(cluster, object), part };
  cluster.assumptions.assume(kind, subject, wording, cluster.assumptions.about(object.metadata.uid));
}

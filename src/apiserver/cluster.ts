import type { Clock } from "../clock/clock";
import type { Random } from "../clock/random";
import type { KubeObject } from "../objects/types";
import type { AssumptionKind, Assumptions, Wording } from "../trace/assumptions";
import type { Trace } from "../trace/trace";
import type { Rules } from "../versions/rules";
import type { ApiServer } from "./api-server";

/** What every component of one simulation shares. */
export interface Cluster {
  readonly clock: Clock;
  readonly trace: Trace;
  readonly assumptions: Assumptions;
  readonly rules: Rules;
  /** Fork it by name, and draw only from the fork. */
  readonly random: Random;
  readonly api: ApiServer;
  /** The namespace that goes without saying in ids and messages. */
  readonly namespace: string;
}

/** How an assumption's id names an object: by its outermost controller, so that replicas share one entry. */
export function subjectOf({ api, namespace }: Cluster, object: KubeObject): string {
  const { metadata } = api.lineage(object).at(-1) ?? object;
  return (metadata.namespace ?? namespace) === namespace ? metadata.name : `${metadata.namespace}/${metadata.name}`;
}

/** Makes an assumption that bears on an object, and on the pods that it controls. `part` narrows it, as to a field. */
export function assumeAbout(
  cluster: Cluster,
  object: KubeObject,
  kind: AssumptionKind,
  part: string,
  wording: Wording,
): void {
  const subject = part ? `${subjectOf(cluster, object)}/${part}` : subjectOf(cluster, object);
  cluster.assumptions.assume(kind, subject, wording, cluster.assumptions.about(object.metadata.uid));
}

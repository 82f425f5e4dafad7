import { isPod } from "../../objects/pod";
import type { KubeObject } from "../../objects/types";
import type { Cluster } from "../cluster";

const COPIED = ["topology.kubernetes.io/region", "topology.kubernetes.io/zone"];

/** For a pod that is bound, or created on a node. The node's labels replace the pod's own, and only this once. */
export function withTopologyLabels<T extends KubeObject>({ api, rules }: Cluster, object: T): T {
  if (!rules.podsGetTopologyLabels || !isPod(object) || !object.spec.nodeName) return object;
  const node = api.nodes.get("", object.spec.nodeName);
  const copied = Object.entries(node?.metadata.labels ?? {}).filter(([key]) => COPIED.includes(key));
  if (copied.length === 0) return object;
  const labels = { ...object.metadata.labels, ...Object.fromEntries(copied) };
  return { ...object, metadata: { ...object.metadata, labels } };
}

import { controllerOf } from "../../objects/pod";
import type { Node, Pod, PodSpec } from "../../objects/types";
import type { Filter } from "./filters";
import type { NodeInfo, SchedulerCache } from "./node-info";

/** The one node that the pod's affinity names, as that of a DaemonSet's pod does. */
function pinnedNode({ affinity }: PodSpec): string | undefined {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const field = terms?.length === 1 ? terms[0]?.matchFields?.[0] : undefined;
  return field?.operator === "In" && field.values?.length === 1 ? field.values[0] : undefined;
}

/**
 * The node for each of `wanted` pods like this one, each to be bound before the next is asked for:
 * the one with the fewest pods of the same controller, and then with the fewest pods.
 */
export function* bestNodes(cache: SchedulerCache, pod: Pod, wanted: number, filter: Filter): Generator<Node> {
  const owner = controllerOf(pod)?.uid ?? "";
  const siblings = (info: NodeInfo): number => info.replicas.get(owner) ?? 0;
  const pinned = pinnedNode(pod.spec);
  const unseen = pinned ? [cache.get(pinned) ?? []].flat().values() : cache.byLoad();

  // The search ends once each pod has a node without siblings, which in a large cluster is at once.
  const candidates = new Set<NodeInfo>();
  let ideal = 0;
  for (const info of unseen) {
    if (filter(info)) continue;
    candidates.add(info);
    if (siblings(info) === 0 && ++ideal === wanted) break;
  }
  const isPartial = ideal === wanted;

  while (candidates.size > 0) {
    const fewest = [...candidates].reduce((least, info) => Math.min(least, siblings(info)), Infinity);
    const round = [...candidates].filter((info) => siblings(info) === fewest).sort((a, b) => a.pods - b.pods);
    for (const info of round) {
      if (!info.node || filter(info)) candidates.delete(info);
      else yield info.node;
    }
    // Anti-affinity between these very pods can rule out nodes that were counted on.
    if (isPartial) return yield* bestNodes(cache, pod, Infinity, filter);
  }
}

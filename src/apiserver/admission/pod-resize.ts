import { parseResourceList, ZERO } from "../../objects/quantity";
import type { Node, Pod } from "../../objects/types";
import { podRequests } from "../../objects/usage";
import type { Cluster } from "../cluster";
import { forbidden } from "../refusals";

/** In nanos: the message gives cpu in millicores, and memory in bytes. */
const UNITS = { cpu: 1_000_000n, memory: 1_000_000_000n };

function shortfalls(pod: Pod, node: Node): string[] {
  const [requests, allocatable] = [podRequests(pod.spec), parseResourceList(node.status.allocatable)];
  return Object.entries(UNITS).flatMap(([name, unit]) => {
    const [wanted, most] = [(requests.get(name) ?? ZERO).nanos, allocatable.get(name)?.nanos];
    if (most === undefined || wanted <= most) return [];
    return `${name}, requested: ${wanted / unit}, allocatable: ${most / unit}`;
  });
}

/** PodResizeValidator refuses a size that the node could not give even if it were empty. */
export function checkResizeFitsNode({ api, rules }: Cluster, pod: Pod): void {
  const { nodeName } = pod.spec;
  if (!rules.infeasibleResizeIsRefused || !nodeName) return;
  const node = api.nodes.get(undefined, nodeName);
  if (!node) throw forbidden("Pod", pod.metadata.name, `node "${nodeName}" not found`);
  const found = shortfalls(pod, node);
  if (found.length > 0)
    throw forbidden("Pod", pod.metadata.name, `node didn't have enough allocatable resources: ${found.join("; ")}`);
}

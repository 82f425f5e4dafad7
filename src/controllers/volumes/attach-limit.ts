// A node takes only so many disks. The scheduler here does not count them, so passing the limit is owned up to.
import { assumeAbout, type Cluster } from "../../apiserver/cluster";
import { getField } from "../../objects/plain";
import type { Node, Pod } from "../../objects/types";

/** What many of the clouds' machines take. Small ones take fewer. */
const COMMON_LIMIT = 16;

/** From the node's CSINode or, as for the drivers that came before CSI, from its allocatable amounts. */
function statedLimit({ api }: Cluster, node: Node, driver: string | undefined): number | undefined {
  const drivers = getField(getField(api.of("CSINode").get("", node.metadata.name), "spec"), "drivers");
  const entry: unknown = Array.isArray(drivers) && drivers.find((each) => getField(each, "name") === driver);
  const count = getField(getField(entry, "allocatable"), "count");
  if (typeof count === "number") return count;
  const amounts = Object.entries(node.status.allocatable ?? {});
  const amount = amounts.find(([name]) => name.startsWith("attachable-volumes-"))?.[1];
  return amount === undefined ? undefined : Number(amount);
}

/**
 * @param pods Those for which one more disk is being attached.
 * @param disks How many of that driver's the node then has.
 */
export function doubtAttachLimit(
  cluster: Cluster,
  node: Node,
  pods: readonly Pod[],
  driver: string | undefined,
  disks: number,
): void {
  const limit = statedLimit(cluster, node, driver);
  if (disks <= (limit ?? COMMON_LIMIT)) return;
  const { name } = node.metadata;
  const message =
    limit === undefined
      ? `Node ${name} is assumed to have room for more than ${COMMON_LIMIT} attached volumes.`
      : `Node ${name} allows ${limit} attached volumes, but the pod is placed there as if it had no limit.`;
  const kind = limit === undefined ? "volume" : "scheduling";
  for (const pod of pods) assumeAbout(cluster, pod, kind, "attachLimit", () => ({ message }));
}

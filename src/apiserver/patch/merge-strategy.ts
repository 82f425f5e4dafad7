// Kubernetes' `patchStrategy` tags (k8s.io/api), by the field's name and that of the field around it.
import { groupOf, isBuiltInGroup } from "../../objects/kinds";
import { getField } from "../../objects/plain";

/** A field's name, after that of the field around it. The object itself goes by its kind. */
export type Place = readonly [parent: string, field: string];

/** The merge key of a list of plain values, in which each value is its own key. */
export const ITSELF = "";

const CONTAINER_LISTS = ["containers", "initContainers", "ephemeralContainers"];

const MERGE_KEYS = new Map<string, string>([
  ["metadata.finalizers", ITSELF],
  ["metadata.ownerReferences", "uid"],
  ...CONTAINER_LISTS.flatMap((list): [string, string][] => [
    [`spec.${list}`, "name"],
    [`${list}.env`, "name"],
    [`${list}.ports`, "containerPort"],
    [`${list}.volumeMounts`, "mountPath"],
    [`${list}.volumeDevices`, "devicePath"],
  ]),
  ["spec.volumes", "name"],
  ["spec.imagePullSecrets", "name"],
  ["spec.schedulingGates", "name"],
  ["spec.resourceClaims", "name"],
  ["spec.hostAliases", "ip"],
  ["spec.topologySpreadConstraints", "topologyKey"],
  ["spec.ports", "port"],
  ["spec.podCIDRs", ITSELF],
  ["status.conditions", "type"],
  ["status.addresses", "type"],
  ["status.podIPs", "ip"],
  ["status.hostIPs", "ip"],
  ["ServiceAccount.secrets", "name"],
]);

const UNIONS = new Set(["spec.strategy", "spec.volumes", "spec.resourceClaims"]);

/** Where a strategic merge starts. A custom kind has no strategies, and gets `undefined`. */
export function rootOf(object: object): Place | undefined {
  const isBuiltIn = isBuiltInGroup(groupOf(String(getField(object, "apiVersion"))));
  return isBuiltIn ? ["", String(getField(object, "kind"))] : undefined;
}

/** The field by which a list's items are matched, or `undefined` if the list is replaced whole. */
export function mergeKeyAt(place: Place): string | undefined {
  return MERGE_KEYS.get(place.join("."));
}

/** Whether the fields here exclude each other, so that `apply` keeps only those that it is given (`retainKeys`). */
export function isUnionAt(place: Place): boolean {
  return UNIONS.has(place.join("."));
}

/** A list's items by their merge key. A key may repeat, as port 53 does for TCP and UDP, so repeats are numbered. */
export function byMergeKey(list: unknown, mergeKey: string): Map<string, unknown> {
  const items = new Map<string, unknown>();
  const repeats = new Map<string, number>();
  for (const item of Array.isArray(list) ? (list as unknown[]) : []) {
    const key = JSON.stringify(mergeKey === ITSELF ? item : getField(item, mergeKey));
    const earlier = repeats.get(key) ?? 0;
    repeats.set(key, earlier + 1);
    items.set(`${mergeKey === ITSELF ? 0 : earlier}:${key}`, item);
  }
  return items;
}

/**
 * Puts a merged list in the server's order: the items that the patch names keep its order, and one that it does not
 * name goes ahead of them only where it was so before. A new item therefore comes first (strategicpatch/patch.go).
 */
export function inMergedOrder(
  merged: ReadonlyMap<string, unknown>,
  named: Iterable<string>,
  before: Iterable<string>,
): unknown[] {
  const wanted = new Set([...named].filter((key) => merged.has(key)));
  const rank = new Map(Array.from(before, (key, index) => [key, index]));
  const others = [...merged.keys()].filter((key) => !wanted.has(key)).reverse();
  const order: string[] = [];
  for (const key of wanted) {
    const wasAhead = (other = ""): boolean => (rank.get(other) ?? Infinity) < (rank.get(key) ?? -1);
    while (wasAhead(others.at(-1))) order.push(...others.splice(-1));
    order.push(key);
  }
  return [...order, ...others.reverse()].map((key) => merged.get(key));
}

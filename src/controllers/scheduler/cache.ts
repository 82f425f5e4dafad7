import { getOrCreate } from "../../objects/plain";
import { controllerOf, isTerminating, priorityOf } from "../../objects/pod";
import { parseResourceList } from "../../objects/quantity";
import type { Node, Pod } from "../../objects/types";
import { count, isKnown, NodeInfo, type KnownNode } from "./node-info";

export const ZONE = "topology.kubernetes.io/zone";

/** Whether the node has anything, besides its pods, that would score it above or below another. */
function standsOut({ node, statesItsSize }: KnownNode): boolean {
  const isDiscouraged = node.spec.taints?.some(({ effect }) => effect === "PreferNoSchedule") ?? false;
  return statesItsSize || isDiscouraged || node.metadata.labels?.[ZONE] !== undefined;
}

/** One node of each zone, then a second of each, and so on, so that any stretch of the list has all the zones. */
function interleaveZones(infos: readonly KnownNode[]): KnownNode[] {
  const sizes = new Map<string | undefined, number>();
  const rounds: KnownNode[][] = [];
  for (const info of infos) {
    const zone = info.node.metadata.labels?.[ZONE];
    (rounds[sizes.get(zone) ?? 0] ??= []).push(info);
    count(sizes, zone, 1);
  }
  return rounds.flat();
}

/** Each node's `NodeInfo`. */
export class SchedulerCache {
  readonly #byName = new Map<string, NodeInfo>();
  /** The nodes that exist, by their number of pods. No set is empty. */
  readonly #byLoad = new Map<number, Set<KnownNode>>();
  readonly #standingOut = new Set<NodeInfo>();
  readonly #podsByPriority = new Map<number, number>();
  #nodes: readonly KnownNode[] | undefined;

  get(name: string | undefined): KnownNode | undefined {
    const info = this.#byName.get(name ?? "");
    return isKnown(info) ? info : undefined;
  }

  get nodes(): readonly KnownNode[] {
    return (this.#nodes ??= interleaveZones([...this.#byName.values()].filter(isKnown)));
  }

  /** Whether no node has a zone, a size or a `PreferNoSchedule` taint. */
  get isPlain(): boolean {
    return this.#standingOut.size === 0;
  }

  hasPodsBelow(priority: number): boolean {
    return [...this.#podsByPriority.keys()].some((other) => other < priority);
  }

  /** Fewest pods first, and among equals the one that has had that many for longest. */
  *byLoad(): Generator<KnownNode> {
    for (const [, infos] of [...this.#byLoad].sort(([a], [b]) => a - b)) yield* infos;
  }

  setNode(name: string, node: Node | undefined): void {
    const info = getOrCreate(this.#byName, name, () => new NodeInfo());
    if (node?.status.allocatable !== info.node?.status.allocatable)
      info.setAllocatable(parseResourceList(node?.status.allocatable));
    if (!node || !info.node || node.metadata.labels !== info.node.metadata.labels) this.#nodes = undefined;
    if (!node) this.#takeOut(info);
    info.node = node;
    if (isKnown(info) && standsOut(info)) this.#standingOut.add(info);
    else this.#standingOut.delete(info);
    this.#sortIn(name, info);
  }

  /** @param change 1 as the pod comes, -1 as it goes. */
  countPod(pod: Pod, change: number): void {
    const name = pod.spec.nodeName ?? "";
    const info = getOrCreate(this.#byName, name, () => new NodeInfo());
    this.#takeOut(info);
    info.countPod(pod, change);
    count(this.#podsByPriority, priorityOf(pod), change);
    this.#sortIn(name, info);
  }

  countReplica(pod: Pod, change: number): void {
    const owner = controllerOf(pod);
    const info = this.#byName.get(pod.spec.nodeName ?? "");
    if (owner && info && !isTerminating(pod)) count(info.replicas, owner.uid, change);
  }

  #takeOut(info: NodeInfo): void {
    const infos = this.#byLoad.get(info.pods);
    if (isKnown(info) && infos?.delete(info) && infos.size === 0) this.#byLoad.delete(info.pods);
  }

  #sortIn(name: string, info: NodeInfo): void {
    if (isKnown(info)) getOrCreate(this.#byLoad, info.pods, () => new Set()).add(info);
    else if (info.pods === 0) this.#byName.delete(name);
  }
}

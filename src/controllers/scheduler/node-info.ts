import { hostPortsOf } from "../../objects/host-ports";
import { getOrCreate } from "../../objects/plain";
import { controllerOf, isTerminating } from "../../objects/pod";
import { NANOS_PER_UNIT, parseResourceList, type Resources } from "../../objects/quantity";
import type { ContainerPort, Node, Pod } from "../../objects/types";
import { podRequests } from "../../objects/usage";

/** Adds to a count, and forgets the key at zero. */
export function count<Key>(counts: Map<Key, number>, key: Key, change: number): void {
  const sum = (counts.get(key) ?? 0) + change;
  if (sum === 0) counts.delete(key);
  else counts.set(key, sum);
}

/** What a node offers, and what the pods that are bound to it and have not ended take. */
export class NodeInfo {
  /** Absent while pods name a node that does not exist. */
  node: Node | undefined;
  allocatable: Resources = new Map();
  pods = 0;
  readonly requested = new Map<string, bigint>();
  readonly hostPorts = new Map<ContainerPort, number>();
  /** The pods that are not terminating, by their controller's UID. */
  readonly replicas = new Map<string, number>();

  get maxPods(): number {
    const pods = this.allocatable.get("pods");
    return pods ? Number(pods.nanos / NANOS_PER_UNIT) : Infinity;
  }

  /** A node that states neither cpu nor memory has no bound on what it leaves out. Any other has none of it. */
  capacityFor(resource: string): bigint | undefined {
    const stated = this.allocatable.get(resource)?.nanos;
    if (stated !== undefined || ["cpu", "memory", "ephemeral-storage"].includes(resource)) return stated;
    return this.allocatable.has("cpu") || this.allocatable.has("memory") ? 0n : undefined;
  }
}

/** Each node's `NodeInfo`, kept in order of load. */
export class SchedulerCache {
  readonly #byName = new Map<string, NodeInfo>();
  /** The nodes that exist, by their number of pods. */
  readonly #byLoad: Set<NodeInfo>[] = [];

  get(name: string): NodeInfo | undefined {
    return this.#byName.get(name);
  }

  /** Fewest pods first, and among equals the one that has had that many for longest. */
  *byLoad(): Generator<NodeInfo> {
    for (const infos of this.#byLoad) yield* infos;
  }

  setNode(name: string, node: Node | undefined): void {
    const info = getOrCreate(this.#byName, name, () => new NodeInfo());
    if (node?.status.allocatable !== info.node?.status.allocatable)
      info.allocatable = parseResourceList(node?.status.allocatable);
    info.node = node;
    this.#sortIn(name, info);
  }

  /** @param change 1 as the pod comes, -1 as it goes. */
  countPod({ spec }: Pod, change: number): void {
    const name = spec.nodeName ?? "";
    const info = getOrCreate(this.#byName, name, () => new NodeInfo());
    this.#byLoad[info.pods]?.delete(info);
    info.pods += change;
    for (const [resource, { nanos }] of podRequests(spec))
      info.requested.set(resource, (info.requested.get(resource) ?? 0n) + BigInt(change) * nanos);
    for (const port of hostPortsOf(spec)) count(info.hostPorts, port, change);
    this.#sortIn(name, info);
  }

  countReplica(pod: Pod, change: number): void {
    const owner = controllerOf(pod);
    const info = this.#byName.get(pod.spec.nodeName ?? "");
    if (owner && info && !isTerminating(pod)) count(info.replicas, owner.uid, change);
  }

  #sortIn(name: string, info: NodeInfo): void {
    while (this.#byLoad.length <= info.pods) this.#byLoad.push(new Set());
    if (info.node) this.#byLoad[info.pods]?.add(info);
    else this.#byLoad[info.pods]?.delete(info);
    if (!info.node && info.pods === 0) this.#byName.delete(name);
  }
}

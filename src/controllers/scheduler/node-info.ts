import { hostPortsOf } from "../../objects/host-ports";
import { lastingContainers } from "../../objects/pod";
import { NANOS_PER_UNIT, type Resources } from "../../objects/quantity";
import type { ContainerPort, Node, Pod, PodSpec } from "../../objects/types";
import { chargedRequests } from "../../objects/usage";

const SCORED = ["cpu", "memory"] as const;
export type ScoredResource = (typeof SCORED)[number];

/** Adds to a count, and forgets the key at zero. */
export function count<Key>(counts: Map<Key, number>, key: Key, change: number): void {
  const sum = (counts.get(key) ?? 0) + change;
  if (sum === 0) counts.delete(key);
  else counts.set(key, sum);
}

/** How many of the pod's containers run with no request for the resource. */
export function withoutRequest(spec: PodSpec, resource: ScoredResource): number {
  if (spec.resources?.requests?.[resource] !== undefined) return 0;
  let containers = 0;
  for (const { resources } of lastingContainers(spec)) if (resources.requests?.[resource] === undefined) containers++;
  return containers;
}

/** Of cpu or memory, as floats: scores need no more, and are worked out for hundreds of nodes a pod. */
export interface Load {
  capacity: number;
  requested: number;
  containersWithoutRequest: number;
}

function emptyLoad(): Load {
  return { capacity: Infinity, requested: 0, containersWithoutRequest: 0 };
}

/** What a node offers, and what the pods that are bound to it and have not ended take. */
export class NodeInfo {
  /** Absent while pods name a node that does not exist. */
  node: Node | undefined;
  #allocatable: Resources = new Map();
  maxPods = Infinity;
  pods = 0;
  readonly requested = new Map<string, bigint>();
  readonly cpu = emptyLoad();
  readonly memory = emptyLoad();
  readonly hostPorts = new Map<ContainerPort, number>();
  /** The pods that are not terminating, by their controller's UID. */
  readonly replicas = new Map<string, number>();

  setAllocatable(allocatable: Resources): void {
    this.#allocatable = allocatable;
    const pods = allocatable.get("pods");
    this.maxPods = pods ? Number(pods.nanos / NANOS_PER_UNIT) : Infinity;
    for (const resource of SCORED) this[resource].capacity = Number(allocatable.get(resource)?.nanos ?? 0n) || Infinity;
  }

  get statesItsSize(): boolean {
    return this.#allocatable.has("cpu") || this.#allocatable.has("memory");
  }

  /** A node that states neither cpu nor memory has no bound on what it leaves out. Any other has none of it. */
  capacityFor(resource: string): bigint | undefined {
    const stated = this.#allocatable.get(resource)?.nanos;
    if (stated !== undefined || ["cpu", "memory", "ephemeral-storage"].includes(resource)) return stated;
    return this.statesItsSize ? 0n : undefined;
  }

  /** @param change 1 as the pod comes, -1 as it goes. */
  countPod(pod: Pod, change: number): void {
    this.pods += change;
    for (const [resource, { nanos }] of chargedRequests(pod))
      this.requested.set(resource, (this.requested.get(resource) ?? 0n) + BigInt(change) * nanos);
    for (const resource of SCORED) {
      const load = this[resource];
      load.requested = Number(this.requested.get(resource) ?? 0);
      load.containersWithoutRequest += change * withoutRequest(pod.spec, resource);
    }
    for (const port of hostPortsOf(pod.spec)) count(this.hostPorts, port, change);
  }
}

/** That of a node which exists. */
export type KnownNode = NodeInfo & { readonly node: Node };

export function isKnown(info: NodeInfo | undefined): info is KnownNode {
  return info?.node !== undefined;
}

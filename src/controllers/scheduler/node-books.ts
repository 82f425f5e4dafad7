import { hostPortsOf } from "../../objects/host-ports";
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
export class NodeBook {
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

/** The scheduler's cache: a book for each node, kept in order of load. */
export class NodeBooks {
  readonly #byName = new Map<string, NodeBook>();
  /** The nodes that exist, by their number of pods. */
  readonly #byLoad: Set<NodeBook>[] = [];

  get(name: string): NodeBook | undefined {
    return this.#byName.get(name);
  }

  /** Fewest pods first, and among equals the one that has had that many for longest. */
  *byLoad(): Generator<NodeBook> {
    for (const books of this.#byLoad) yield* books;
  }

  setNode(name: string, node: Node | undefined): void {
    const book = this.#open(name);
    if (node?.status.allocatable !== book.node?.status.allocatable)
      book.allocatable = parseResourceList(node?.status.allocatable);
    book.node = node;
    this.#file(name, book);
  }

  /** @param change 1 as the pod comes, -1 as it goes. */
  countPod({ spec }: Pod, change: number): void {
    const name = spec.nodeName ?? "";
    const book = this.#open(name);
    this.#byLoad[book.pods]?.delete(book);
    book.pods += change;
    for (const [resource, { nanos }] of podRequests(spec))
      book.requested.set(resource, (book.requested.get(resource) ?? 0n) + BigInt(change) * nanos);
    for (const port of hostPortsOf(spec)) count(book.hostPorts, port, change);
    this.#file(name, book);
  }

  countReplica(pod: Pod, change: number): void {
    const owner = controllerOf(pod);
    const book = this.#byName.get(pod.spec.nodeName ?? "");
    if (owner && book && !isTerminating(pod)) count(book.replicas, owner.uid, change);
  }

  #open(name: string): NodeBook {
    const book = this.#byName.get(name) ?? new NodeBook();
    this.#byName.set(name, book);
    return book;
  }

  #file(name: string, book: NodeBook): void {
    while (this.#byLoad.length <= book.pods) this.#byLoad.push(new Set());
    if (book.node) this.#byLoad[book.pods]?.add(book);
    else this.#byLoad[book.pods]?.delete(book);
    if (!book.node && book.pods === 0) this.#byName.delete(name);
  }
}

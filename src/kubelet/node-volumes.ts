import { Signal } from "../clock/coroutine";
import { getOrCreate, isEqual } from "../objects/plain";
import type { Node } from "../objects/types";

/** The kubelet's own Node, and the means to write its status. */
interface OwnNode {
  readonly node: Node | undefined;
  updateNodeStatus(node: Node, status: Node["status"]): void;
}

/**
 * The kubelet's half of attaching. It learns from its Node's `volumesAttached` that it may mount a disk, and says in
 * `volumesInUse` which may not be detached.
 */
export class NodeVolumes {
  /** By the UIDs of their pods. */
  readonly #inUse = new Map<string, readonly string[]>();
  readonly #awaited = new Map<string, Signal>();

  constructor(private readonly client: OwnNode) {}

  use(podUid: string, volumes: readonly string[]): void {
    this.#inUse.set(podUid, volumes);
    this.report();
  }

  release(podUid: string): void {
    if (this.#inUse.delete(podUid)) this.report();
  }

  /** `undefined` if it is attached already. */
  untilAttached(volume: string): Signal | undefined {
    return this.#isAttached(volume) ? undefined : getOrCreate(this.#awaited, volume, () => new Signal());
  }

  nodeChanged(): void {
    for (const [volume, attached] of this.#awaited) {
      if (!this.#isAttached(volume)) continue;
      this.#awaited.delete(volume);
      attached.fire();
    }
  }

  report(): void {
    const { node } = this.client;
    const volumes = [...new Set([...this.#inUse.values()].flat())].sort();
    if (!node || isEqual(volumes, node.status.volumesInUse ?? [])) return;
    this.client.updateNodeStatus(node, { ...node.status, volumesInUse: volumes.length > 0 ? volumes : undefined });
  }

  #isAttached(volume: string): boolean {
    return this.client.node?.status.volumesAttached?.some(({ name }) => name === volume) ?? false;
  }
}

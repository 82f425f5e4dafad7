import type { Pod } from "../../objects/types";

const NONE: readonly Pod[] = [];

/** The waiting pods that have a `nominatedNodeName`, by that node. */
export class Nominations {
  readonly #byNode = new Map<string, readonly Pod[]>();

  get isEmpty(): boolean {
    return this.#byNode.size === 0;
  }

  on(node: string): readonly Pod[] {
    return this.#byNode.get(node) ?? NONE;
  }

  add(pod: Pod): void {
    const node = pod.status.nominatedNodeName;
    if (node) this.#byNode.set(node, [...this.on(node), pod]);
  }

  remove({ metadata, status: { nominatedNodeName: node } }: Pod): void {
    if (!node) return;
    const others = this.on(node).filter((other) => other.metadata.uid !== metadata.uid);
    if (others.length > 0) this.#byNode.set(node, others);
    else this.#byNode.delete(node);
  }
}

// The other pods on which it depends whether a pod is evicted, or kept out, by a node's shortage.
import { SECOND } from "../../../clock/duration";
import { isConditionTrue } from "../../../objects/conditions";
import type { Node } from "../../../objects/types";
import { tiesTo, type Neighbourhood, type Tie } from "./neighbourhood";
import { priorityTies } from "./priority";
import { searchedUntil, type Stay } from "./stay";

/** A node that has been under pressure. */
export interface Shortage {
  readonly node: string;
  /** When its last pressure ended. */
  readonly endedAt: number;
}

function isUnderPressure({ status }: Node): boolean {
  return isConditionTrue(status, "MemoryPressure") || isConditionTrue(status, "DiskPressure");
}

/** `-Infinity` if it has had none. */
function pressureEnd(all: Neighbourhood, node: Node): number {
  if (isUnderPressure(node)) return Infinity;
  const versions = all.evidence.versionsOf(node);
  const last = versions.findLastIndex(({ object }) => isUnderPressure(object));
  if (last >= 0) return versions[last + 1]?.at ?? Infinity;
  if (!all.hasOpenGuess("memory")) return -Infinity;
  // That guess is made only under pressure, which the node has then been too brief or too cut off to report.
  return all.stays.onNode(node.metadata.name).some((other) => all.isUnknown(other, "memory")) ? Infinity : -Infinity;
}

export function shortagesOf(all: Neighbourhood): Shortage[] {
  return all.nodes
    .map((node) => ({ node: node.metadata.name, endedAt: pressureEnd(all, node) }))
    .filter(({ endedAt }) => endedAt > -Infinity);
}

/** The pods that share a node under pressure with it or, while it has none, those whose node may be keeping it out. */
export function pressureTies(all: Neighbourhood, shortages: readonly Shortage[], stay: Stay): Tie[] {
  const hasWaited = stay.placedAt - stay.createdAt > SECOND;
  return shortages
    .filter(({ node, endedAt }) => (hasWaited || node === stay.node) && endedAt >= stay.createdAt)
    .flatMap(({ node }) => {
      const until = node === stay.node ? stay.endedAt : searchedUntil(stay);
      const others = all.stays.onNode(node).filter((other) => other !== stay && other.createdAt <= until);
      const meanwhile = others.filter((other) => all.latestEnd(other) >= stay.createdAt);
      return [
        ...tiesTo(node === stay.node ? meanwhile : others, "memory"),
        ...tiesTo(meanwhile, "lifetime", "place"),
        ...(node === stay.node ? priorityTies(all, stay, meanwhile) : []),
      ];
    });
}

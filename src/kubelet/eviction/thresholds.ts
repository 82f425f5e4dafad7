import { bytesOf } from "../../objects/quantity";
import type { Node } from "../../objects/types";
import type { UsedResource } from "../../process/usage";

/** So many bytes, or a share of the node's capacity. */
export type Amount = { readonly bytes: number; readonly text: string } | { readonly share: number };

export interface Threshold {
  /** Such as `memory.available`. */
  readonly signal: string;
  readonly resource: UsedResource;
  readonly amount: Amount;
  /** How long it must be met before a pod is evicted. That of a hard threshold is 0. */
  readonly gracePeriod: number;
  readonly minimumReclaim: Amount | undefined;
}

export interface EvictionConfig {
  /** Hard ones first. */
  readonly thresholds: readonly Threshold[];
  readonly maxPodGracePeriodSeconds: number;
  readonly pressureTransitionPeriod: number;
}

/** Kubernetes' names for what a process uses. */
export const RESOURCE_NAMES = { memory: "memory", disk: "ephemeral-storage" } as const;

/** The signal whose hard threshold is held back from the allocatable amount (cm/node_container_manager_linux.go). */
const RESERVING_SIGNAL = { memory: "memory.available", disk: "nodefs.available" } as const;

export function bytesIn(amount: Amount | undefined, capacity: number): number {
  if (!amount) return 0;
  return "bytes" in amount ? amount.bytes : Math.floor(amount.share * capacity);
}

/**
 * What the node has for its pods: what is allocatable, and the hard threshold on top of that. The system is taken to
 * use just what was reserved for it. `Infinity` if the node states no bound.
 */
export function capacityOf(node: Node | undefined, resource: UsedResource, { thresholds }: EvictionConfig): number {
  const allocatable = node?.status.allocatable?.[RESOURCE_NAMES[resource]];
  if (allocatable === undefined) return Infinity;
  const hard = thresholds.find(({ signal, gracePeriod }) => signal === RESERVING_SIGNAL[resource] && gracePeriod === 0);
  const amount = hard?.amount ?? { share: 0 };
  return "bytes" in amount ? bytesOf(allocatable) + amount.bytes : bytesOf(allocatable) / (1 - amount.share);
}

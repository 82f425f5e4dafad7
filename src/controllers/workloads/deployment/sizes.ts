// How large each of a Deployment's ReplicaSets should be. Sets are given oldest first.
import type { Deployment, ReplicaSet } from "../../../objects/types";
import { scaled } from "../templates";

export const DESIRED_REPLICAS = "deployment.kubernetes.io/desired-replicas";
export const MAX_REPLICAS = "deployment.kubernetes.io/max-replicas";

export type Step = [set: ReplicaSet, size: number];
type Sizes = Map<ReplicaSet, number>;

export function total(sets: readonly ReplicaSet[], count: (set: ReplicaSet) => number | undefined): number {
  return sets.reduce((sum, set) => sum + (count(set) ?? 0), 0);
}

export const sizeOf = (set: ReplicaSet): number => set.spec.replicas;
export const availableOf = (set: ReplicaSet): number => set.status.availableReplicas ?? 0;

export function maxSurge({ spec: { strategy, replicas } }: Deployment): number {
  return scaled(strategy.rollingUpdate?.maxSurge ?? 0, replicas, Math.ceil);
}

/** The fewest available pods that a rollout may leave. */
export function minAvailable(deployment: Deployment): number {
  const { strategy, replicas } = deployment.spec;
  if (!strategy.rollingUpdate) return replicas;
  const maxUnavailable = scaled(strategy.rollingUpdate.maxUnavailable, replicas, Math.floor);
  return Math.max(0, replicas - (maxUnavailable || (maxSurge(deployment) ? 0 : 1)));
}

/** The size that the new set may have now. Only the sets' specs count, so terminating pods take no room. */
export function newSetSize(deployment: Deployment, size: number, oldSets: readonly ReplicaSet[]): number {
  const { strategy, replicas } = deployment.spec;
  if (!strategy.rollingUpdate) return replicas;
  const room = replicas + maxSurge(deployment) - total(oldSets, sizeOf) - size;
  return Math.min(replicas, size + Math.max(0, room));
}

/** One step down of a rolling update: first the old pods that are not available, then as many others as can be spared. */
export function shrunkenSizes(deployment: Deployment, newSet: ReplicaSet, oldSets: readonly ReplicaSet[]): Step[] {
  const floor = minAvailable(deployment);
  let budget = total(oldSets, sizeOf) + availableOf(newSet) - floor;
  // A set whose status has yet to catch up with the last step would be counted as too available.
  if (budget <= 0 || oldSets.some((set) => availableOf(set) > sizeOf(set))) return [];
  let spare = Math.max(0, total([newSet, ...oldSets], availableOf) - floor);
  const withoutUnavailable: Step[] = [];
  const withoutSpared: Step[] = [];
  for (const set of oldSets) {
    const unavailable = Math.min(budget, sizeOf(set) - availableOf(set));
    const spared = Math.min(spare, sizeOf(set) - unavailable);
    budget -= unavailable;
    spare -= spared;
    if (unavailable > 0) withoutUnavailable.push([set, sizeOf(set) - unavailable]);
    if (spared > 0) withoutSpared.push([set, sizeOf(set) - unavailable - spared]);
  }
  return [...withoutUnavailable, ...withoutSpared];
}

/** Spreads a change of `replicas` over the sets of a rollout under way, by their sizes (deployment/sync.go). */
export function proportionalSizes(deployment: Deployment, sets: readonly ReplicaSet[]): Sizes {
  const allowed = deployment.spec.replicas && deployment.spec.replicas + maxSurge(deployment);
  const change = allowed - total(sets, sizeOf);
  // Among equals, growth goes to the newer set and loss to the older.
  const largestFirst = (change > 0 ? sets.toReversed() : sets).toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const sizes: Sizes = new Map();
  let left = change;
  for (const set of largestFirst) {
    const allowedBefore = Number(set.metadata.annotations?.[MAX_REPLICAS]) || deployment.status.replicas;
    const share = allowedBefore ? Math.round((sizeOf(set) * allowed) / allowedBefore) - sizeOf(set) : 0;
    const step = left === 0 ? 0 : change > 0 ? Math.min(share, left) : Math.max(share, left);
    sizes.set(set, sizeOf(set) + step);
    left -= step;
  }
  const [largest] = largestFirst;
  if (largest) sizes.set(largest, Math.max(0, (sizes.get(largest) ?? 0) + left));
  return sizes;
}

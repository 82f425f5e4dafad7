import { costOf, scopeExcluding } from "../../apiserver/admission/quota-usage";
import type { Cluster } from "../../apiserver/cluster";
import { SECOND } from "../../clock/duration";
import { isPod, isTerminal } from "../../objects/pod";
import type { Resources } from "../../objects/quantity";
import { parseTime } from "../../objects/time";
import type { KubeObject, Pod, ResourceQuota } from "../../objects/types";

const NOTHING: Resources = new Map();

/**
 * The last instant at which a terminating pod counts. `deletionTimestamp` already includes the grace period,
 * so this is twice that period after the request (quota/v1/evaluator/core/pods.go).
 */
export function chargedUntil({ clock, rules }: Cluster, { metadata }: Pod): number {
  if (!metadata.deletionTimestamp || rules.quotaChargesStuckPods) return Infinity;
  return parseTime(metadata.deletionTimestamp) + (metadata.deletionGracePeriodSeconds ?? 0) * SECOND - clock.epoch;
}

export function isCharged(cluster: Cluster, pod: Pod): boolean {
  return !isTerminal(pod) && cluster.clock.now <= chargedUntil(cluster, pod);
}

/** What a recount at this instant would charge for the object. */
export function usageOf(cluster: Cluster, quota: ResourceQuota, object: KubeObject): Resources {
  if (scopeExcluding(quota, object)) return NOTHING;
  const cost = costOf(quota, object);
  if (!isPod(object) || isCharged(cluster, object)) return cost;
  return new Map([...cost].filter(([name]) => name === "count/pods"));
}

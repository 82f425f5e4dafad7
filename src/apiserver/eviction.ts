import { ApiError } from "../errors";
import { disruptionTarget, generationSeen, withCondition } from "../objects/conditions";
import { isActive, isReady, isTerminal } from "../objects/pod";
import type { Pod, PodDisruptionBudget } from "../objects/types";
import type { Cluster } from "./cluster";
import { budgetStatus, spend } from "./pod-disruption-budget";
import { notFound } from "./refusals";

const BY_EVICTION_API = "EvictionByEvictionAPI";
const WOULD_VIOLATE = "Cannot evict pod as it would violate the pod's disruption budget.";
const SEVERAL_BUDGETS =
  "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.";

/** Says on the pod why it is about to be deleted, in the versions that do. */
export function markDisrupted({ api, clock, rules }: Cluster, pod: Pod, reason: string, message: string): void {
  if (!rules.disruptionConditions) return;
  // Of all who set the condition, only the eviction API leaves the generation out (storage/eviction.go).
  const generation = reason === BY_EVICTION_API ? undefined : generationSeen(pod, rules);
  api.updateStatus(pod, withCondition(pod.status, disruptionTarget(reason, message, generation), clock.wallTime));
}

/** In order of creation. */
export function budgetsOf({ api }: Cluster, pod: Pod): PodDisruptionBudget[] {
  const budgets = api.budgets.selecting(pod);
  if (budgets.length < 2) return budgets;
  const all = api.of("PodDisruptionBudget").list(pod.metadata.namespace);
  return all.filter((budget) => budgets.includes(budget));
}

function chargeBudget(cluster: Cluster, pod: Pod): void {
  const [budget, ...others] = budgetsOf(cluster, pod);
  if (!budget) return;
  if (others.length > 0) throw new ApiError(500, "", SEVERAL_BUDGETS);

  // The stored status may be a step behind, since a user's requests can follow each other within an instant.
  const status = budgetStatus(cluster, budget, cluster.api.budgets.podsOf(budget));
  const { currentHealthy = 0, desiredHealthy = 0, disruptionsAllowed } = status;
  const isHealthy = currentHealthy >= desiredHealthy && desiredHealthy > 0;
  const isAlwaysAllowed = budget.spec.unhealthyPodEvictionPolicy === "AlwaysAllow";
  if (!isReady(pod) && (isAlwaysAllowed || (isHealthy && cluster.rules.unreadyPodsEvictFreely))) return;
  if (!disruptionsAllowed) {
    const message = `The disruption budget ${budget.metadata.name} needs ${desiredHealthy} healthy pods and has ${currentHealthy} currently`;
    throw new ApiError(429, "TooManyRequests", WOULD_VIOLATE, { causes: [{ reason: "DisruptionBudget", message }] });
  }
  cluster.api.updateStatus(budget, spend(cluster, status, pod));
}

function isProtected({ rules }: Cluster, pod: Pod): boolean {
  if (rules.budgetsProtectOnlyRunningPods) return isActive(pod) && pod.status.phase !== "Pending";
  return !isTerminal(pod);
}

/** The eviction subresource: a graceful delete, if the pod's disruption budget allows it. */
export function evict(cluster: Cluster, target: Pod, gracePeriodSeconds?: number): void {
  const pod = cluster.api.latest(target);
  if (!pod) throw notFound("Pod", target.metadata.name);
  if (isProtected(cluster, pod)) chargeBudget(cluster, pod);
  markDisrupted(cluster, pod, BY_EVICTION_API, "Eviction API: evicting");
  cluster.api.delete(pod, { gracePeriodSeconds });
}

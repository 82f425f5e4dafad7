import { isSameToBudgets } from "../apiserver/budgets";
import type { Cluster } from "../apiserver/cluster";
import { budgetStatus, needsScale } from "../apiserver/pod-disruption-budget";
import { findCondition } from "../objects/conditions";
import type { Pod, PodDisruptionBudget } from "../objects/types";
import { NO_PODS, severalBudgets, uncountablePods, unmanagedPods } from "./disruption-events";
import { WorkQueue } from "./work-queue";

/** Upstream picks by the order of a Go map, which mostly gives the one that came first. */
function oldestOf(budgets: readonly PodDisruptionBudget[]): PodDisruptionBudget | undefined {
  if (budgets.length < 2) return budgets[0];
  const keyOf = ({ metadata }: PodDisruptionBudget): string => `${metadata.creationTimestamp} ${metadata.name}`;
  return budgets.reduce((oldest, budget) => (keyOf(budget) < keyOf(oldest) ? budget : oldest));
}

/** Keeps the status of each PodDisruptionBudget. */
export class DisruptionController {
  readonly #queue: WorkQueue;

  constructor(private readonly cluster: Cluster) {
    const { api, clock } = cluster;
    const budgets = api.of("PodDisruptionBudget");
    this.#queue = new WorkQueue(clock, (uid) => this.#sync(uid));
    budgets.watch((previous, current) => {
      if (current && (previous?.spec !== current.spec || current.status.disruptedPods))
        this.#queue.add(current.metadata.uid);
    });
    api.pods.watch((previous, current) => {
      if (current && budgets.size > 1) this.#warnOfOverlap(current);
      if (budgets.size === 0 || (previous && current && isSameToBudgets(previous, current))) return;
      if (previous) this.#tellBudgetOf(previous);
      if (current && (!previous || previous.metadata.labels !== current.metadata.labels)) this.#tellBudgetOf(current);
    });
  }

  #warnOfOverlap(pod: Pod): void {
    const budgets = this.cluster.api.budgets.selecting(pod);
    const chosen = oldestOf(budgets);
    if (chosen && budgets.length > 1) this.cluster.api.events.record(pod, severalBudgets(pod, chosen));
  }

  /** Of several budgets only one hears of the pod, and the status of the others goes stale (disruption.go). */
  #tellBudgetOf(pod: Pod): void {
    const chosen = oldestOf(this.cluster.api.budgets.selecting(pod));
    if (chosen) this.#queue.add(chosen.metadata.uid);
  }

  #sync(uid: string): void {
    const { api, rules } = this.cluster;
    const budget = api.byUid<PodDisruptionBudget>(uid);
    if (!budget) return;
    const selected = api.budgets.podsOf(budget);
    if (selected.pods === 0) api.events.record(budget, NO_PODS);
    const status = budgetStatus(this.cluster, budget, selected);
    const failure = findCondition(status, "DisruptionAllowed")?.message;
    const hasUncountedPods = needsScale(budget) && selected.unmanaged > 0;
    if (failure) api.events.record(budget, uncountablePods(failure));
    else if (hasUncountedPods && rules.budgetWarnsOfUnmanagedPods) api.events.record(budget, unmanagedPods(budget));
    api.updateStatus(budget, status);
  }
}

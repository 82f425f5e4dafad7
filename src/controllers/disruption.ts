import type { Cluster } from "../apiserver/cluster";
import { SelectorIndex } from "../apiserver/labels";
import { budgetSelector, budgetStatus, needsScale, SelectedPods } from "../apiserver/pod-disruption-budget";
import { findCondition } from "../objects/conditions";
import { isReady, isTerminating } from "../objects/pod";
import type { Pod, PodDisruptionBudget } from "../objects/types";
import { NO_PODS, severalBudgets, uncountablePods, unmanagedPods } from "./disruption-events";
import { WorkQueue } from "./work-queue";

function isSameToBudgets(a: Pod, b: Pod): boolean {
  return (
    a.metadata.labels === b.metadata.labels &&
    a.metadata.ownerReferences === b.metadata.ownerReferences &&
    isTerminating(a) === isTerminating(b) &&
    (a.status === b.status || isReady(a) === isReady(b))
  );
}

/** Upstream picks by the order of a Go map, which mostly gives the one that came first. */
function oldestOf(budgets: readonly PodDisruptionBudget[]): PodDisruptionBudget | undefined {
  if (budgets.length < 2) return budgets[0];
  const keyOf = ({ metadata }: PodDisruptionBudget): string => `${metadata.creationTimestamp} ${metadata.name}`;
  return budgets.reduce((oldest, budget) => (keyOf(budget) < keyOf(oldest) ? budget : oldest));
}

/** Keeps the status of each PodDisruptionBudget. */
export class DisruptionController {
  /** By the budget's UID. There is none from a change of the budget's spec until its next sync. */
  readonly #selectedPods = new Map<string, SelectedPods>();
  readonly #budgets: SelectorIndex<PodDisruptionBudget>;
  readonly #queue: WorkQueue;

  constructor(private readonly cluster: Cluster) {
    const { api, clock } = cluster;
    const budgets = api.of("PodDisruptionBudget");
    this.#budgets = new SelectorIndex(budgets, budgetSelector);
    this.#queue = new WorkQueue(clock, (uid) => this.#sync(uid));
    budgets.watch((previous, current) => {
      if (previous && previous.spec !== current?.spec) this.#selectedPods.delete(previous.metadata.uid);
      if (current && (previous?.spec !== current.spec || current.status.disruptedPods))
        this.#queue.add(current.metadata.uid);
    });
    api.pods.watch((previous, current) => {
      if (current && budgets.size > 1) this.#warnOfOverlap(current);
      if (budgets.size === 0 || (previous && current && isSameToBudgets(previous, current))) return;
      const before = previous ? this.#budgets.selecting(previous) : [];
      if (previous) this.#count(before, previous, -1);
      if (!current) return;
      const hasSameLabels = previous && previous.metadata.labels === current.metadata.labels;
      this.#count(hasSameLabels ? before : this.#budgets.selecting(current), current, 1);
    });
  }

  #warnOfOverlap(pod: Pod): void {
    const budgets = this.#budgets.selecting(pod);
    const chosen = oldestOf(budgets);
    if (chosen && budgets.length > 1) this.cluster.api.events.record(pod, severalBudgets(pod, chosen));
  }

  #count(budgets: readonly PodDisruptionBudget[], pod: Pod, change: number): void {
    for (const { metadata } of budgets) this.#selectedPods.get(metadata.uid)?.count(pod, change);
    // Of several budgets only one hears of the pod, and the status of the others goes stale (disruption.go).
    const chosen = oldestOf(budgets);
    if (chosen) this.#queue.add(chosen.metadata.uid);
  }

  #sync(uid: string): void {
    const { api, rules } = this.cluster;
    const budget = api.byUid<PodDisruptionBudget>(uid);
    if (!budget) return;
    const selected = this.#selectedPods.get(uid) ?? new SelectedPods(api, budget);
    this.#selectedPods.set(uid, selected);
    if (selected.pods === 0) api.events.record(budget, NO_PODS);
    const status = budgetStatus(this.cluster, budget, selected);
    const failure = findCondition(status, "DisruptionAllowed")?.message;
    const hasUncountedPods = needsScale(budget) && selected.unmanaged > 0;
    if (failure) api.events.record(budget, uncountablePods(failure));
    else if (hasUncountedPods && rules.budgetWarnsOfUnmanagedPods) api.events.record(budget, unmanagedPods(budget));
    api.updateStatus(budget, status);
  }
}

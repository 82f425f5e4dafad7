import type { Cluster } from "../apiserver/cluster";
import { SelectorIndex } from "../apiserver/labels";
import { budgetSelector, budgetStatus, SelectedPods } from "../apiserver/pod-disruption-budget";
import { isReady, isTerminating } from "../objects/pod";
import type { Pod, PodDisruptionBudget } from "../objects/types";
import { WorkQueue } from "./work-queue";

const NO_PODS = {
  source: { component: "controllermanager" },
  type: "Normal",
  reason: "NoPods",
  message: "No matching pods found",
} as const;

function isSameToBudgets(a: Pod, b: Pod): boolean {
  return (
    a.metadata.labels === b.metadata.labels &&
    a.metadata.ownerReferences === b.metadata.ownerReferences &&
    isTerminating(a) === isTerminating(b) &&
    (a.status === b.status || isReady(a) === isReady(b))
  );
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
      if (budgets.size === 0 || (previous && current && isSameToBudgets(previous, current))) return;
      const before = previous ? this.#budgets.selecting(previous) : [];
      if (previous) this.#count(before, previous, -1);
      if (!current) return;
      const hasSameLabels = previous && previous.metadata.labels === current.metadata.labels;
      this.#count(hasSameLabels ? before : this.#budgets.selecting(current), current, 1);
    });
  }

  #count(budgets: readonly PodDisruptionBudget[], pod: Pod, change: number): void {
    for (const { metadata } of budgets) {
      this.#selectedPods.get(metadata.uid)?.count(pod, change);
      this.#queue.add(metadata.uid);
    }
  }

  #sync(uid: string): void {
    const { api } = this.cluster;
    const budget = api.byUid<PodDisruptionBudget>(uid);
    if (!budget) return;
    const selected = this.#selectedPods.get(uid) ?? new SelectedPods(api, budget);
    this.#selectedPods.set(uid, selected);
    if (selected.pods === 0) api.events.record(budget, NO_PODS);
    api.updateStatus(budget, budgetStatus(this.cluster, budget, selected));
  }
}

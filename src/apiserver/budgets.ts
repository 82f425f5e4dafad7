import { getOrCreate } from "../objects/plain";
import { isReady, isTerminating } from "../objects/pod";
import type { Pod, PodDisruptionBudget } from "../objects/types";
import type { ApiServer } from "./api-server";
import { SelectorIndex } from "./labels";
import { budgetSelector, SelectedPods } from "./pod-disruption-budget";

export function isSameToBudgets(a: Pod, b: Pod): boolean {
  return (
    a.metadata.labels === b.metadata.labels &&
    a.metadata.ownerReferences === b.metadata.ownerReferences &&
    isTerminating(a) === isTerminating(b) &&
    (a.status === b.status || isReady(a) === isReady(b))
  );
}

/** Which PodDisruptionBudgets cover a pod, and which pods a budget covers. It follows the API from its first use. */
export class Budgets {
  #index: SelectorIndex<PodDisruptionBudget> | undefined;
  /** By the budget's UID. */
  #selected: Map<string, SelectedPods> | undefined;

  constructor(private readonly api: ApiServer) {}

  selecting(pod: Pod): PodDisruptionBudget[] {
    this.#index ??= new SelectorIndex(this.api.of("PodDisruptionBudget"), budgetSelector);
    return this.#index.selecting(pod);
  }

  podsOf(budget: PodDisruptionBudget): SelectedPods {
    this.#selected ??= this.#keepCount();
    return getOrCreate(this.#selected, budget.metadata.uid, () => new SelectedPods(this.api, budget));
  }

  #keepCount(): Map<string, SelectedPods> {
    const selected = new Map<string, SelectedPods>();
    const count = (pod: Pod, change: number): void => {
      for (const { metadata } of this.selecting(pod)) selected.get(metadata.uid)?.count(pod, change);
    };
    this.api.of("PodDisruptionBudget").watch((previous, current) => {
      if (previous && previous.spec !== current?.spec) selected.delete(previous.metadata.uid);
    });
    this.api.pods.watch((previous, current) => {
      if (previous && current && isSameToBudgets(previous, current)) return;
      if (previous) count(previous, -1);
      if (current) count(current, 1);
    });
    return selected;
  }
}

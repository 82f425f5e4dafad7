import { locate } from "../../objects/source";
import type { PodDisruptionBudget } from "../../objects/types";
import { budgetSelector } from "../../apiserver/pod-disruption-budget";
import { matchesSelector } from "../../objects/selector";
import type { Inventory } from "./inventory";
import type { Finding } from "./report";

/** The faults that lie in no one workload. */
export function checkBetweenObjects(inventory: Inventory): Finding[] {
  return inventory.of("PodDisruptionBudget").flatMap(({ draft, namespace, source }): Finding[] => {
    const selector = budgetSelector(draft as PodDisruptionBudget);
    if (inventory.workloads.some((each) => each.namespace === namespace && matchesSelector(selector, each.podLabels)))
      return [];
    const [evidence, fix] = ["The budget selects no workload in the input.", "Give it the labels of the pods."];
    return [
      {
        id: "budget-selects-nothing",
        level: "warning",
        ...locate(source, "spec.selector"),
        evidence,
        fix,
        guesses: [],
      },
    ];
  });
}

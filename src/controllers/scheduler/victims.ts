// Which pods would have to leave a node, and which node loses least. Nothing here changes the cluster.
import type { Cluster } from "../../apiserver/cluster";
import { budgetsOf } from "../../apiserver/eviction";
import { priorityOf } from "../../objects/pod";
import { parseTime } from "../../objects/time";
import type { Pod, PodDisruptionBudget } from "../../objects/types";
import { isEmptySelector, isPlaced } from "./census";
import { unsuitable, type Rejection } from "./filters";
import type { Fit } from "./fit";
import { count, type KnownNode } from "./node-info";

export const NO_VICTIMS = unsuitable("No preemption victims found for incoming pod");

export interface Victim {
  readonly pod: Pod;
  /** The budget that its loss would break. */
  readonly breaks: PodDisruptionBudget | undefined;
}

export interface Candidate {
  readonly node: string;
  readonly victims: readonly Victim[];
}

function startOf({ status }: Pod): number {
  return status.startTime ? parseTime(status.startTime) : Number.MAX_SAFE_INTEGER;
}

function byImportance(a: Pod, b: Pod): number {
  return priorityOf(b) - priorityOf(a) || startOf(a) - startOf(b);
}

export function podsBelow({ api }: Cluster, preemptor: Pod, node: string): Pod[] {
  return api.podsByNode.get(node).filter((pod) => isPlaced(pod) && priorityOf(pod) < priorityOf(preemptor));
}

/** What a budget allows goes to the pods in their order, whether or not they turn out to be victims. */
function chargeBudgets(cluster: Cluster, pods: readonly Pod[]): Victim[] {
  const charged = new Map<PodDisruptionBudget, number>();
  const isOverdrawn = (budget: PodDisruptionBudget): boolean =>
    (charged.get(budget) ?? 0) > (budget.status.disruptionsAllowed ?? 0);
  return pods.map((pod) => {
    // Unlike an eviction, preemption takes an empty selector to match nothing (default_preemption.go).
    const budgets = budgetsOf(cluster, pod).filter(
      ({ spec, status }) => !isEmptySelector(spec.selector) && !status.disruptedPods?.[pod.metadata.name],
    );
    for (const budget of budgets) count(charged, budget, 1);
    return { pod, breaks: budgets.find(isOverdrawn) };
  });
}

/**
 * Takes away every pod of lower priority, and then puts back each one that leaves room: first those that a budget
 * protects, and within each group the most important first.
 */
export function victimsOn(cluster: Cluster, fit: Fit, info: KnownNode): Candidate | Rejection {
  const node = info.node.metadata.name;
  const lower = podsBelow(cluster, fit.pod, node).sort(byImportance);
  if (lower.length === 0) return NO_VICTIMS;

  fit.suppose(lower, info, -1);
  const rejection = fit.reject(info);
  if (rejection) {
    fit.suppose(lower, info, 1);
    return rejection;
  }

  const charged = chargeBudgets(cluster, lower);
  const victims: Victim[] = [];
  for (const each of [...charged.filter(({ breaks }) => breaks), ...charged.filter(({ breaks }) => !breaks)]) {
    fit.suppose([each.pod], info, 1);
    if (!fit.reject(info)) continue;
    fit.suppose([each.pod], info, -1);
    victims.push(each);
  }
  for (const { pod } of victims) fit.suppose([pod], info, 1);
  return { node, victims: victims.sort((a, b) => byImportance(a.pod, b.pod)) };
}

/** Makes every priority positive, so that one more victim never lowers a sum. */
const PRIORITY_OFFSET = 2 ** 31;

/** In the order in which they decide. The first victim is the most important. */
const COSTS: readonly ((victims: readonly Victim[]) => number)[] = [
  (victims) => victims.filter(({ breaks }) => breaks).length,
  ([first]) => (first ? priorityOf(first.pod) : 0),
  (victims) => victims.reduce((sum, { pod }) => sum + priorityOf(pod) + PRIORITY_OFFSET, 0),
  (victims) => victims.length,
  ([first]) => (first ? -startOf(first.pod) : 0),
];

export function cheapest(candidates: readonly Candidate[]): Candidate | undefined {
  const isCheaper = (a: Candidate, b: Candidate): boolean =>
    COSTS.reduce((order, cost) => order || cost(a.victims) - cost(b.victims), 0) < 0;
  return candidates.reduce((best, each) => (best && !isCheaper(each, best) ? best : each), candidates[0]);
}

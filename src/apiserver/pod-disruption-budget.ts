// A PodDisruptionBudget's arithmetic, which the disruption controller and the eviction API share.
import { withCondition } from "../objects/conditions";
import { groupKindOf, resourceOf } from "../objects/kinds";
import { controllerOf, isReady, isTerminating } from "../objects/pod";
import { formatTime } from "../objects/time";
import type { IntOrString, KubeObject, LabelSelector, Pod, PodDisruptionBudget } from "../objects/types";
import type { ApiServer } from "./api-server";
import type { Cluster } from "./cluster";

type BudgetStatus = PodDisruptionBudget["status"];

/** An empty selector matches every pod in policy/v1, and none in policy/v1beta1. */
export function budgetSelector({ apiVersion, spec: { selector } }: PodDisruptionBudget): LabelSelector | undefined {
  const isEmpty = Object.keys(selector?.matchLabels ?? {}).length === 0 && !selector?.matchExpressions?.length;
  return isEmpty && apiVersion === "policy/v1beta1" ? undefined : selector;
}

/** The pods that a budget selects, as running totals. */
export class SelectedPods {
  pods = 0;
  healthy = 0;
  /** Those without a controller. */
  unmanaged = 0;
  /** By the UID of each controller, the name of one of its pods, and their number. */
  readonly controllers = new Map<string, { readonly name: string; pods: number }>();

  constructor(api: ApiServer, budget: PodDisruptionBudget) {
    for (const pod of api.podsByLabel.matching(budget.metadata.namespace ?? "", budgetSelector(budget)))
      this.count(pod, 1);
  }

  /** @param change 1 as the pod comes, -1 as it goes. */
  count(pod: Pod, change: number): void {
    this.pods += change;
    if (isReady(pod) && !isTerminating(pod)) this.healthy += change;
    const owner = controllerOf(pod);
    if (!owner) {
      this.unmanaged += change;
      return;
    }
    const entry = this.controllers.get(owner.uid) ?? { name: pod.metadata.name, pods: 0 };
    entry.pods += change;
    if (entry.pods > 0) this.controllers.set(owner.uid, entry);
    else this.controllers.delete(owner.uid);
  }
}

/** The replicas that the pods' controllers ask for or, if one has no such number, the controller's complaint. */
function expectedScale(api: ApiServer, { controllers }: SelectedPods): number | string {
  const scales = new Map<string, number>();
  for (const [uid, { name }] of controllers) {
    const controller = api.byUid(uid);
    if (!controller) return `found no controllers for pod "${name}"`;
    const parent = api.controllerOf(controller);
    const scaled: KubeObject & { spec?: { replicas?: unknown } } = parent?.kind === "Deployment" ? parent : controller;
    if (typeof scaled.spec?.replicas !== "number")
      return `${resourceOf(groupKindOf(scaled))} does not implement the scale subresource`;
    scales.set(scaled.metadata.uid, scaled.spec.replicas);
  }
  return [...scales.values()].reduce((sum, scale) => sum + scale, 0);
}

/** Both of a budget's percentages round up. */
function share(amount: IntOrString, total: number): number {
  return typeof amount === "number" ? amount : Math.ceil((parseInt(amount) * total) / 100);
}

function withVerdict({ clock }: Cluster, status: BudgetStatus, failure?: string): BudgetStatus {
  const verdict = status.disruptionsAllowed
    ? ({ status: "True", reason: "SufficientPods" } as const)
    : ({ status: "False", reason: failure ? "SyncFailed" : "InsufficientPods" } as const);
  const { observedGeneration } = status;
  const condition = { type: "DisruptionAllowed", ...verdict, message: failure ?? "", observedGeneration };
  return withCondition(status, condition, clock.wallTime);
}

/** Whether the budget is measured against the replicas that the pods' controllers ask for. */
export function needsScale({ spec }: PodDisruptionBudget): boolean {
  return spec.maxUnavailable !== undefined || typeof spec.minAvailable === "string";
}

export function budgetStatus(cluster: Cluster, budget: PodDisruptionBudget, selected: SelectedPods): BudgetStatus {
  const { minAvailable, maxUnavailable } = budget.spec;
  const counted = minAvailable === undefined ? 0 : selected.pods;
  const expectedPods = needsScale(budget) ? expectedScale(cluster.api, selected) : counted;
  // An evicted pod is terminating from the same instant, so it need not be remembered in `disruptedPods`.
  const previous = { ...budget.status, disruptedPods: undefined };
  if (typeof expectedPods === "string")
    return withVerdict(cluster, { ...previous, disruptionsAllowed: 0 }, expectedPods);

  const desiredHealthy =
    maxUnavailable === undefined
      ? share(minAvailable ?? 0, expectedPods)
      : Math.max(0, expectedPods - share(maxUnavailable, expectedPods));
  return withVerdict(cluster, {
    ...previous,
    observedGeneration: budget.metadata.generation,
    disruptionsAllowed: expectedPods > 0 ? Math.max(0, selected.healthy - desiredHealthy) : 0,
    currentHealthy: selected.healthy,
    desiredHealthy,
    expectedPods,
  });
}

/** The status after one eviction has been allowed. */
export function spend(cluster: Cluster, status: BudgetStatus, pod: Pod): BudgetStatus {
  const disruptionsAllowed = (status.disruptionsAllowed ?? 0) - 1;
  const disruptedPods = { [pod.metadata.name]: formatTime(cluster.clock.wallTime) };
  return withVerdict(cluster, { ...status, disruptionsAllowed, disruptedPods });
}

import type { Rules } from "../../versions/rules";
import { placeOf, type Inventory } from "./inventory";
import { checkReplicas } from "./objects/autoscalers";
import { checkHelmHook } from "./objects/helm-hooks";
import { checkRestarts } from "./objects/restarts";
import { checkBudget, checkService, PodOwners } from "./objects/selectors";
import type { Finding } from "./report";

function nothingChecked({ entries }: Inventory): Finding[] {
  const [first] = entries;
  // With no valid object at all, there is an error that says more.
  if (!first) return [];
  const kinds = [...new Set(entries.map(({ draft }) => draft.kind))].join(", ");
  return [
    {
      id: "nothing-checked",
      level: "warning",
      ...placeOf(first),
      evidence: `No workload was checked: the input has only ${kinds}.`,
      fix: "Pass the manifests of a Deployment, StatefulSet, DaemonSet, ReplicaSet, Job, CronJob or Pod.",
      guesses: [],
    },
  ];
}

/** The faults that no trial of one workload shows. */
export function checkBetweenObjects(inventory: Inventory, rules: Rules): Finding[] {
  if (inventory.workloads.length === 0) return nothingChecked(inventory);
  const owners = new PodOwners(inventory);
  return [
    ...inventory.of("Service").flatMap((service) => checkService(service, owners)),
    ...inventory.of("PodDisruptionBudget").flatMap((budget) => checkBudget(budget, owners)),
    ...inventory.workloads.flatMap((workload) => checkReplicas(workload, inventory)),
    ...inventory.workloads.flatMap((workload) => checkHelmHook(workload, inventory)),
    ...checkRestarts(inventory, rules),
  ];
}

import { fieldAt } from "../../../objects/plain";
import type { HorizontalPodAutoscaler } from "../../../objects/types";
import { about, type Inventory, type Workload } from "../inventory";
import type { Finding } from "../report";

/** Whether it resets the count depends on the tool that applies it, so this is a warning. */
export function checkReplicas(workload: Workload, inventory: Inventory): Finding[] {
  const replicas = fieldAt(workload.written, "spec.replicas");
  // An export has the count that the autoscaler chose.
  const isExported = fieldAt(workload.written, "metadata.uid") !== undefined;
  if (typeof replicas !== "number" || isExported) return [];
  const autoscaler = inventory.links.autoscalersOf(workload).find((each) => inventory.goTogether(workload, each));
  if (!autoscaler) return [];
  const { minReplicas, maxReplicas } = (autoscaler.draft as HorizontalPodAutoscaler).spec;
  if (minReplicas === replicas && maxReplicas === replicas) return [];
  return [
    {
      id: "replicas-beside-autoscaler",
      level: "warning",
      ...about(workload, "spec.replicas"),
      evidence: `Each apply sets the replicas back to ${replicas}, although ${autoscaler.ref} may have scaled them up to ${maxReplicas}.`,
      fix: "Remove `replicas`, and leave the count to the autoscaler.",
      guesses: [],
    },
  ];
}

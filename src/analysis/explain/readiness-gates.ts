import { formatDuration } from "../../clock/duration";
import { isConditionTrue } from "../../objects/conditions";
import { isTerminal, isTerminating } from "../../objects/pod";
import type { Pod } from "../../objects/types";
import { worldOf, type Simulation } from "../../simulation/simulation";

function explainGate(simulation: Simulation, pod: Pod, gate: string): string {
  const { loadBalancers } = worldOf(simulation).network;
  const balancer = loadBalancers.find((each) => each.settings.readinessGate === gate && each.selects(pod));
  if (!balancer)
    return `Nothing in the simulation sets its readiness gate ${gate}: declare a loadBalancer, or patch the pod's status.`;
  const at = balancer.registersAt(pod);
  if (at !== undefined)
    return `It waits for its readiness gate ${gate} until ${formatDuration(at)}, when ${balancer.title} registers it.`;
  const delay = formatDuration(balancer.settings.registersAfter);
  return `It waits for its readiness gate ${gate}, which ${balancer.title} sets ${delay} after its containers are ready.`;
}

/** A sentence for each gate that keeps the pod from being Ready. */
export function explainGates(simulation: Simulation, pod: Pod): string[] {
  if (isTerminal(pod) || isTerminating(pod)) return [];
  return (pod.spec.readinessGates ?? [])
    .filter(({ conditionType }) => !isConditionTrue(pod.status, conditionType))
    .map(({ conditionType }) => explainGate(simulation, pod, conditionType));
}

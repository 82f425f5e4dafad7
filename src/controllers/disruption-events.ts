// What the disruption controller says about budgets that it cannot keep well.
import type { LabelSelector, Pod, PodDisruptionBudget } from "../objects/types";

const source = { component: "controllermanager" };

const warning = (reason: string, message: string) => ({ source, type: "Warning", reason, message }) as const;
type Warning = ReturnType<typeof warning>;

export const NO_PODS = { source, type: "Normal", reason: "NoPods", message: "No matching pods found" } as const;

export function severalBudgets({ metadata }: Pod, chosen: PodDisruptionBudget): Warning {
  const pod = `"${metadata.namespace}"/"${metadata.name}"`;
  const message = `Pod ${pod} matches multiple PodDisruptionBudgets.  Chose "${chosen.metadata.name}" arbitrarily.`;
  return warning("MultiplePodDisruptionBudgets", message);
}

export function uncountablePods(cause: string): Warning {
  return warning("CalculateExpectedPodCountFailed", `Failed to calculate the number of expected pods: ${cause}`);
}

/** As Go prints the type. */
function printSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector): string {
  const labels = Object.keys(matchLabels)
    .sort()
    .map((key) => `${key}: ${matchLabels[key]},`);
  const expressions = matchExpressions.map(
    ({ key, operator, values = [] }) =>
      `LabelSelectorRequirement{Key:${key},Operator:${operator},Values:[${values.join(" ")}],},`,
  );
  const labelsField = `MatchLabels:map[string]string{${labels.join("")}}`;
  const expressionsField = `MatchExpressions:[]LabelSelectorRequirement{${expressions.join("")}}`;
  return `&LabelSelector{${labelsField},${expressionsField},}`;
}

export function unmanagedPods({ spec }: PodDisruptionBudget): Warning {
  const message =
    `Pods selected by this PodDisruptionBudget (selector: ${printSelector(spec.selector ?? {})}) were found to be unmanaged. ` +
    "As a result, the status of the PDB cannot be calculated correctly, which may result in undefined behavior. " +
    'To account for these pods please set ".spec.minAvailable" field of the PDB to an integer value.';
  return warning("UnmanagedPods", message);
}

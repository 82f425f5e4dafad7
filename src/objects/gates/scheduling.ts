import type { Rules } from "../../versions/rules";
import type { PodAffinity, PodAffinityTerm, PodSpec } from "../types";
import type { Drop } from "./drop";

function dropFromTerm(term: PodAffinityTerm, path: string, rules: Rules, drop: Drop): void {
  if (!rules.affinityNamespaceSelector) drop(term, path, "namespaceSelector");
  if (rules.affinityMatchLabelKeys) return;
  drop(term, path, "matchLabelKeys");
  drop(term, path, "mismatchLabelKeys");
}

function dropFromAffinity(affinity: PodAffinity | undefined, path: string, rules: Rules, drop: Drop): void {
  affinity?.requiredDuringSchedulingIgnoredDuringExecution?.forEach((term, i) =>
    dropFromTerm(term, `${path}.requiredDuringSchedulingIgnoredDuringExecution[${i}]`, rules, drop),
  );
  affinity?.preferredDuringSchedulingIgnoredDuringExecution?.forEach(({ podAffinityTerm: term }, i) =>
    dropFromTerm(term, `${path}.preferredDuringSchedulingIgnoredDuringExecution[${i}].podAffinityTerm`, rules, drop),
  );
}

export function dropFromScheduling(spec: PodSpec, path: string, rules: Rules, drop: Drop): void {
  if (!rules.schedulingGates) drop(spec, path, "schedulingGates");
  if (!rules.topologySpread) drop(spec, path, "topologySpreadConstraints");
  spec.topologySpreadConstraints?.forEach((constraint, i) => {
    const at = `${path}.topologySpreadConstraints[${i}]`;
    if (!rules.spreadMinDomains) drop(constraint, at, "minDomains");
    if (!rules.spreadMatchLabelKeys) drop(constraint, at, "matchLabelKeys");
    if (rules.spreadNodePolicies) return;
    drop(constraint, at, "nodeAffinityPolicy");
    drop(constraint, at, "nodeTaintsPolicy");
  });
  if (!spec.affinity) return;
  for (const field of ["podAffinity", "podAntiAffinity"] as const)
    dropFromAffinity(spec.affinity[field], `${path}.affinity.${field}`, rules, drop);
}

import type { Rules } from "../../versions/rules";
import type { JobSpec } from "../types";
import type { Drop } from "./drop";

export function dropFromJob(spec: JobSpec, path: string, rules: Rules, drop: Drop): void {
  if (!rules.jobPodFailurePolicy) drop(spec, path, "podFailurePolicy");
  if (!rules.jobPodReplacementPolicy) drop(spec, path, "podReplacementPolicy");
  if (!rules.jobSuccessPolicy) drop(spec, path, "successPolicy");
  if (!rules.jobManagedBy) drop(spec, path, "managedBy");
  if (rules.jobBackoffLimitPerIndex) return;
  drop(spec, path, "backoffLimitPerIndex");
  drop(spec, path, "maxFailedIndexes");
  if (rules.jobKnowsFailIndex) dropFailIndexRules(spec, path, drop);
}

function dropFailIndexRules({ podFailurePolicy }: JobSpec, path: string, drop: Drop): void {
  if (!podFailurePolicy) return;
  const { rules } = podFailurePolicy;
  Object.assign(podFailurePolicy, { rules: rules.filter(({ action }) => action !== "FailIndex") });
  rules.forEach((rule, i) => {
    if (rule.action === "FailIndex") drop(rule, `${path}.podFailurePolicy.rules[${i}]`, "action");
  });
}

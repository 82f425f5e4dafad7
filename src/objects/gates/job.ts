import type { Rules } from "../../versions/rules";
import type { JobSpec } from "../types";
import type { Drop } from "./drop";

export function dropFromJob(spec: JobSpec, path: string, rules: Rules, drop: Drop): void {
  if (!rules.jobPodFailurePolicy) drop(spec, path, "podFailurePolicy");
  if (!rules.jobPodReplacementPolicy) drop(spec, path, "podReplacementPolicy");
}

import type { Rules } from "../../versions/rules";
import type { PodSpec } from "../types";
import type { Drop } from "./drop";

export function dropFromScheduling(spec: PodSpec, path: string, rules: Rules, drop: Drop): void {
  if (!rules.schedulingGates) drop(spec, path, "schedulingGates");
}

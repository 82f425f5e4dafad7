import type { Rules } from "../../versions/rules";
import type { StatefulSet } from "../types";
import type { Drop } from "./drop";

const ROLLING_UPDATE = "spec.updateStrategy.rollingUpdate";

/** Users accept the dropping of this field by its name alone, and of any other by its path. */
export const MAX_UNAVAILABLE = `${ROLLING_UPDATE}.maxUnavailable`;

export function dropFromStatefulSet({ spec }: StatefulSet, rules: Rules, drop: Drop): void {
  if (!rules.statefulSetMinReadySeconds) drop(spec, "spec", "minReadySeconds");
  if (!rules.statefulSetStartOrdinal) drop(spec, "spec", "ordinals");
  if (!rules.statefulSetMaxUnavailable) drop(spec.updateStrategy.rollingUpdate, ROLLING_UPDATE, "maxUnavailable");
}

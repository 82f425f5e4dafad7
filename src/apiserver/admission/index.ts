import type { AdmissionPlugin } from "../api-server";
import type { Cluster } from "../cluster";
import { defaultTolerationSeconds } from "./default-toleration-seconds";
import { limitRangeBounds } from "./limit-range-bounds";
import { limitRangeDefaults } from "./limit-range-defaults";
import { priority } from "./priority";
import { resourceQuota } from "./resource-quota";
import { runtimeClass } from "./runtime-class";

export function mutatingAdmission(cluster: Cluster): AdmissionPlugin[] {
  return [limitRangeDefaults(cluster), priority(cluster), defaultTolerationSeconds, runtimeClass(cluster)];
}

/** Quota comes last, because it charges whatever it admits. */
export function validatingAdmission(cluster: Cluster): AdmissionPlugin[] {
  return [limitRangeBounds(cluster), resourceQuota(cluster)];
}

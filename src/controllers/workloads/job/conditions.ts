import { findCondition, withCondition } from "../../../objects/conditions";
import { formatTime } from "../../../objects/time";
import type { Condition, Job } from "../../../objects/types";

const OWN_CONTROLLER = "kubernetes.io/job-controller";

export type JobStatus = Job["status"];

/** The condition that says that a Job has finished. */
export function finishedCondition({ status }: Job): Condition | undefined {
  return status.conditions?.find(({ type, status }) => status === "True" && (type === "Complete" || type === "Failed"));
}

/** The controller that `managedBy` names, unless it is Kubernetes' own. */
export function externalManagerOf({ spec }: Job): string | undefined {
  return spec.managedBy === OWN_CONTROLLER ? undefined : spec.managedBy;
}

export function withJobCondition(status: JobStatus, condition: Condition, wallTime: number): JobStatus {
  if (findCondition(status, condition.type)?.status === condition.status) return status;
  return withCondition(status, { ...condition, lastProbeTime: formatTime(wallTime) }, wallTime);
}

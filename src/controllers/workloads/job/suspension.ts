// A Job's `startTime`, from which its deadline counts, and how suspending and resuming change it.
import { isConditionTrue } from "../../../objects/conditions";
import { formatTime } from "../../../objects/time";
import type { Job } from "../../../objects/types";
import type { Rules } from "../../../versions/rules";
import { withJobCondition } from "./conditions";

const SUSPENDED = { type: "Suspended", status: "True", reason: "JobSuspended", message: "Job suspended" } as const;
const RESUMED = { type: "Suspended", status: "False", reason: "JobResumed", message: "Job resumed" } as const;

/** The controller checks the deadline before it notices that the Job was resumed (job_controller.go). */
export const RESUMED_TOO_LATE =
  "The Job was resumed after its deadline, which still counted from its first start, so it fails without running again.";

export function withStartTime(job: Job, wallTime: number): Job {
  if (job.status.startTime || job.spec.suspend) return job;
  return { ...job, status: { startTime: formatTime(wallTime), ...job.status } };
}

export function isSuspensionChanged({ spec, status }: Job): boolean {
  return Boolean(spec.suspend) !== isConditionTrue(status, "Suspended");
}

/** The Job as it is once the controller has noticed that it was suspended or resumed. */
export function withSuspension(job: Job, wallTime: number, rules: Rules): Job {
  const { suspend } = job.spec;
  const whileSuspended = rules.suspendingClearsStartTime ? undefined : job.status.startTime;
  const startTime = suspend ? whileSuspended : formatTime(wallTime);
  return { ...job, status: withJobCondition({ ...job.status, startTime }, suspend ? SUSPENDED : RESUMED, wallTime) };
}

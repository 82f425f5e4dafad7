import { withCondition } from "../objects/conditions";
import type { Pod, PodStatus } from "../objects/types";
import { qosClass } from "../objects/usage";

const GATED = {
  type: "PodScheduled",
  status: "False",
  lastProbeTime: null,
  reason: "SchedulingGated",
  message: "Scheduling is blocked due to non-empty scheduling gates",
} as const;

/** It is the server, and not the scheduler, that says a pod is gated (pkg/registry/core/pod/strategy.go). */
export function asNewPod(pod: Pod, wallTime: number): Pod {
  const status: PodStatus = { phase: "Pending", qosClass: qosClass(pod.spec) };
  return { ...pod, status: pod.spec.schedulingGates?.length ? withCondition(status, GATED, wallTime) : status };
}

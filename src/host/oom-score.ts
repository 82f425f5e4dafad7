import { isSidecar } from "../objects/pod";
import { bytesOf } from "../objects/quantity";
import type { Container, Pod } from "../objects/types";

const GUARANTEED = -997;
const BEST_EFFORT = 1000;

/**
 * The `oom_score_adj` that the kubelet gives a container: the more that it requests, the later the kernel takes it
 * (qos/policy.go).
 */
export function oomScoreAdjustment({ spec, status }: Pod, container: Container, nodeMemory: number): number {
  if (spec.priorityClassName === "system-node-critical" || status.qosClass === "Guaranteed") return GUARANTEED;
  if (status.qosClass === "BestEffort") return BEST_EFFORT;

  const requestOf = ({ resources }: Container): number => bytesOf(resources.requests?.memory ?? 0);
  // A sidecar is kept at least as long as the most exposed of the regular containers.
  const floor = isSidecar(container) ? Math.min(...spec.containers.map(requestOf)) : 0;
  const request = Math.max(requestOf(container), floor);
  const adjustment = BEST_EFFORT - Math.floor((1000 * request) / nodeMemory);
  return Math.min(BEST_EFFORT - 1, Math.max(1000 + GUARANTEED, adjustment));
}

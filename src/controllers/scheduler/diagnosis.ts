import type { Rules } from "../../versions/rules";
import { unsuitable, type Rejection } from "./filters";
import { count } from "./node-info";

const NO_NODES = "no nodes available to schedule pods";
export const NOT_HELPFUL = unsuitable("Preemption is not helpful for scheduling");

export function summary(nodes: number, reasons: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const reason of reasons) count(counts, reason, 1);
  const parts = Array.from(counts, ([reason, times]) => `${times} ${reason}`);
  return `0/${nodes} nodes are available: ${parts.sort().join(", ")}.`;
}

/**
 * The message of `FailedScheduling`, from each node's rejection.
 * @param noPreemption Why the pod preempts nothing, unless it does.
 */
export function describeFailure(
  rejections: readonly Rejection[],
  noPreemption: string | undefined,
  rules: Rules,
): string {
  if (rejections.length === 0) return NO_NODES;
  const reasons = rejections.flatMap((rejection) => rejection.reasons);
  const filtering = summary(rejections.length, reasons);
  if (!noPreemption || !rules.schedulerExplainsPreemption) return filtering;
  const claims = rules.schedulerMentionsClaims ? "no new claims to deallocate, " : "";
  return `${filtering} ${claims}preemption: ${noPreemption}`;
}

/** The same for a pod that fails before any node is looked at. */
export function describeBlock(reason: string, nodes: number, noPreemption: string | undefined, rules: Rules): string {
  if (nodes === 0) return NO_NODES;
  const filtering = `0/${nodes} nodes are available: ${reason}.`;
  // A real scheduler's message ends so (config-claim-missing).
  if (rules.schedulerMentionsClaims) return `${filtering} not found`;
  if (!rules.schedulerExplainsPreemption) return filtering;
  const unhelpful = Array.from({ length: nodes }, () => NOT_HELPFUL.reasons).flat();
  return `${filtering} preemption: ${noPreemption ?? summary(nodes, unhelpful)}`;
}

import type { Pod } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import type { Rejection } from "./filters";
import { count } from "./node-info";

function summary(nodes: number, reasons: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const reason of reasons) count(counts, reason, 1);
  const parts = Array.from(counts, ([reason, times]) => `${times} ${reason}`);
  return `0/${nodes} nodes are available: ${parts.sort().join(", ")}.`;
}

const NO_NODES = "no nodes available to schedule pods";

function describePreemption(pod: Pod, crowded: readonly boolean[]): string {
  if (pod.spec.preemptionPolicy === "Never") return "preemption: not eligible due to preemptionPolicy=Never.";
  const results = crowded.map((isCrowded) =>
    isCrowded ? "No preemption victims found for incoming pod" : "Preemption is not helpful for scheduling",
  );
  return `preemption: ${summary(crowded.length, results)}`;
}

/** The message of `FailedScheduling`, from each node's rejection. */
export function describeFailure(pod: Pod, rejections: readonly Rejection[], rules: Rules): string {
  if (rejections.length === 0) return NO_NODES;
  const reasons = rejections.flatMap((rejection) => rejection.reasons);
  const filtering = summary(rejections.length, reasons);
  if (!rules.schedulerExplainsPreemption) return filtering;
  const crowded = rejections.map(({ isCrowded }) => isCrowded);
  const claims = rules.schedulerMentionsClaims ? "no new claims to deallocate, " : "";
  return `${filtering} ${claims}${describePreemption(pod, crowded)}`;
}

/** The same for a pod that fails before any node is looked at. */
export function describeBlock(pod: Pod, reason: string, nodes: number, rules: Rules): string {
  if (nodes === 0) return NO_NODES;
  const filtering = `0/${nodes} nodes are available: ${reason}.`;
  // A real scheduler's message ends so (config-claim-missing).
  if (rules.schedulerMentionsClaims) return `${filtering} not found`;
  if (!rules.schedulerExplainsPreemption) return filtering;
  return `${filtering} ${describePreemption(pod, Array<boolean>(nodes).fill(false))}`;
}

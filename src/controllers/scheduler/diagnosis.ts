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

/** The message of `FailedScheduling`, from each node's rejection. */
export function describeFailure(pod: Pod, rejections: readonly Rejection[], rules: Rules): string {
  if (rejections.length === 0) return "no nodes available to schedule pods";
  const filtering = summary(
    rejections.length,
    rejections.flatMap(({ reasons }) => reasons),
  );
  if (!rules.schedulerExplainsPreemption) return filtering;
  const preemptionResults = rejections.map(({ isCrowded }) =>
    isCrowded ? "No preemption victims found for incoming pod" : "Preemption is not helpful for scheduling",
  );
  const preemption =
    pod.spec.preemptionPolicy === "Never"
      ? "not eligible due to preemptionPolicy=Never."
      : summary(rejections.length, preemptionResults);
  return `${filtering} ${rules.schedulerMentionsClaims ? "no new claims to deallocate, " : ""}preemption: ${preemption}`;
}

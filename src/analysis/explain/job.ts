import { findCondition } from "../../objects/conditions";
import type { Job, KubeObject } from "../../objects/types";
import { counted } from "../../render/words";

function conditionOf(object: KubeObject, type: string): { reason?: string; message?: string } | undefined {
  const condition = object.kind === "Job" ? findCondition((object as Job).status, type) : undefined;
  return condition?.status === "True" ? condition : undefined;
}

export function failureOf(object: KubeObject): { readonly message?: string } | undefined {
  return conditionOf(object, "Failed");
}

/** How an Indexed Job's indexes have fared, where they decide its end. */
export function explainIndexes(object: KubeObject): string[] {
  if (object.kind !== "Job") return [];
  const { spec, status } = object as Job;
  const completed = status.completedIndexes ? `completed the indexes ${status.completedIndexes}` : "completed none";
  if (conditionOf(object, "SuccessCriteriaMet")?.reason === "SuccessPolicy")
    return [`It has ${completed}, which is enough for its successPolicy.`];
  if (!status.failedIndexes) return [];

  const given = `${/\D/.test(status.failedIndexes) ? "indexes" : "index"} ${status.failedIndexes}`;
  const canFailAtOnce = spec.podFailurePolicy?.rules.some(({ action }) => action === "FailIndex");
  const failures = counted((spec.backoffLimitPerIndex ?? 0) + 1, "failure");
  const lines = [
    `It has given up the ${given}, and ${completed}.`,
    `Its backoffLimitPerIndex gives up an index after ${failures}${canFailAtOnce ? ", and a FailIndex rule at once" : ""}.`,
  ];
  if (conditionOf(object, "FailureTarget")?.reason === "MaxFailedIndexesExceeded")
    lines.push(`Its maxFailedIndexes is ${spec.maxFailedIndexes}, so it did not wait for the other indexes.`);
  return lines;
}

import type { TraceRecord } from "../../trace/records";
import { when, type Evidence } from "./evidence";

const STEPS: Readonly<Record<string, string>> = {
  rolloutRestart: "rollout restart",
  powerOff: "power-off",
  restartKubelet: "kubelet restart",
  evict: "eviction",
};

/** The user's step from which a record follows. */
export function stepBehind(evidence: Evidence, record: TraceRecord): TraceRecord<"request.made"> | undefined {
  for (const cause of evidence.causesOf(record)) if (cause.type === "request.made") return cause;
  return undefined;
}

/** As in `, following the drain of node/node-1 at 20s`. */
export function following(evidence: Evidence, record: TraceRecord): string {
  const step = stepBehind(evidence, record);
  return step ? `, following the ${STEPS[step.verb] ?? step.verb} of ${step.target} ${when(step)}` : "";
}

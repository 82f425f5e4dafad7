import type { TraceRecord } from "../../trace/records";
import { when, type Evidence } from "./evidence";

const STEPS: Readonly<Record<string, string>> = {
  rolloutRestart: "rollout restart",
  powerOff: "power-off",
  restartKubelet: "kubelet restart",
  evict: "eviction",
};

/** The user's step from which a record follows, as in `, following the drain of node/node-1 at 20s`. */
export function following(evidence: Evidence, record: TraceRecord): string {
  for (const cause of evidence.causesOf(record))
    if (cause.type === "request.made")
      return `, following the ${STEPS[cause.verb] ?? cause.verb} of ${cause.target} ${when(cause)}`;
  return "";
}

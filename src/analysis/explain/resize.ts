import { formatDuration } from "../../clock/duration";
import { RESIZE_IN_PROGRESS, RESIZE_PENDING } from "../../kubelet/resize/conditions";
import { findCondition } from "../../objects/conditions";
import { isTerminal } from "../../objects/pod";
import type { Pod } from "../../objects/types";
import { sentence, type Evidence } from "./evidence";

const TYPES = [RESIZE_PENDING, RESIZE_IN_PROGRESS];

/** By the condition's reason. */
const STATES = new Map([
  ["Deferred", { state: "deferred", outlook: "The kubelet tries again when another pod gives up room on the node." }],
  [
    "Infeasible",
    { state: "infeasible", outlook: "The kubelet does not try again, and the pod keeps its current resources." },
  ],
  ["Error", { state: "failing", outlook: "The kubelet tries again at each sync." }],
]);

export function isResizing(pod: Pod): boolean {
  return !isTerminal(pod) && TYPES.some((type) => findCondition(pod.status, type));
}

/** A resize that the kubelet has seen and not finished. */
export function explainResize(evidence: Evidence, pod: Pod): string[] {
  if (!isResizing(pod)) return [];
  const versions = evidence.versionsOf(pod);
  return TYPES.flatMap((type) => {
    const condition = findCondition(pod.status, type);
    if (!condition) return [];
    const before = versions.findLastIndex(({ object }) => {
      const earlier = findCondition(object.status, type);
      return !earlier || earlier.reason !== condition.reason;
    });
    const first = before >= 0 && versions[before + 1];
    const { state = "in progress", outlook = [] } = STATES.get(condition.reason ?? "") ?? {};
    const since = first && ` since ${formatDuration(first.at)}`;
    return [
      sentence(`its resize has been ${state}`, since, condition.message && `: ${condition.message}`),
      outlook,
    ].flat();
  });
}

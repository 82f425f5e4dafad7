import { SECOND } from "../../clock/duration";
import { findCondition } from "../../objects/conditions";
import { isReady } from "../../objects/pod";
import { parseTime } from "../../objects/time";
import type { Pod } from "../../objects/types";

/** The wall-clock time at which the pod turned Ready; `Infinity` if it is not. */
export function readySince(pod: Pod): number {
  const ready = findCondition(pod.status, "Ready");
  if (ready?.status !== "True") return Infinity;
  return ready.lastTransitionTime ? parseTime(ready.lastTransitionTime) : 0;
}

/** The wall-clock time from which the pod is available, if it stays Ready; `Infinity` if it is not Ready. */
export function availableFrom(pod: Pod, minReadySeconds = 0): number {
  return readySince(pod) + minReadySeconds * SECOND;
}

/** How long after this change a StatefulSet or DaemonSet looks again. Only a pod that has just turned Ready needs that. */
export function recheckDelay(
  previous: Pod | undefined,
  current: Pod | undefined,
  minReadySeconds = 0,
): number | undefined {
  const turnedReady = previous && current && !isReady(previous) && isReady(current);
  return turnedReady && minReadySeconds ? (minReadySeconds + 1) * SECOND : undefined;
}

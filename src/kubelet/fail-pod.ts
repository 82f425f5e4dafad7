import type { Coroutine } from "../clock/coroutine";
import { SECOND } from "../clock/duration";
import { disruptionTarget, generationSeen, withCondition } from "../objects/conditions";
import type { PodStatus } from "../objects/types";
import type { PodWorker } from "./pod-worker";

const SHORTEST_KILL_WAIT = 10 * SECOND;

export interface Failure {
  readonly reason: "Evicted" | "Preempting";
  readonly message: string;
  /** Why, as a clause, for the trace. */
  readonly because: string;
  /** By default the pod's own. */
  readonly gracePeriodSeconds?: number;
  /** The message of a `DisruptionTarget` condition, if the pod gets one. */
  readonly disruption?: string;
}

/** How long the kubelet waits for a pod that it has itself decided to stop. */
export function killWait(gracePeriodSeconds: number): number {
  return Math.max(SHORTEST_KILL_WAIT, 1.5 * gracePeriodSeconds * SECOND);
}

/**
 * Stops a pod without deleting it, and so without asking any budget. From 1.27 the exit codes have the last word:
 * a pod whose containers all exit 0 ends Succeeded, with no reason.
 */
export function* failPod(worker: PodWorker, failure: Failure): Coroutine {
  const { client, clock, rules } = worker.kubelet;
  const { pod } = worker.sandbox;
  const { reason, message, because, gracePeriodSeconds, disruption } = failure;
  const amendStatus = (status: PodStatus): PodStatus => {
    const failed = { ...status, phase: "Failed", reason, message } as const;
    if (!disruption || !rules.disruptionConditions) return failed;
    const condition = disruptionTarget("TerminationByKubelet", disruption, generationSeen(pod, rules));
    return withCondition(failed, condition, clock.wallTime);
  };
  client.recordEvent(pod, "Warning", reason, message);
  worker.terminate({ reason, because, gracePeriodSeconds, amendStatus });

  yield { signal: worker.terminated, atMost: killWait(gracePeriodSeconds ?? pod.spec.terminationGracePeriodSeconds) };
  const late = "Container runtime did not kill the pod within specified grace period.";
  if (!worker.terminated.fired) client.recordEvent(pod, "Warning", "ExceededGracePeriod", late);
}

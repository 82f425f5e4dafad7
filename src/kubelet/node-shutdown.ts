import { allOf, type Coroutine } from "../clock/coroutine";
import { SECOND } from "../clock/duration";
import { disruptionTarget, generationSeen, withCondition } from "../objects/conditions";
import { priorityOf } from "../objects/pod";
import type { Pod, PodStatus } from "../objects/types";
import type { Rules } from "../versions/rules";
import type { Rejection } from "./rejection";
import type { KubeletContext } from "./context";
import { killWait } from "./fail-pod";
import type { PodWorker } from "./pod-worker";

const TERMINATED = { reason: "Terminated", message: "Pod was terminated in response to imminent node shutdown." };

export function shutdownRejection(rules: Rules): Rejection {
  return rules.shutdownReasonIsTerminated
    ? { reason: "NodeShutdown", message: "Pod was rejected as the node is shutting down." }
    : { reason: "Shutdown", message: "Node is in progress of shutting down, not admitting any new pods" };
}

function markShutDown({ clock, rules }: KubeletContext, pod: Pod, status: PodStatus): PodStatus {
  if (!rules.shutdownReasonIsTerminated) {
    const { startTime, qosClass } = status;
    return { phase: "Failed", reason: "Shutdown", message: "Node is shutting, evicting pods", startTime, qosClass };
  }
  // From 1.27 the exit codes have the last word: a pod whose containers all exit 0 ends Succeeded, with no reason.
  const phase = rules.shutdownFailsPods && status.phase !== "Succeeded" ? "Failed" : status.phase;
  const marked = { ...status, phase, ...TERMINATED } as const;
  if (!rules.disruptionConditions) return marked;
  const condition = disruptionTarget("TerminationByKubelet", TERMINATED.message, generationSeen(pod, rules));
  return withCondition(marked, condition, clock.wallTime);
}

function* stopPod(kubelet: KubeletContext, worker: PodWorker, period: number): Coroutine {
  const { client, rules } = kubelet;
  const { pod } = worker.sandbox;
  const gracePeriodSeconds = Math.min(Math.floor(period / SECOND), pod.spec.terminationGracePeriodSeconds);
  const termination = { reason: "NodeShutdown", gracePeriodSeconds } as const;
  if (rules.shutdownLeavesPodsToRestart) worker.terminate({ ...termination, isTemporary: true });
  else worker.terminate({ ...termination, amendStatus: (status) => markShutDown(kubelet, pod, status) });

  const deletes = rules.shutdownDeletesPods && client.getPod(pod);
  if (deletes) client.deletePod(pod, Math.max(1, gracePeriodSeconds));
  yield {
    signal: deletes ? worker.finished : worker.terminated,
    atMost: killWait(gracePeriodSeconds),
  };
}

/**
 * Stops the pods group by group, lowest priority first. Nothing is deleted and no budget is asked,
 * so to a Service these pods are never terminating.
 */
export function* shutDownPods(kubelet: KubeletContext, workers: readonly PodWorker[]): Coroutine {
  const { clock, config, rules, scope } = kubelet;
  const groups = config.shutdownGroups;
  const groupOf = ({ sandbox }: PodWorker): number =>
    Math.max(
      0,
      groups.findLastIndex(({ priority }) => priority <= priorityOf(sandbox.pod)),
    );
  const { cause } = clock;

  for (const [index, { period }] of groups.entries()) {
    const members = workers.filter((worker) => groupOf(worker) === index);
    const stopped = allOf(
      clock.because(cause, () => members.map((worker) => scope.spawn(stopPod(kubelet, worker, period)))),
    );
    // Time that a group leaves unused is not passed on.
    if (rules.shutdownWaitsWholeShare && workers.some((worker) => groupOf(worker) > index)) yield period;
    else yield { signal: stopped, atMost: period };
  }
}

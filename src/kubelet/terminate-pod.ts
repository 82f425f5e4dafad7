import type { Coroutine } from "../clock/coroutine";
import { SECOND } from "../clock/duration";
import { isTerminating } from "../objects/pod";
import type { Pod, PodStatus } from "../objects/types";
import type { StopReason } from "../trace/records";
import type { Rules } from "../versions/rules";
import { killPod } from "./kill";
import { finalStatus } from "./status/final";
import { observeStatus, type SyncContext } from "./sync-context";

/** Why a pod is being stopped, and on what terms. */
export interface Termination {
  readonly reason: StopReason;
  /** Why, as a clause, where the reason does not say enough. */
  readonly because?: string;
  /** Overrides the pod's own. */
  readonly gracePeriodSeconds?: number;
  /** Changes the status that is published as the kill begins. */
  readonly amendStatus?: (status: PodStatus) => PodStatus;
  /** The pod is to run again, and so gets no terminal phase. */
  readonly isTemporary?: boolean;
}

/** A grace period can only shrink, and is at least 1 s (pod_workers.go). */
export function effectiveGracePeriod(
  pod: Pod,
  offers: readonly (number | undefined)[],
  rules: Rules,
): number | undefined {
  const stated = [pod.metadata.deletionGracePeriodSeconds, ...offers].filter((offer) => offer !== undefined);
  if (!rules.podWorkerOwnsTermination)
    return offers.some((offer) => offer !== undefined) ? Math.min(...stated) : undefined;
  const shortest = Math.min(...stated);
  const usesSpec = shortest === Infinity || (shortest === 0 && rules.forcedDeleteUsesSpecGrace);
  return Math.max(1, usesSpec ? pod.spec.terminationGracePeriodSeconds : shortest);
}

/**
 * The kubelet removes an evicted pod's container as soon as a relist finds it dead (pod_container_deletor.go), but reads
 * exit codes only once the whole pod has stopped. So one that stops before the others ends as ContainerStatusUnknown.
 */
function removeEarlyExits({ kubelet, sandbox }: SyncContext): void {
  const { containers } = sandbox.status;
  const lastExit = Math.max(...containers.map(({ exit }) => exit?.at ?? 0));
  for (const { run, exit } of containers) {
    const wasFoundDead = exit && exit.at < lastExit && kubelet.pleg.hasRelistedAfter(exit.at);
    if (wasFoundDead) sandbox.removeContainer(run.spec.container.name);
  }
}

/** Stops the pod's containers. No status is generated meanwhile, so only probes can change it. Returns whether all stopped. */
export function* syncTerminatingPod(context: SyncContext, pod: Pod, termination: Termination): Coroutine<boolean> {
  const { kubelet, prober, sandbox, status } = context;
  const { rules, trace } = kubelet;
  const { reason, because, gracePeriodSeconds, amendStatus = (same) => same, isTemporary } = termination;
  const shown = gracePeriodSeconds ?? pod.metadata.deletionGracePeriodSeconds ?? pod.spec.terminationGracePeriodSeconds;
  trace.record({
    type: "pod.stopping",
    ...sandbox.about,
    reason,
    gracePeriodSeconds: shown,
    ...(because && { because }),
  });
  status.set(amendStatus(observeStatus(context, pod, context.runtimeStatus)));
  prober.beginTermination();

  if (!(yield* killPod(context, pod, context.runtimeStatus, gracePeriodSeconds))) return false;

  prober.stop();
  if (!rules.stoppedPodsGetTerminalPhase) return true;
  if (reason === "Evicted" || reason === "Preempting") removeEarlyExits(context);
  status.set(observeStatus(context, pod, sandbox.status, !isTemporary));
  return true;
}

/** Releases what the pod held, and publishes its last status. A deleted pod's object then goes. */
export function* syncTerminatedPod(context: SyncContext, pod: Pod, { isTemporary }: Termination): Coroutine {
  const { clock, latencies, rules, statusPasses } = context.kubelet;
  const isForGood = rules.stoppedPodsGetTerminalPhase && !isTemporary;
  // Older kubelets erase a pod's container statuses when it fails in a shutdown, and never fill them in again.
  if (!rules.podWorkerOwnsTermination && !isTerminating(pod) && !context.status.current?.containerStatuses) return;

  const status = observeStatus(context, pod, context.runtimeStatus, isForGood);
  context.status.set(status);
  yield latencies.podCleanup;
  if (isTemporary) return;
  context.status.set(finalStatus(pod, status, isForGood));

  if (!rules.podWorkerOwnsTermination) {
    // These kubelets delete the object at a status pass, once housekeeping has released what the pod held.
    // The 3 s are fitted to the recordings before 1.22, such as quota-pod-count-v1.21.0.
    yield statusPasses.atOrAfter(clock.now + context.random.below(3 * SECOND)) - clock.now;
  }
  context.status.finish();
}

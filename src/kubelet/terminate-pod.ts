import type { Coroutine } from "../clock/coroutine";
import { SECOND } from "../clock/duration";
import { isTerminating } from "../objects/pod";
import type { Pod, PodStatus } from "../objects/types";
import type { StopReason } from "../trace/records";
import type { Rules } from "../versions/rules";
import { killPod } from "./kill";
import type { ManagedPod } from "./managed-pod";
import { finalStatus } from "./status/final";
import { generateStatus } from "./status/generate";

/** Why a pod is being stopped, and on what terms. */
export interface Termination {
  readonly reason: StopReason;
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

/** Stops the pod's containers. No status is generated meanwhile, so only probes can change it. Returns whether all stopped. */
export function* syncTerminatingPod(managed: ManagedPod, pod: Pod, termination: Termination): Coroutine<boolean> {
  const { cluster, rules } = managed.kubelet;
  const { reason, gracePeriodSeconds, amendStatus = (status) => status, isTemporary } = termination;
  const shown = gracePeriodSeconds ?? pod.metadata.deletionGracePeriodSeconds ?? pod.spec.terminationGracePeriodSeconds;
  cluster.trace.record({ type: "pod.stopping", ...managed.sandbox.about, reason, gracePeriodSeconds: shown });
  managed.status.set(amendStatus(generateStatus(managed, pod)));
  managed.prober.beginTermination();

  if (!(yield* killPod(managed, pod, managed.runtimeStatus, gracePeriodSeconds))) return false;

  managed.prober.stop();
  if (rules.stoppedPodsGetTerminalPhase)
    managed.status.set(generateStatus(managed, pod, managed.sandbox.status, !isTemporary));
  return true;
}

/** Releases what the pod held, and publishes its last status. A deleted pod's object then goes. */
export function* syncTerminatedPod(managed: ManagedPod, pod: Pod, { isTemporary }: Termination): Coroutine {
  const { clock, latencies, rules, statusPasses } = managed.kubelet;
  const isForGood = rules.stoppedPodsGetTerminalPhase && !isTemporary;
  // Older kubelets erase a pod's container statuses when it fails in a shutdown, and never fill them in again.
  if (!rules.podWorkerOwnsTermination && !isTerminating(pod) && !managed.status.current?.containerStatuses) return;

  const status = generateStatus(managed, pod, managed.runtimeStatus, isForGood);
  managed.status.set(status);
  yield latencies.podCleanup;
  if (isTemporary) return;
  managed.status.set(finalStatus(pod, status, isForGood));

  if (!rules.podWorkerOwnsTermination) {
    // These kubelets delete the object at a status pass, once housekeeping has released what the pod held.
    yield statusPasses.atOrAfter(clock.now + managed.random.below(3 * SECOND)) - clock.now;
  }
  managed.status.finish();
}

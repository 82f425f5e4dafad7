import type { Coroutine, Signal } from "../clock/coroutine";
import { isTerminalPhase, roleOf } from "../objects/pod";
import type { Pod } from "../objects/types";
import { killContainer, killPod } from "./kill";
import type { ManagedPod } from "./managed-pod";
import { noteAbsentObjects } from "./absent-objects";
import { computePodActions } from "./pod-actions";
import { startContainer } from "./start-container";
import { generateStatus } from "./status/generate";
import { noteUnmodelled } from "./unmodelled";

export type SyncResult =
  /** `idle`: it had nothing to do. `terminal`: the pod has ended. */
  | { readonly outcome: "idle" | "acted" | "terminal" }
  /** `retryAt`: when the first back-off is over, if back-offs were all that went wrong. */
  | { readonly outcome: "failed"; readonly retryAt?: number };

/**
 * One pass over a pod that should be running. Status comes first, so what a sync does shows only in the next one's.
 * @param stopRequested Interrupts the wait for volumes, and nothing else.
 */
export function* syncPod(managed: ManagedPod, pod: Pod, stopRequested: Signal): Coroutine<SyncResult> {
  const { clock, latencies } = managed.kubelet;
  const { runtimeStatus: runtime, prober, sandbox } = managed;

  const status = generateStatus(managed, pod);
  managed.status.set(status);
  if (isTerminalPhase(status.phase)) return { outcome: "terminal" };

  if (!managed.volumesMounted) {
    noteAbsentObjects(managed);
    noteUnmodelled(managed);
    if (!managed.kubelet.rules.probesStartAfterVolumes) prober.start();
    yield { signal: stopRequested, atMost: latencies.volumeMount };
    if (stopRequested.fired) return { outcome: "acted" };
    managed.volumesMounted = true;
  }
  prober.start();

  const actions = computePodActions({
    spec: pod.spec,
    runtime,
    probeResult: (run, probe) => prober.resultFor(run, probe),
  });
  const cause = actions.kill[0] ? prober.causeOfFailure(actions.kill[0].run) : undefined;
  clock.cause = cause ?? clock.cause;
  if (actions.killPod) {
    if (actions.createSandbox && runtime.attempt > 0)
      managed.recordEvent("Normal", "SandboxChanged", "Pod sandbox changed, it will be killed and re-created.");
    if (!(yield* killPod(managed, pod, runtime))) return { outcome: "failed" };
  } else {
    for (const kill of actions.kill) if (!(yield* killContainer(managed, pod, kill))) return { outcome: "failed" };
  }

  if (actions.createSandbox) {
    yield latencies.sandboxStart;
    sandbox.start();
  }

  const retries: (number | undefined)[] = [];
  for (const container of actions.start) {
    const failure = yield* startContainer(managed, pod, runtime, container);
    if (failure || managed.starts)
      managed.historyOf(container.name).failure = failure && { reason: failure.reason, message: failure.message };
    if (failure) retries.push(failure.retryAt);
    if (failure && roleOf(pod.spec, container.name) === "init") break;
  }
  if (retries.length > 0)
    return { outcome: "failed", retryAt: retries.every((at) => at !== undefined) ? Math.min(...retries) : undefined };
  return { outcome: actions.killPod || actions.kill.length + actions.start.length > 0 ? "acted" : "idle" };
}

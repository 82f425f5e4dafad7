import type { Coroutine, Signal } from "../clock/coroutine";
import { isTerminalPhase, roleOf } from "../objects/pod";
import type { Pod } from "../objects/types";
import { noteAbsentObjects } from "./absent-objects";
import { rpcError } from "./calls";
import { killContainer, killPod } from "./kill";
import { computePodActions } from "./pod-actions";
import { isResizing, resizeInPlace } from "./resize/actuate";
import { isRestartingAll, removeAllContainers } from "./restart-all";
import { startContainer } from "./start-container";
import { observeStatus, type SyncContext } from "./sync-context";
import { noteUnchecked } from "./unchecked";
import { noteUnmodelled } from "./unmodelled";

export type SyncResult =
  /** `idle`: it had nothing to do. `terminal`: the pod has ended. */
  | { readonly outcome: "idle" | "acted" | "terminal" }
  /** `retryAt`: when the first back-off is over, if back-offs were all that went wrong. */
  | { readonly outcome: "failed"; readonly retryAt?: number };

/** Apart from `syncPod`, which would otherwise hold on to a second copy of the status through all its waits. */
function publishStatus(context: SyncContext, pod: Pod): { hasEnded: boolean; restartsAll: boolean } {
  const status = observeStatus(context, pod, context.runtimeStatus);
  context.status.set(status);
  return { hasEnded: isTerminalPhase(status.phase), restartsAll: isRestartingAll(status) };
}

/**
 * One pass over a pod that should be running. Status comes first, so what a sync does shows only in the next one's.
 * @param stopRequested Interrupts the wait for volumes, and nothing else.
 */
export function* syncPod(context: SyncContext, pod: Pod, stopRequested: Signal): Coroutine<SyncResult> {
  const { kubelet, runtimeStatus: runtime, prober, sandbox, starts, volumes } = context;
  const { client, clock, latencies, rules } = kubelet;

  if (context.resize && !isResizing(sandbox)) context.resize.complete();
  const { hasEnded, restartsAll } = publishStatus(context, pod);
  if (hasEnded) return { outcome: "terminal" };

  volumes.refresh();
  if (!volumes.areMounted) {
    noteAbsentObjects(context);
    noteUnmodelled(context);
    noteUnchecked(context);
    if (!rules.probesStartAfterVolumes) prober.start();
    yield* volumes.waitUntilMounted();
    if (stopRequested.fired) return { outcome: "acted" };
    if (!volumes.areMounted) return { outcome: "failed" };
  }
  prober.start();

  const actions = computePodActions({ spec: pod.spec, runtime, probes: prober, restartsAll });
  if (actions.removeAll) {
    if (!(yield* removeAllContainers(context, pod, runtime))) return { outcome: "failed" };
    if (rules.restartAllResyncsAtOnce) context.requestSync();
    return { outcome: "acted" };
  }
  // A pod that is denied a new sandbox stays as it is, even if a container's own policy keeps its phase at Running.
  if (!runtime.ready && !actions.createSandbox) return { outcome: "idle" };

  const cause = actions.kill[0] ? prober.causeOfFailure(actions.kill[0].run) : undefined;
  if (cause) clock.continueBecause(cause);
  if (actions.killPod) {
    if (actions.createSandbox && runtime.attempt > 0)
      client.recordEvent(pod, "Normal", "SandboxChanged", "Pod sandbox changed, it will be killed and re-created.");
    if (!(yield* killPod(context, pod, runtime))) return { outcome: "failed" };
  } else {
    for (const kill of actions.kill) if (!(yield* killContainer(context, pod, kill))) return { outcome: "failed" };
  }

  if (actions.createSandbox) {
    yield latencies.sandboxStart;
    const error = sandbox.start();
    if (error) {
      const message = `Failed to create pod sandbox: ${rpcError({ code: "Unknown", message: error })}`;
      client.recordEvent(pod, "Warning", "FailedCreatePodSandBox", message);
      return { outcome: "failed" };
    }
    if (rules.sandboxIsReportedBeforePull) context.status.setSandboxReady();
  }

  const retries: (number | undefined)[] = [];
  const restartsForResize = actions.kill.some(({ reason }) => reason === "Resize");
  const resizeError = context.resize && resizeInPlace(context, pod.spec, restartsForResize);
  if (resizeError) {
    context.resize?.fail(resizeError);
    retries.push(undefined);
  }
  for (const container of actions.start) {
    const failure = yield* startContainer(context, pod, runtime, container);
    if (failure || starts.of(container.name).failure)
      starts.update(container.name, { failure: failure && { reason: failure.reason, message: failure.message } });
    if (failure) retries.push(failure.retryAt);
    if (failure && roleOf(pod.spec, container.name) === "init") break;
  }
  if (retries.length > 0)
    return { outcome: "failed", retryAt: retries.every((at) => at !== undefined) ? Math.min(...retries) : undefined };
  return { outcome: actions.killPod || actions.kill.length + actions.start.length > 0 ? "acted" : "idle" };
}

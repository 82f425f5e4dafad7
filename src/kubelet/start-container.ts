import type { Coroutine } from "../clock/coroutine";
import { formatGoDuration } from "../clock/duration";
import { findRecord, type RuntimeStatus } from "../host/sandbox";
import type { Container, Pod } from "../objects/types";
import { crashLoopPolicy, doubled, remembered } from "./back-off";
import { runHook } from "./hooks";
import { killContainer } from "./kill";
import type { ManagedPod, StartHistory } from "./managed-pod";
import { ensureImage } from "./pull-image";

export type StartFailure = NonNullable<StartHistory["failure"]> & {
  /** When a back-off is over. */
  readonly retryAt?: number;
};

/** Back-off check, pull, start, postStart. Returns why the container is not running, if it is not. */
export function* startContainer(
  managed: ManagedPod,
  pod: Pod,
  runtime: RuntimeStatus,
  container: Container,
): Coroutine<StartFailure | undefined> {
  const { latencies, rules } = managed.kubelet;
  const { name, lifecycle } = container;
  const failure = checkCrashBackOff(managed, runtime, container) ?? (yield* ensureImage(managed, container));
  if (failure) return failure;

  const created = rules.createdEventHasColon ? `Created container: ${name}` : `Created container ${name}`;
  managed.recordEvent("Normal", "Created", rules.containerEventsOmitName ? "Container created" : created, name);
  yield latencies.containerStart;
  const run = managed.sandbox.startContainer(container);
  managed.recordEvent(
    "Normal",
    "Started",
    rules.containerEventsOmitName ? "Container started" : `Started container ${name}`,
    name,
  );

  // The hook blocks the worker: later containers do not start, and this one is not reported as running.
  const error = lifecycle?.postStart && (yield* runHook(managed, run, "postStart", lifecycle.postStart));
  if (!error) return undefined;
  yield* killContainer(managed, pod, { run, reason: "PostStartHook", message: "FailedPostStartHook" });
  return { reason: "PostStartHookError", message: error };
}

/**
 * The wait counts from the newest exit that the sync's own snapshot shows. After a probe kill that is the exit of the
 * run before, so a container that lives longer than its back-off is restarted at once (kuberuntime_manager.go).
 */
function checkCrashBackOff(
  managed: ManagedPod,
  runtime: RuntimeStatus,
  { name, image }: Container,
): StartFailure | undefined {
  const { clock, cluster, config, rules } = managed.kubelet;
  const record = findRecord(runtime, name);
  const exit = record?.exit ?? record?.previous?.exit;
  if (!record || !exit) return undefined;

  const history = managed.historyOf(name);
  const backOff = history.crashBackOff?.image === image ? remembered(history.crashBackOff, clock.now) : undefined;
  if (!backOff || clock.now >= exit.at + backOff.delay) {
    history.crashBackOff = { ...doubled(backOff, crashLoopPolicy(rules, config), clock.now), image };
    return undefined;
  }

  const retryAt = exit.at + backOff.delay;
  if (history.failure?.reason !== "CrashLoopBackOff")
    cluster.trace.record({ type: "container.backOff", ...record.run.spec.about, delay: backOff.delay, until: retryAt });
  const which = rules.backOffEventNamesContainer ? ` ${name} in pod ${managed.ref}` : "";
  managed.recordEvent("Warning", "BackOff", `Back-off restarting failed container${which}`, name);
  const message = `back-off ${formatGoDuration(backOff.delay)} restarting failed container=${name} pod=${managed.ref}`;
  return { reason: "CrashLoopBackOff", message, retryAt };
}

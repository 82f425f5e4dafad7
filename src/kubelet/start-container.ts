import type { Coroutine } from "../clock/coroutine";
import { formatGoDuration } from "../clock/duration";
import { findRecord, type RuntimeStatus } from "../host/sandbox";
import { isEqual } from "../objects/plain";
import type { Container, Pod } from "../objects/types";
import { crashLoopPolicy, doubled, remembered } from "./back-off";
import { formatPod } from "./client";
import { configFault } from "./container-config";
import { runHook } from "./hooks";
import { killContainer } from "./kill";
import { ensureImage } from "./pull-image";
import type { Waiting } from "./start-history";
import type { SyncContext } from "./sync-context";

export type StartFailure = Waiting & {
  /** When a back-off is over. */
  readonly retryAt?: number;
};

/** Back-off check, pull, configuration, start, postStart. Returns why the container is not running, if it is not. */
export function* startContainer(
  context: SyncContext,
  pod: Pod,
  runtime: RuntimeStatus,
  container: Container,
): Coroutine<StartFailure | undefined> {
  const { kubelet, sandbox } = context;
  const { client, latencies, rules } = kubelet;
  const { name, lifecycle: { postStart } = {} } = container;
  const failure = checkCrashBackOff(context, runtime, container) ?? (yield* ensureImage(context, container));
  if (failure) return failure;

  const fault = configFault(context, container);
  if (fault) {
    client.recordEvent(pod, "Warning", "Failed", `Error: ${fault}`, name);
    return { reason: "CreateContainerConfigError", message: fault };
  }

  const created = rules.createdEventHasColon ? `Created container: ${name}` : `Created container ${name}`;
  client.recordEvent(pod, "Normal", "Created", rules.containerEventsOmitName ? "Container created" : created, name);
  yield latencies.containerStart;
  const run = sandbox.startContainer(container);
  const { startError } = run.spec;
  if (startError) {
    client.recordEvent(pod, "Warning", "Failed", `Error: ${startError}`, name);
    return { reason: "RunContainerError", message: startError };
  }
  const started = rules.containerEventsOmitName ? "Container started" : `Started container ${name}`;
  client.recordEvent(pod, "Normal", "Started", started, name);

  // The hook blocks the worker: later containers do not start, and this one is not reported as running.
  const error = postStart && (yield* runHook({ kubelet, sandbox, run, hook: "postStart" }, postStart));
  if (!error) return undefined;
  yield* killContainer(context, pod, { run, reason: "PostStartHook", message: "FailedPostStartHook" });
  return { reason: "PostStartHookError", message: error };
}

/**
 * The wait counts from the newest exit that the sync's own snapshot shows. After a probe kill that is the exit of the
 * run before, so a container that lives longer than its back-off is restarted at once (kuberuntime_manager.go).
 */
function checkCrashBackOff(
  { kubelet, sandbox: { pod }, starts }: SyncContext,
  runtime: RuntimeStatus,
  container: Container,
): StartFailure | undefined {
  const { name, image, resources } = container;
  const { client, clock, config, rules, trace } = kubelet;
  const record = findRecord(runtime, name);
  const exit = record?.exit ?? record?.previous?.exit;
  if (!record || !exit) return undefined;

  const history = starts.of(name);
  const crashed = history.crashBackOff?.container;
  const isAlike = crashed?.image === image && isEqual(crashed.resources, resources);
  const backOff = isAlike ? remembered(history.crashBackOff, clock.now) : undefined;
  if (!backOff || clock.now >= exit.at + backOff.delay) {
    starts.update(name, {
      crashBackOff: { ...doubled(backOff, crashLoopPolicy(rules, config), clock.now), container },
    });
    return undefined;
  }

  const retryAt = exit.at + backOff.delay;
  if (history.failure?.reason !== "CrashLoopBackOff")
    trace.record({ type: "container.backOff", ...record.run.spec.about, delay: backOff.delay, until: retryAt });
  const which = rules.backOffEventNamesContainer ? ` ${name} in pod ${formatPod(pod)}` : "";
  client.recordEvent(pod, "Warning", "BackOff", `Back-off restarting failed container${which}`, name);
  const message = `back-off ${formatGoDuration(backOff.delay)} restarting failed container=${name} pod=${formatPod(pod)}`;
  return { reason: "CrashLoopBackOff", message, retryAt };
}

import type { Clock } from "../clock/clock";
import { allOf, Signal, type Coroutine } from "../clock/coroutine";
import { floorToSecond, SECOND } from "../clock/duration";
import type { ContainerRun } from "../host/container-run";
import type { RuntimeStatus } from "../host/sandbox";
import { allContainers, isSidecar } from "../objects/pod";
import type { Pod } from "../objects/types";
import type { KubeletContext, PodContext } from "./context";
import { runHook } from "./hooks";
import type { Kill } from "./pod-actions";

/** However little of the grace period is left, a process gets this long after its stop signal. */
const MINIMUM_GRACE = 2 * SECOND;

interface KillOptions {
  /** The pod worker's grace period in seconds, in place of the one that the pod states. */
  readonly graceOverride?: number;
  /** Fires when a sidecar's turn has come. */
  readonly turn?: Signal;
}

function statedGrace({ metadata, spec }: Pod, { run, reason }: Kill): number {
  const { livenessProbe, startupProbe } = run.spec.container;
  const probe = reason === "LivenessProbe" ? livenessProbe : reason === "StartupProbe" ? startupProbe : undefined;
  return (
    metadata.deletionGracePeriodSeconds ?? probe?.terminationGracePeriodSeconds ?? spec.terminationGracePeriodSeconds
  );
}

/** Returns what the wait takes from the grace period, which is counted in whole seconds. */
function* waitFor(clock: Clock, signal: Signal, atMost: number): Coroutine<number> {
  const began = clock.now;
  yield { signal, atMost };
  return floorToSecond(clock.now - began);
}

/** Stops one container: its preStop hook, the stop signal, SIGKILL. Returns false if it outlasts even that. */
export function* killContainer(
  { kubelet, sandbox }: PodContext,
  pod: Pod,
  kill: Kill,
  { graceOverride, turn }: KillOptions = {},
): Coroutine<boolean> {
  const { client, clock, rules, scope, trace } = kubelet;
  const { run, reason, message } = kill;
  const { about, container } = run.spec;
  const gracePeriodSeconds = (rules.preStopCountsAgainstGrace ? graceOverride : undefined) ?? statedGrace(pod, kill);
  trace.record({ type: "container.killing", ...about, reason, gracePeriodSeconds });
  client.recordEvent(pod, "Normal", "Killing", message, container.name);

  let left = gracePeriodSeconds * SECOND;
  const preStop = container.lifecycle?.preStop;
  if (preStop && left > 0) {
    const hook = scope.spawn(
      runHook({ kubelet, sandbox, run, hook: "preStop", graceEndsAt: clock.now + left }, preStop),
    );
    left -= yield* waitFor(clock, hook, left);
    if (!hook.fired)
      trace.record({ type: "hook.abandoned", ...about, hook: "preStop", took: gracePeriodSeconds * SECOND });
  }
  if (turn && left > 0) left -= yield* waitFor(clock, turn, left);

  const startsOver = !rules.preStopCountsAgainstGrace && graceOverride !== undefined;
  return yield* stopContainer(kubelet, run, startsOver ? graceOverride * SECOND : Math.max(left, MINIMUM_GRACE));
}

function* stopContainer(kubelet: KubeletContext, run: ContainerRun, timeout: number): Coroutine<boolean> {
  const { clock, config, host, scope } = kubelet;
  if (run.exit) return true;
  const { signal, killAfter, outlivesCaller } = host.runtime.stopContainer(timeout, {
    stopSignal: run.spec.container.lifecycle?.stopSignal,
    imageStopSignal: run.spec.program.declared.stopSignal,
  });
  run.signal(signal, clock.now + killAfter);
  const sigkill = (outlivesCaller ? clock : scope).after(killAfter, () => run.kill());
  yield { signal: run.exited, atMost: timeout + config.runtimeRequestTimeout };
  sigkill.cancel();
  return run.exit !== undefined;
}

/** Stops all that `runtime` shows running, in parallel, and then the sandbox. Returns false if anything still runs. */
export function* killPod(context: PodContext, pod: Pod, runtime: RuntimeStatus, grace?: number): Coroutine<boolean> {
  const { kubelet, sandbox } = context;
  const { client, latencies, rules, scope } = kubelet;
  const running = runtime.containers.filter(({ exit }) => !exit).map(({ run }) => run);
  const stops = new Map<string, Signal>();
  const stop = (name: string, turn?: Signal): void => {
    const run = running.find(({ spec }) => spec.container.name === name);
    const kill = run && ({ run, reason: "PodStopping", message: `Stopping container ${name}` } as const);
    if (kill) stops.set(name, scope.spawn(killContainer(context, pod, kill, { graceOverride: grace, turn })));
  };

  const sidecars = rules.sidecarsStopLast ? (pod.spec.initContainers ?? []).filter(isSidecar) : [];
  for (const container of allContainers(pod.spec)) if (!sidecars.includes(container)) stop(container.name);
  // A sidecar's hook starts at once. Only its signal waits, for the regular containers and for the next sidecar.
  const regular = pod.spec.containers.flatMap(({ name }) => stops.get(name) ?? []);
  let next: Signal | undefined;
  for (const { name } of sidecars.toReversed()) {
    stop(name, allOf(next ? [...regular, next] : regular));
    next = stops.get(name) ?? (rules.sidecarWaitsForAbsentSidecar ? new Signal() : undefined);
  }
  yield allOf([...stops.values()]);

  const stuck = sandbox.running[0];
  if (stuck && running.includes(stuck)) {
    const error = `failed to "KillContainer" for "${stuck.spec.container.name}" with KillContainerError: "context deadline exceeded"`;
    client.recordEvent(pod, "Warning", "FailedKillPod", `error killing pod: ${error}`);
    return false;
  }
  if (sandbox.status.ready) {
    yield latencies.sandboxStop;
    sandbox.stop();
  }
  return true;
}

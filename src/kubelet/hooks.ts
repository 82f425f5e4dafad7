import type { Coroutine } from "../clock/coroutine";
import { SECOND } from "../clock/duration";
import type { ContainerRun } from "../host/container-run";
import { listenerOn, noteUndeclaredPort, refusalsFor } from "../host/ports";
import { resolvePort } from "../objects/pod";
import type { ExecAction, HttpGetAction, LifecycleHandler } from "../objects/types";
import { execOf, guessHook } from "../process/exec";
import type { HookKind } from "../trace/records";
import { awaitCall, execCall, rpcError } from "./calls";
import { formatPod } from "./client";
import type { KubeletContext, PodContext } from "./context";

const NAMES = { postStart: "PostStartHook", preStop: "PreStopHook" } as const;

interface HookCall extends PodContext {
  readonly run: ContainerRun;
  readonly hook: HookKind;
  /** For a preStop hook. */
  readonly graceEndsAt?: number;
}

/** Runs a hook, which has no timeout of its own. Returns why it failed, if it did. */
export function* runHook(call: HookCall, handler: LifecycleHandler): Coroutine<string | undefined> {
  const { kubelet, sandbox, run, hook } = call;
  const { client, clock, rules, trace } = kubelet;
  const { about } = run.spec;
  const began = clock.now;
  const error = yield* runHandler(call, handler);
  trace.record({ type: "hook.finished", ...about, hook, took: clock.now - began, ...(error && { error }) });
  if (!error) return undefined;
  const message = rules.terseHookEvents ? `${NAMES[hook]} failed` : error;
  client.recordEvent(sandbox.pod, "Warning", `Failed${NAMES[hook]}`, message, about.container);
  return error;
}

function* runHandler(call: HookCall, { exec, httpGet, sleep }: LifecycleHandler): Coroutine<string | undefined> {
  const { kubelet, sandbox, run, hook } = call;
  const failed = (what: string, error: string): string =>
    `${what} for Container "${run.spec.about.container}" in Pod "${formatPod(sandbox.pod)}" failed - error: ${error}`;

  if (exec) {
    const error = yield* runExec(call, exec);
    return error && failed(`Exec lifecycle hook ([${exec.command.join(" ")}])`, error);
  }
  if (httpGet) {
    const error = yield* runHttpGet(call, httpGet);
    return error && failed(`HTTP lifecycle hook (${httpGet.path})`, error);
  }
  // A tcpSocket hook passes validation, but the kubelet has no handler for it (lifecycle/handlers.go).
  if (!sleep) return "Cannot run handler: invalid handler";

  kubelet.trace.record({ type: "hook.sleeping", ...run.spec.about, hook, seconds: sleep.seconds });
  yield sleep.seconds * SECOND;
  return undefined;
}

function reach(kubelet: KubeletContext, run: ContainerRun, hook: HookKind): void {
  kubelet.trace.record({ type: "hook.started", ...run.spec.about, hook });
  if (hook === "preStop") run.beginPreStop();
}

function* runExec(hookCall: HookCall, action: ExecAction): Coroutine<string | undefined> {
  const { kubelet, sandbox, run, hook, graceEndsAt = Infinity } = hookCall;
  const { clock, host, latencies } = kubelet;
  yield latencies.execHook;
  const around = run.course.surroundings(run.age, refusalsFor(sandbox, run));
  const exec = execOf(run.spec.program, hook, Infinity, around);
  const call = execCall(host.runtime, run, action.command, Infinity, exec.process);
  const undisturbed = call(Infinity);
  if (!("error" in undisturbed) || undisturbed.after > 0) {
    reach(kubelet, run, hook);
    run.beginExec(exec, graceEndsAt);
  }
  const response = yield* awaitCall(clock, run, call);
  if ("error" in response) return `${rpcError(response.error)}, message: ""`;
  const { exitCode, output = "" } = response;
  if (exitCode === 0) return undefined;
  return `command '${action.command.join(" ")}' exited with ${exitCode}: ${output}, message: ${JSON.stringify(output)}`;
}

/** Any answer is a success, whatever its status code. */
function* runHttpGet({ kubelet, sandbox, run, hook }: HookCall, action: HttpGetAction): Coroutine<string | undefined> {
  const { container, program } = run.spec;
  const port = resolvePort(container, action.port);
  if (port === undefined) return `couldn't find port: ${action.port} in ${container.name}`;
  const address = `${action.host ?? sandbox.status.ip}:${port}`;
  const request = `Get "${action.scheme.toLowerCase()}://${address}${action.path}"`;
  if (!action.host) noteUndeclaredPort(sandbox, run, port, hook);
  const listener = action.host ? run : listenerOn(sandbox, run, port);
  if (!listener?.isListening) return `${request}: dial tcp ${address}: connect: connection refused`;

  const declared = program.declared.hooks?.[hook];
  if (declared?.takes === undefined && declared?.code === undefined) guessHook(program, hook, 0);
  reach(kubelet, run, hook);
  const answersAt = listener.hung ? Infinity : kubelet.clock.now + (declared?.takes ?? 0);
  yield { signal: listener.exited, atMost: answersAt - kubelet.clock.now };
  return kubelet.clock.now < answersAt ? `${request}: EOF` : undefined;
}

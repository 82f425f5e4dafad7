import type { Coroutine } from "../clock/coroutine";
import { SECOND } from "../clock/duration";
import type { ContainerRun } from "../host/container-run";
import { resolvePort } from "../objects/pod";
import type { ExecAction, HttpGetAction, LifecycleHandler } from "../objects/types";
import type { HookKind } from "../trace/records";
import { awaitCall, execCall, rpcError } from "./calls";
import { formatPod } from "./client";
import type { KubeletContext, PodContext } from "./context";

const NAMES = { postStart: "PostStartHook", preStop: "PreStopHook" } as const;

interface HookCall extends PodContext {
  readonly run: ContainerRun;
  readonly hook: HookKind;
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
    return error && failed(`Exec lifecycle hook ([${exec.command.join(" ")}])`, `${error}, message: ""`);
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

function* runExec({ kubelet, run, hook }: HookCall, action: ExecAction): Coroutine<string | undefined> {
  const { clock, host, latencies } = kubelet;
  yield latencies.execHook;
  const call = execCall(host.runtime, run, action.command, Infinity, run.spec.program.exec(hook, action, Infinity));
  const undisturbed = call(Infinity);
  if (!("error" in undisturbed) || undisturbed.after > 0) reach(kubelet, run, hook);
  const response = yield* awaitCall(clock, run, call);
  if ("error" in response) return rpcError(response.error);
  return response.exitCode === 0
    ? undefined
    : `command '${action.command.join(" ")}' exited with ${response.exitCode}: `;
}

/** Any answer is a success, whatever its status code. */
function* runHttpGet({ kubelet, sandbox, run, hook }: HookCall, action: HttpGetAction): Coroutine<string | undefined> {
  const { container, program } = run.spec;
  const port = resolvePort(container, action.port);
  if (port === undefined) return `couldn't find port: ${action.port} in ${container.name}`;
  const address = `${action.host ?? sandbox.status.ip}:${port}`;
  const request = `Get "${action.scheme.toLowerCase()}://${address}${action.path}"`;
  if (!run.isListening) return `${request}: dial tcp ${address}: connect: connection refused`;

  const declared = program.declared.hooks?.[hook];
  if (declared?.takes === undefined && declared?.code === undefined) program.guessHook(hook, 0);
  reach(kubelet, run, hook);
  const answersAt = run.hung ? Infinity : kubelet.clock.now + (declared?.takes ?? 0);
  yield { signal: run.exited, atMost: answersAt - kubelet.clock.now };
  return kubelet.clock.now < answersAt ? `${request}: EOF` : undefined;
}

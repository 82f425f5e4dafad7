import type { Clock } from "../clock/clock";
import type { Coroutine } from "../clock/coroutine";
import type { ContainerRun } from "../host/container-run";
import { digest } from "../objects/digest";
import type { ExecProcess } from "../process/exec";
import type { ExecResponse } from "../runtime/adapter";
import type { RuntimeClient } from "../runtime/client";

/** How a call into a container ends, given how long the container has left. Its verdict is fixed when it starts. */
export type Call<Response> = (diesAfter: number) => Response & { readonly after: number };

/** Waits for a call to end. The container may die first, and that ends it differently. */
export function* awaitCall<Response>(clock: Clock, run: ContainerRun, call: Call<Response>): Coroutine<Response> {
  const began = clock.now;
  const undisturbed = call(Infinity);
  yield { signal: run.exited, atMost: undisturbed.after };
  const elapsed = clock.now - began;
  if (elapsed >= undisturbed.after) return undisturbed;
  const disturbed = call(elapsed);
  yield disturbed.after - elapsed;
  return disturbed;
}

/** A container's death kills every process in it. */
export function execCall(
  runtime: RuntimeClient,
  run: ContainerRun,
  command: readonly string[],
  timeout: number,
  exec: ExecProcess,
): Call<ExecResponse> {
  const container = run.state;
  const id = exec.missing ? digest(`${run.spec.id}/${run.age}`) : undefined;
  return (diesAfter) => {
    const children = exec.children.map(({ from, until }) => ({ from, until: Math.min(until, diesAfter) }));
    const cutShort = diesAfter < exec.takes && { takes: diesAfter, exitCode: 137 };
    return runtime.execSync({ command, timeout, container, id, process: { ...exec, ...cutShort, children } });
  };
}

export function rpcError({ code, message }: { code: string; message: string }): string {
  return `rpc error: code = ${code} desc = ${message}`;
}

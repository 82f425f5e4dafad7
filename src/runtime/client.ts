import type { Clock } from "../clock/clock";
import { callUserCode, refusePromise } from "../trace/user-code";
import type { ExecRequest, ExecResponse, RuntimeAdapter, StopRequest, StopResponse } from "./adapter";

function wholeDelay(value: unknown, field: string): number {
  if (typeof value === "number" && value >= 0) return Math.round(value);
  throw new TypeError(`it must return \`${field}\`, a number of milliseconds from 0 to Infinity`);
}

function checkedExec(response: ExecResponse | undefined): ExecResponse {
  const after = wholeDelay(response?.after, "after");
  if (
    response &&
    "error" in response &&
    typeof response.error?.code === "string" &&
    typeof response.error.message === "string"
  )
    return { after, error: response.error };
  if (response && "exitCode" in response && Number.isInteger(response.exitCode))
    return { after, exitCode: response.exitCode, output: String(response.output ?? "") };
  throw new TypeError("it must return a whole `exitCode`, or an `error` with `code` and `message`");
}

function checkedStop(response: StopResponse | undefined): StopResponse {
  const killAfter = wholeDelay(response?.killAfter, "killAfter");
  if (typeof response?.signal !== "string") throw new TypeError('it must return `signal`, such as "SIGTERM"');
  return { signal: response.signal, killAfter, outlivesCaller: response.outlivesCaller };
}

/** Calls an adapter, which may be the user's own, and checks its answers. */
export class RuntimeClient {
  constructor(
    readonly adapter: RuntimeAdapter,
    private readonly kubernetesVersion: string,
    private readonly clock: Clock,
  ) {}

  execSync(request: Omit<ExecRequest, "kubernetesVersion">): ExecResponse {
    const { adapter, kubernetesVersion } = this;
    return callUserCode(`execSync of the runtime "${adapter.name}"`, this.clock, () =>
      checkedExec(refusePromise(adapter.execSync({ kubernetesVersion, ...request }))),
    );
  }

  stopContainer(timeout: number, signals: Pick<StopRequest, "stopSignal" | "imageStopSignal">): StopResponse {
    const { adapter, kubernetesVersion } = this;
    if (!adapter.stopContainer)
      return { signal: signals.imageStopSignal ?? "SIGTERM", killAfter: timeout, outlivesCaller: false };
    return callUserCode(`stopContainer of the runtime "${adapter.name}"`, this.clock, () =>
      checkedStop(refusePromise(adapter.stopContainer?.({ kubernetesVersion, timeout, ...signals }))),
    );
  }

  /** Why a container or a sandbox did not start, given what runc said. */
  startError(ofRunc: string): string {
    const { adapter } = this;
    const cause = `runc create failed: ${ofRunc}`;
    return callUserCode(`describeStartError of the runtime "${adapter.name}"`, this.clock, () =>
      String(refusePromise(adapter.describeStartError?.(cause)) ?? cause),
    );
  }
}

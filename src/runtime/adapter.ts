import type { ExecProcess } from "../process/exec";

/** The kubelet asks the runtime to run a probe's or a hook's command. Times are milliseconds from the call. */
export interface ExecRequest {
  readonly kubernetesVersion: string;
  readonly command: readonly string[];
  /** `Infinity` for a hook, which has none. */
  readonly timeout: number;
  /** `stopping`: it has had the stop signal. `killing`: it has had SIGKILL, and is still there. */
  readonly container: "running" | "stopping" | "killing" | "exited";
  /** What the command would do if it were left alone. */
  readonly process: ExecProcess;
  /** An ID for the runtime's error message, if the program is missing. It differs each time, so Events do not merge. */
  readonly id?: string;
}

/** When the call returns, and with what. The kubelet has a deadline of its own, so `after` may be `Infinity`. */
export type ExecResponse =
  | { readonly after: number; readonly exitCode: number; readonly output?: string }
  /** A gRPC error. The kubelet takes `DeadlineExceeded` for a timeout, and discards any other. */
  | { readonly after: number; readonly error: { readonly code: string; readonly message: string } };

export interface StopRequest {
  readonly kubernetesVersion: string;
  /** The grace period that is left, in milliseconds. */
  readonly timeout: number;
  /** The container's `lifecycle.stopSignal`. */
  readonly stopSignal?: string;
  /** The image's `STOPSIGNAL`. */
  readonly imageStopSignal?: string;
}

export interface StopResponse {
  readonly signal: string;
  /** When SIGKILL follows. */
  readonly killAfter: number;
  /** Whether it follows even if the kubelet dies meanwhile. */
  readonly outlivesCaller: boolean;
}

/** How a container runtime differs from others: pure functions, with plain data in and out. */
export interface RuntimeAdapter {
  /** As in container IDs: `containerd`, `cri-o`. */
  readonly name: string;
  readonly version?: string;
  execSync(request: ExecRequest): ExecResponse;
  /** By default: the image's signal or SIGTERM, and SIGKILL after the timeout if the kubelet is still waiting. */
  stopContainer?(request: StopRequest): StopResponse;
  /** The message of a `StartError`, given runc's. By default, runc's own. */
  describeStartError?(cause: string): string;
}

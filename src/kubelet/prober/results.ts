import type { ContainerRun } from "../../host/container-run";
import type { ProbeKind } from "../../trace/records";

export type ProbeResult = "success" | "failure" | "unknown";

/** What a pod's probes have found. */
export interface ProbeResults {
  hasWorker(container: string, kind: ProbeKind): boolean;
  /** Whether the run is from well before a kubelet restart that leaves its status as it was. */
  keepsStatusOf(run: ContainerRun): boolean;
  /** `undefined` until the worker has come to that run or, if it keeps its status, has probed it. */
  resultFor(run: ContainerRun, kind: ProbeKind): ProbeResult | undefined;
}

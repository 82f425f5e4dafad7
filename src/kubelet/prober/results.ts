import type { ContainerRun } from "../../host/container-run";
import type { ProbeKind } from "../../trace/records";

export type ProbeResult = "success" | "failure" | "unknown";

/** What a pod's probes have found. */
export interface ProbeResults {
  hasWorker(container: string, kind: ProbeKind): boolean;
  /** `undefined` until the worker has come to that run. */
  resultFor(run: ContainerRun, kind: ProbeKind): ProbeResult | undefined;
}

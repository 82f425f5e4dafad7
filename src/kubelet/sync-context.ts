import type { Random } from "../clock/random";
import type { RuntimeStatus } from "../host/sandbox";
import type { Pod, PodStatus } from "../objects/types";
import type { PodContext } from "./context";
import type { Prober } from "./prober/prober";
import type { ResizeConditions } from "./resize/conditions";
import type { StartHistory } from "./start-history";
import { DEADLINE_EXCEEDED, generateStatus } from "./status/generate";
import type { StatusManager } from "./status/manager";
import type { PodVolumes } from "./volumes";

/** What a pod's worker lends to each sync. None of it but the sandbox survives the kubelet. */
export interface SyncContext extends PodContext {
  /** As of the last relist. */
  readonly runtimeStatus: RuntimeStatus;
  readonly status: StatusManager;
  readonly prober: Prober;
  readonly starts: StartHistory;
  readonly volumes: PodVolumes;
  readonly resize: ResizeConditions | undefined;
  readonly random: Random;
  /** When `activeDeadlineSeconds` is over. */
  readonly activeDeadline: number;
  requestSync(): void;
}

/**
 * Generates the pod's status, and does what a kubelet does in passing: it probes unready containers, and reports a deadline.
 * @param isTerminal The pod has been killed for good, so its exit codes alone decide its phase.
 */
export function observeStatus(context: SyncContext, pod: Pod, runtime: RuntimeStatus, isTerminal = false): PodStatus {
  const { kubelet, prober, starts } = context;
  const { client, clock, host, rules } = kubelet;
  const isPastDeadline = clock.now >= context.activeDeadline && pod.status.phase !== "Succeeded";
  const { status, unready } = generateStatus({
    pod,
    runtime,
    rules,
    starts,
    probes: prober,
    cached: context.status.current,
    resizeConditions: context.resize?.all,
    hostIP: host.ip,
    hostIPs: host.ips,
    timestamps: kubelet.timestamps,
    conditions: kubelet.conditions,
    isTerminal,
    isPastDeadline,
  });
  prober.reportedRuntime = runtime;
  for (const container of unready) prober.triggerReadiness(container);
  if (isPastDeadline) client.recordEvent(pod, "Normal", DEADLINE_EXCEEDED.reason, DEADLINE_EXCEEDED.message);
  return status;
}

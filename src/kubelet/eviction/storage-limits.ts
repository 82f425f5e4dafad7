// A pod's own `ephemeral-storage` limits. No kernel enforces them: the kubelet evicts the pod once it has noticed.
import type { Sandbox } from "../../host/sandbox";
import { isSidecar } from "../../objects/pod";
import { bytesOf, formatQuantity } from "../../objects/quantity";
import { podLimits } from "../../objects/usage";
import { firstAbove, type UsageLine } from "../../process/usage";
import type { Rules } from "../../versions/rules";

export interface StorageLimit {
  /** When the use first passes it. */
  readonly exceededAt: number;
  readonly message: string;
  readonly because: string;
}

/**
 * The pod's total comes first. It is the sum of the limits that are stated, so a container with none counts against
 * the others'. A sidecar's own limit is checked only from 1.37 (eviction_manager.go).
 * @param measuredAt The use is followed from then on.
 */
export function storageLimitsOf(sandbox: Sandbox, measuredAt: number, rules: Rules): StorageLimit[] {
  const { allocated: spec, running } = sandbox;
  const total = podLimits(spec).get("ephemeral-storage");
  if (!total) return [];
  // A figure from before a process began has nothing of that process in it.
  const passing = (runs: typeof running, limit: string): number => {
    const starts = runs.map(({ startedAt }) => Math.max(startedAt, measuredAt));
    const linesAt = (time: number): UsageLine[] =>
      runs.filter(({ startedAt }) => startedAt <= time).map((run) => run.uses("disk"));
    return Math.min(...starts.map((from) => firstAbove(linesAt(from), bytesOf(limit), from)));
  };

  const text = formatQuantity(total);
  const ofPod = {
    exceededAt: passing(running, text),
    message: `Pod ephemeral local storage usage exceeds the total limit of containers ${text}. `,
    because: `its containers wrote more than their ephemeral-storage limit of ${text}`,
  };
  const sidecars = rules.sidecarStorageLimitIsEnforced ? (spec.initContainers ?? []).filter(isSidecar) : [];
  const ofContainers = [...sidecars, ...spec.containers].flatMap(({ name, resources }) => {
    const limit = resources.limits?.["ephemeral-storage"];
    const runs = running.filter((run) => run.spec.container.name === name);
    if (!limit || bytesOf(limit) === 0) return [];
    return {
      exceededAt: passing(runs, limit),
      message: `Container ${name} exceeded its local ephemeral storage limit "${limit}". `,
      because: `container ${name} wrote more than its ephemeral-storage limit of ${limit}`,
    };
  });
  return [ofPod, ...ofContainers];
}

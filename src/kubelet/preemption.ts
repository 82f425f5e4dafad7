// A critical pod that does not fit makes its kubelet stop others. It happens to pods that pass the scheduler by.
import type { Coroutine } from "../clock/coroutine";
import { isCritical, priorityOf } from "../objects/pod";
import { NANOS_PER_UNIT } from "../objects/quantity";
import type { Pod, QosClass } from "../objects/types";
import { podRequests } from "../objects/usage";
import { failPod } from "./fail-pod";
import type { PodWorker } from "./pod-worker";

/** How much of each resource is missing, in billionths. */
export type Shortfall = ReadonlyMap<string, bigint>;

/** The class that is spared for longest comes first. */
const BY_PROTECTION: readonly QosClass[] = ["Guaranteed", "Burstable", "BestEffort"];

function requestOf({ sandbox }: PodWorker, resource: string): bigint {
  return resource === "pods" ? NANOS_PER_UNIT : (podRequests(sandbox.allocated).get(resource)?.nanos ?? 0n);
}

/** What would still be missing if these pods went. */
function without(shortfall: Shortfall, gone: readonly PodWorker[]): Shortfall {
  const left = [...shortfall].map(([resource, missing]): [string, bigint] => [
    resource,
    gone.reduce((rest, worker) => rest - requestOf(worker, resource), missing),
  ]);
  return new Map(left.filter(([, missing]) => missing > 0n));
}

/** The pod that leaves the least missing and, among those that leave the same, the smallest. */
function closest(candidates: readonly PodWorker[], shortfall: Shortfall): PodWorker | undefined {
  const distance = (worker: PodWorker): number => {
    const shares = [...without(shortfall, [worker])].map(([name, left]) => Number(left) / Number(shortfall.get(name)));
    return Math.hypot(...shares);
  };
  const bySize = (a: PodWorker, b: PodWorker, resource: string): number =>
    Number(requestOf(a, resource) - requestOf(b, resource));
  return candidates.toSorted((a, b) => distance(a) - distance(b) || bySize(a, b, "memory") || bySize(a, b, "cpu"))[0];
}

/**
 * A class gives up pods only for what all the less protected ones could not free. Priority decides who may be taken,
 * and not the order (preemption/preemption.go). If no choice is enough, it returns what would still be missing.
 */
export function chooseVictims(pod: Pod, running: readonly PodWorker[], shortfall: Shortfall): PodWorker[] | Shortfall {
  const mayBeTaken = ({ sandbox: { pod: other } }: PodWorker): boolean =>
    !isCritical(other) || priorityOf(other) < priorityOf(pod);
  let undecided = running.filter(mayBeTaken);
  const unmet = without(shortfall, undecided);
  if (unmet.size > 0) return unmet;

  const victims: PodWorker[] = [];
  for (const qosClass of BY_PROTECTION) {
    const members = undecided.filter(({ sandbox }) => sandbox.pod.status.qosClass === qosClass);
    undecided = undecided.filter((worker) => !members.includes(worker));
    const taken: PodWorker[] = [];
    for (;;) {
      const missing = without(shortfall, [...victims, ...taken, ...undecided]);
      const spared = members.filter((worker) => !taken.includes(worker));
      const next = missing.size > 0 && closest(spared, missing);
      if (!next) break;
      taken.push(next);
    }
    victims.unshift(...taken);
  }
  return victims;
}

/** One after another, each with its whole grace period. */
export function* preemptFor({ metadata }: Pod, victims: readonly PodWorker[]): Coroutine {
  for (const victim of victims)
    yield* failPod(victim, {
      reason: "Preempting",
      message: "Preempted in order to admit critical pod",
      because: `the critical pod ${metadata.name} needed its room`,
      disruption: "Pod was preempted by Kubelet to accommodate a critical pod.",
    });
}

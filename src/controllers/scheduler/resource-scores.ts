import { NANOS_PER_UNIT } from "../../objects/quantity";
import type { PodSpec } from "../../objects/types";
import { podRequests } from "../../objects/usage";
import type { Rules } from "../../versions/rules";
import { withoutRequest, type NodeInfo } from "./node-info";

type Resource = "cpu" | "memory";

/** What a container with no request is taken to use, so that such pods do not all go to one node: 100m and 200Mi. */
const SUPPOSED_NANOS = { cpu: 0.1 * Number(NANOS_PER_UNIT), memory: 200 * 2 ** 20 * Number(NANOS_PER_UNIT) };

/** The shares of a node's resource that are requested. All are 0 if the node has no bound on it. */
interface Shares {
  readonly before: number;
  readonly after: number;
  /** After, with what is supposed of containers that have no request. */
  readonly supposed: number;
}

function sharesOf(spec: PodSpec, resource: Resource): (info: NodeInfo) => Shares {
  const own = Number(podRequests(spec).get(resource)?.nanos ?? 0n);
  const ownWithout = withoutRequest(spec, resource);
  return (info) => {
    const capacity = Number(info.allocatable.get(resource)?.nanos ?? 0n) || Infinity;
    const requested = Number(info.requested.get(resource) ?? 0n);
    const unstated = (info.withoutRequest[resource] + ownWithout) * SUPPOSED_NANOS[resource];
    return {
      before: Math.min(1, requested / capacity),
      after: Math.min(1, (requested + own) / capacity),
      supposed: Math.min(1, (requested + own + unstated) / capacity),
    };
  };
}

/** Rounded down, but not for the error of a float. */
function percent(share: number): number {
  return Math.floor(100 * share + 1e-9);
}

function balance(cpu: number, memory: number): number {
  return percent(1 - Math.abs(cpu - memory) / 2);
}

/** The sum of two scores from 0 to 100: for the room that is left, and for like shares of cpu and memory. */
export function resourceScore(spec: PodSpec, rules: Rules): (info: NodeInfo) => number {
  const [cpuOf, memoryOf] = [sharesOf(spec, "cpu"), sharesOf(spec, "memory")];
  const requestsAny = ["cpu", "memory"].some((resource) => podRequests(spec).get(resource)?.nanos);
  return (info) => {
    const [cpu, memory] = [cpuOf(info), memoryOf(info)];
    const leastAllocated = Math.floor((percent(1 - cpu.supposed) + percent(1 - memory.supposed)) / 2);
    if (!requestsAny) return leastAllocated;
    const balanced = balance(cpu.after, memory.after);
    if (!rules.schedulerScoresChangeOfBalance) return leastAllocated + balanced;
    const gain = balanced - balance(cpu.before, memory.before);
    return leastAllocated + 75 + Math.floor(gain / 2);
  };
}

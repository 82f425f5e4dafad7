import { NANOS_PER_UNIT } from "../../objects/quantity";
import type { PodSpec } from "../../objects/types";
import { podRequests } from "../../objects/usage";
import type { Rules } from "../../versions/rules";
import { withoutRequest, type Load, type NodeInfo, type ScoredResource } from "./node-info";

/** What a container with no request is taken to use, so that such pods do not all go to one node: 100m and 200Mi. */
const SUPPOSED_NANOS = { cpu: 0.1 * Number(NANOS_PER_UNIT), memory: 200 * 2 ** 20 * Number(NANOS_PER_UNIT) };

/** The score of a node that the pod leaves as balanced as it was. */
const UNCHANGED_BALANCE = 75;

/** What the pod asks of one resource. */
class Demand {
  readonly requested: number;
  readonly #containersWithoutRequest: number;
  readonly #supposed: number;

  constructor(spec: PodSpec, resource: ScoredResource) {
    this.requested = Number(podRequests(spec).get(resource)?.nanos ?? 0n);
    this.#containersWithoutRequest = withoutRequest(spec, resource);
    this.#supposed = SUPPOSED_NANOS[resource];
  }

  /** What the node would have left, in percent. */
  leftOf(load: Load): number {
    const unstated = (load.containersWithoutRequest + this.#containersWithoutRequest) * this.#supposed;
    return percent(1 - shareOf(load, this.requested + unstated));
  }
}

/** It is 0 if the node has no bound on the resource. */
function shareOf({ requested, capacity }: Load, more: number): number {
  return Math.min(1, (requested + more) / capacity);
}

/** Rounded down, but not for the error of a float. */
function percent(share: number): number {
  return Math.floor(100 * share + 1e-9);
}

function balanceOf({ cpu, memory }: NodeInfo, moreCpu: number, moreMemory: number): number {
  return percent(1 - Math.abs(shareOf(cpu, moreCpu) - shareOf(memory, moreMemory)) / 2);
}

/** The sum of two scores from 0 to 100: for the room that is left, and for like shares of cpu and memory. */
export function resourceScore(spec: PodSpec, rules: Rules): (info: NodeInfo) => number {
  const [cpu, memory] = [new Demand(spec, "cpu"), new Demand(spec, "memory")];
  return (info) => {
    const leastAllocated = Math.floor((cpu.leftOf(info.cpu) + memory.leftOf(info.memory)) / 2);
    if (cpu.requested + memory.requested === 0) return leastAllocated;
    const balance = balanceOf(info, cpu.requested, memory.requested);
    if (!rules.schedulerScoresChangeOfBalance) return leastAllocated + balance;
    const gain = balance - balanceOf(info, 0, 0);
    return leastAllocated + UNCHANGED_BALANCE + Math.floor(gain / 2);
  };
}

import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { CGROUP_ROOT } from "../cgroups";
import type { Amount, Settings } from "../scenario";
import { bytesOf, millisOf } from "../usage";
import { shell, waitFor, writeWorkFile } from "./system";

const MEMINFO = "/proc/meminfo";
const MEMORY_GROUP = `${CGROUP_ROOT}/memory`;
const TOTAL = /(?<=^MemTotal: +)\d+/m;
/** Kubernetes' own. */
const DEFAULT_THRESHOLD = "100Mi";

const allocatableOf = ({ nodes }: Settings): Record<string, Amount> => nodes[0]?.allocatable ?? {};
const thresholdOf = ({ kubelet }: Settings): string => kubelet.evictionHard?.["memory.available"] ?? DEFAULT_THRESHOLD;
const unreservedBytesOf = (settings: Settings): number =>
  bytesOf(allocatableOf(settings).memory ?? 0) + bytesOf(thresholdOf(settings));

/** The kubelet's settings that leave the node as much as the scenario states: the rest of the machine is reserved. */
export function sizeSettings(settings: Settings): object {
  const { cpu, memory, pods } = allocatableOf(settings);
  const machineBytes = Number(TOTAL.exec(readFileSync(MEMINFO, "utf8"))) * 1024;
  const systemReserved = {
    ...(cpu && { cpu: `${availableParallelism() * 1000 - millisOf(cpu)}m` }),
    ...(memory && { memory: String(machineBytes - unreservedBytesOf(settings)) }),
  };
  return {
    systemReserved,
    ...(memory && { evictionHard: { "memory.available": thresholdOf(settings) } }),
    ...(pods && { maxPods: Number(pods) }),
  };
}

// A soft threshold is held to the whole machine's memory, and never to the allocatable part. So for one, the kubelet is
// shown a machine with nothing to reserve, on which only pods use memory.

export async function shrinkMachine(settings: Settings): Promise<void> {
  const smaller = readFileSync(MEMINFO, "utf8").replace(TOTAL, String(Math.ceil(unreservedBytesOf(settings) / 1024)));
  await shell(`mount --bind ${writeWorkFile("meminfo", smaller)} ${MEMINFO}`);
}

export async function countOnlyPods(): Promise<void> {
  await waitFor("the pods' cgroup", () => existsSync(`${MEMORY_GROUP}/kubepods`));
  for (const file of ["memory.usage_in_bytes", "memory.stat"])
    await shell(`mount --bind ${MEMORY_GROUP}/kubepods/${file} ${MEMORY_GROUP}/${file}`);
}

import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const CGROUP_ROOT = "/sys/fs/cgroup";
const NEEDED = ["cpu", "cpuacct", "cpuset", "memory", "devices", "freezer", "blkio", "pids", "name=systemd"];
/** For a whole cluster and its pods, in bytes. */
const MEMORY_LIMIT = 4 * 2 ** 30;

export interface Hierarchy {
  controllers: string[];
  mountPoint: string;
  /** The folder of this process's group. */
  own: string;
}

/** The cgroup v1 hierarchies that a kubelet needs. */
export function hierarchies(): Hierarchy[] {
  const lines = existsSync("/proc/self/cgroup") ? readFileSync("/proc/self/cgroup", "utf8").split("\n") : [];
  return lines.flatMap((line) => {
    const [, list = "", group = ""] = line.split(":");
    const controllers = list.split(",");
    const mountPoint = join(CGROUP_ROOT, list.replace("name=", ""));
    return controllers.some((one) => NEEDED.includes(one))
      ? [{ controllers, mountPoint, own: join(mountPoint, group) }]
      : [];
  });
}

export function missingControllers(): string[] {
  const present = hierarchies().flatMap(({ controllers, own }) => (existsSync(own) ? controllers : []));
  return NEEDED.filter((one) => !present.includes(one));
}

/** Makes a group in each hierarchy, under this process's own, and returns their folders. */
export function createGroups(name: string): string[] {
  return hierarchies().map(({ controllers, own }) => {
    const group = join(own, name);
    mkdirSync(group);
    if (controllers.includes("cpuset"))
      for (const file of ["cpuset.cpus", "cpuset.mems"])
        writeFileSync(join(group, file), readFileSync(join(own, file)));
    if (controllers.includes("memory")) writeFileSync(join(group, "memory.limit_in_bytes"), String(MEMORY_LIMIT));
    return group;
  });
}

function removeTree(group: string): void {
  for (const entry of readdirSync(group, { withFileTypes: true }))
    if (entry.isDirectory()) removeTree(join(group, entry.name));
  rmdirSync(group);
}

/** A group is busy until the kernel has finished with its killed processes. */
export async function removeGroups(name: string): Promise<void> {
  const groups = hierarchies().map(({ own }) => join(own, name));
  for (let triesLeft = 100; ; triesLeft--) {
    try {
      return groups.filter(existsSync).forEach(removeTree);
    } catch (error) {
      if (triesLeft === 0) throw error;
      await sleep(200);
    }
  }
}

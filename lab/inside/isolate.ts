import { mkdirSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CGROUP_ROOT, hierarchies } from "../cgroups";
import type { Premises } from "../enclosure";
import { NODE_IP, run, shell, writeWorkFile } from "./system";

export const BRIDGE = "lab0";

/** The kubelet sets these for the whole machine unless they already read as it wants, so it is shown copies. */
const SYSCTLS = {
  "vm/overcommit_memory": "1",
  "vm/panic_on_oom": "0",
  "kernel/panic": "10",
  "kernel/panic_on_oops": "1",
  "kernel/keys/root_maxkeys": "1000000",
  "kernel/keys/root_maxbytes": "25000000",
};

/** Covers all that the cluster would change on the machine, and gives it a network that leads nowhere. */
export async function isolate({ varLib, outerMountNamespace }: Premises): Promise<void> {
  if (process.ppid !== 1 || readlinkSync("/proc/self/ns/mnt") === outerMountNamespace)
    throw new Error("not inside the lab's namespaces");

  await shell("mount --make-rshared /");
  await run("mount", ["--bind", varLib, "/var/lib"]);
  await shell(`umount -R ${CGROUP_ROOT}`);
  for (const folder of ["/run", "/var/log", CGROUP_ROOT, "/sys/kernel/mm/hugepages"])
    await shell(`mount -t tmpfs lab ${folder}`);
  for (const { controllers, mountPoint } of hierarchies()) {
    const options = controllers.map((one) => (one.startsWith("name=") ? `none,${one}` : one));
    mkdirSync(mountPoint);
    await shell(`mount -t cgroup -o ${options.join(",")} lab ${mountPoint}`);
  }
  for (const [name, value] of Object.entries(SYSCTLS))
    await shell(`mount --bind ${writeWorkFile(name.replaceAll("/", "."), `${value}\n`)} /proc/sys/${name}`);

  await shell("hostname node-1");
  await shell("ip link set lo up");
  // Without an address of its own the bridge borrows a pod's, and replies are lost when that pod goes.
  await shell(`ip link add ${BRIDGE} address 02:00:00:00:00:01 type bridge`);
  await shell(`ip addr add ${NODE_IP}/24 dev ${BRIDGE}`);
  await shell(`ip link set ${BRIDGE} up`);
}

/** The lab's claim on the processor, against 1024 for any other process. */
export function claimCpu(shares: number): void {
  const cpu = hierarchies().find(({ controllers }) => controllers.includes("cpu"));
  if (!cpu) throw new Error("there is no cpu cgroup hierarchy");
  writeFileSync(join(cpu.mountPoint, "cpu.shares"), String(shares));
}

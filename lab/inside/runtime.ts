import type { ChildProcess } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import type { Settings } from "../scenario";
import { CNI_PLUGINS } from "../tools";
import { PAUSE_IMAGE, type Archive } from "./images";
import { BRIDGE } from "./isolate";
import { daemon, NODE_IP, shell, waitFor, WORK, writeWorkFile } from "./system";

export interface Runtime {
  process: ChildProcess;
  socket: string;
}

export function configurePodNetwork(): void {
  const ipam = { type: "host-local", subnet: `${NODE_IP.replace(/\d+$/, "0")}/24`, gateway: NODE_IP };
  mkdirSync(`${WORK}/cni`);
  writeWorkFile("cni/lab.conflist", {
    cniVersion: "0.4.0",
    name: "lab",
    plugins: [{ type: "bridge", bridge: BRIDGE, ipam }],
  });
}

async function startContainerd(images: Archive[], drainTimeout?: string): Promise<Runtime> {
  const config = `version = 2
[plugins."io.containerd.internal.v1.opt"]
path = "${WORK}/opt"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "${PAUSE_IMAGE}"
restrict_oom_score_adj = true
disable_apparmor = true
${drainTimeout ? `drain_exec_sync_io_timeout = "${drainTimeout}"` : ""}
cni = { bin_dir = "${CNI_PLUGINS}", conf_dir = "${WORK}/cni" }
`;
  const process = daemon("containerd", ["--config", writeWorkFile("containerd.toml", config)]);
  for (const { file } of images) await waitFor("containerd", () => shell(`ctr -n k8s.io images import ${file}`));
  return { process, socket: "/run/containerd/containerd.sock" };
}

async function startCrio(images: Archive[]): Promise<Runtime> {
  const policy = writeWorkFile("policy.json", { default: [{ type: "insecureAcceptAnything" }] });
  const config = `[crio]
storage_driver = "overlay"
[crio.runtime]
default_runtime = "runc"
cgroup_manager = "cgroupfs"
conmon_cgroup = "pod"
irqbalance_config_restore_file = "disable"
[crio.runtime.runtimes.runc]
monitor_cgroup = "pod"
[crio.image]
pause_image = "${PAUSE_IMAGE}"
pause_command = ""
signature_policy = "${policy}"
[crio.network]
network_dir = "${WORK}/cni"
plugin_dirs = ["${CNI_PLUGINS}"]
[crio.nri]
enable_nri = false
`;
  const storage = "containers-storage:[overlay@/var/lib/containers/storage+/run/containers/storage]";
  for (const { name, file } of images)
    await shell(`skopeo --policy ${policy} copy docker-archive:${file} ${storage}${name}`);
  const process = daemon("crio", ["--config", writeWorkFile("crio.conf", config)]);
  const socket = "/run/crio/crio.sock";
  await waitFor("CRI-O", () => existsSync(socket));
  return { process, socket };
}

export const startRuntime = (
  { name, drainExecSyncIoTimeout }: Settings["runtime"],
  images: Archive[],
): Promise<Runtime> => (name === "cri-o" ? startCrio(images) : startContainerd(images, drainExecSyncIoTimeout));

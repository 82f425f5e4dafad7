import type { ChildProcess } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import type { Settings } from "../scenario";
import { CNI_PLUGINS } from "../tools";
import { BRIDGE } from "./isolate";
import { daemon, NODE_IP, shell, waitFor, WORK, writeWorkFile } from "./system";

export const PUPPET_IMAGE = "localhost/puppet:1";
const PAUSE_IMAGE = "localhost/pause:1";
const IMAGES = { puppet: PUPPET_IMAGE, pause: PAUSE_IMAGE };

export interface Runtime {
  process: ChildProcess;
  socket: string;
}

/** Writes the pod network's configuration, and both images as `docker save` would. */
export async function prepareRuntime(): Promise<void> {
  const ipam = { type: "host-local", subnet: `${NODE_IP.replace(/\d+$/, "0")}/24`, gateway: NODE_IP };
  mkdirSync(`${WORK}/cni`);
  writeWorkFile("cni/lab.conflist", {
    cniVersion: "0.4.0",
    name: "lab",
    plugins: [{ type: "bridge", bridge: BRIDGE, ipam }],
  });

  await shell(`tar -C ${WORK} -cf ${WORK}/layer.tar puppet`);
  const digest = createHash("sha256")
    .update(readFileSync(`${WORK}/layer.tar`))
    .digest("hex");
  for (const [name, tag] of Object.entries(IMAGES)) {
    writeWorkFile("config.json", {
      architecture: "amd64",
      os: "linux",
      config: { Entrypoint: ["/puppet", "pause"], Labels: { tag } },
      rootfs: { type: "layers", diff_ids: [`sha256:${digest}`] },
    });
    writeWorkFile("manifest.json", [{ Config: "config.json", RepoTags: [tag], Layers: ["layer.tar"] }]);
    await shell(`tar -C ${WORK} -cf ${WORK}/${name}.tar layer.tar config.json manifest.json`);
  }
}

async function startContainerd(drainTimeout?: string): Promise<Runtime> {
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
  for (const name of Object.keys(IMAGES))
    await waitFor("containerd", () => shell(`ctr -n k8s.io images import ${WORK}/${name}.tar`));
  return { process, socket: "/run/containerd/containerd.sock" };
}

async function startCrio(): Promise<Runtime> {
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
  for (const [name, tag] of Object.entries(IMAGES))
    await shell(`skopeo --policy ${policy} copy docker-archive:${WORK}/${name}.tar ${storage}${tag}`);
  const process = daemon("crio", ["--config", writeWorkFile("crio.conf", config)]);
  const socket = "/run/crio/crio.sock";
  await waitFor("CRI-O", () => existsSync(socket));
  return { process, socket };
}

export const startRuntime = ({ name, drainExecSyncIoTimeout }: Settings["runtime"]): Promise<Runtime> =>
  name === "cri-o" ? startCrio() : startContainerd(drainExecSyncIoTimeout);

import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { minorOf, type Settings } from "../scenario";
import { labProgram, PYTHON } from "../tools";
import { CERTIFICATES, kubeconfigFlag } from "./control-plane";
import type { Archive } from "./images";
import { Link, LINK_PORT } from "./link";
import { countOnlyPods, shrinkMachine, sizeSettings } from "./node-size";
import { configurePodNetwork, startRuntime, type Runtime } from "./runtime";
import { daemon, logFile, NODE_IP, waitFor, writeWorkFile } from "./system";

const BUS = "/run/dbus/system_bus_socket";
const SHIMS = /^(containerd-shim|conmon)/;

async function startLogind(): Promise<ChildProcessWithoutNullStreams> {
  mkdirSync("/run/dbus");
  daemon("dbus-daemon", ["--session", "--nofork", `--address=unix:path=${BUS}`]);
  await waitFor("the bus", () => existsSync(BUS));
  const logind = spawn(PYTHON, ["-B", labProgram("logind.py")]);
  logind.stderr.pipe(createWriteStream("", { fd: logFile("logind") }));
  return logind;
}

/** Each container has a PID namespace of its own. */
const isInContainer = (pid: string): boolean =>
  readlinkSync(`/proc/${pid}/ns/pid`) !== readlinkSync("/proc/self/ns/pid");

/** This /proc lists only the lab's own processes. */
function killContainers(): void {
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      const program = readFileSync(`/proc/${pid}/comm`, "utf8");
      if (SHIMS.test(program) || isInContainer(pid)) process.kill(Number(pid), "SIGKILL");
    } catch {
      // It ended first.
    }
  }
}

/** node-1: a real kubelet and container runtime, and the faults that can befall them. */
export class Machine {
  readonly link = new Link();
  private runtime?: Runtime;
  private kubelet?: ChildProcess;

  private constructor(
    private readonly settings: Settings,
    private readonly images: Archive[],
    private readonly logind: ChildProcessWithoutNullStreams,
  ) {}

  /** With no nodes in the settings, the kubelet waits for `join`. */
  static async start(settings: Settings, images: Archive[]): Promise<Machine> {
    const machine = new Machine(settings, images, await startLogind());
    configurePodNetwork();
    machine.runtime = await startRuntime(settings.runtime, images);
    if (settings.kubelet.evictionSoft) await shrinkMachine(settings);
    if (settings.nodes.length > 0) machine.join();
    if (settings.kubelet.evictionSoft) await countOnlyPods();
    return machine;
  }

  /** The kubelet registers its own Node. */
  join(): void {
    this.startKubelet();
  }

  async boot(): Promise<void> {
    this.runtime = await startRuntime(this.settings.runtime, this.images);
    this.startKubelet();
  }

  async restartKubelet(): Promise<void> {
    if (this.kubelet?.kill("SIGKILL")) await once(this.kubelet, "exit");
    this.startKubelet();
  }

  /** Tells the kubelet that the machine is shutting down, and waits until it lets go. */
  async announceShutdown(): Promise<void> {
    const { shutdownGracePeriod, shutdownGracePeriodByPodPriority } = this.settings.kubelet;
    // With no grace period the kubelet takes no lock.
    if (!shutdownGracePeriod && !shutdownGracePeriodByPodPriority) return;
    const released = this.logind.stdout;
    // A kubelet that was killed earlier dropped its lock then.
    released.read();
    this.logind.stdin.write("\n");
    await once(released, "readable");
  }

  powerOff(): void {
    this.kubelet?.kill("SIGKILL");
    this.runtime?.process.kill("SIGKILL");
    killContainers();
  }

  private startKubelet(): void {
    const config = writeWorkFile("kubelet.json", {
      apiVersion: "kubelet.config.k8s.io/v1beta1",
      kind: "KubeletConfiguration",
      address: "127.0.0.1",
      authorization: { mode: "AlwaysAllow" },
      authentication: { webhook: { enabled: false }, x509: { clientCAFile: `${CERTIFICATES}/apiserver.crt` } },
      oomScoreAdj: 0,
      resolvConf: "/dev/null",
      clusterDNS: [NODE_IP],
      makeIPTablesUtilChains: false,
      imageGCHighThresholdPercent: 100,
      evictionHard: { "memory.available": "1Mi" },
      maxPods: 200,
      ...(minorOf(this.settings) >= 35 && { failCgroupV1: false }),
      // The defaults from 1.27. The earlier 5 a second would make each play wait for its neighbours' status.
      kubeAPIQPS: 50,
      kubeAPIBurst: 100,
      eventRecordQPS: 50,
      eventBurst: 100,
      ...this.settings.kubelet,
      ...sizeSettings(this.settings),
    });
    this.kubelet = daemon("kubelet", [
      `--config=${config}`,
      kubeconfigFlag(LINK_PORT),
      "--hostname-override=node-1",
      `--node-ip=${NODE_IP}`,
      ...(minorOf(this.settings) < 24 ? ["--container-runtime=remote"] : []),
      `--container-runtime-endpoint=unix://${this.runtime?.socket}`,
      // Measuring every container is costly, and only an eviction for memory needs it.
      ...(this.settings.nodes[0]?.allocatable?.memory ? [] : ["--housekeeping-interval=10m"]),
      "-v=2",
    ]);
  }
}

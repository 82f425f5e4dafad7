import { spawn, type ChildProcess, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { createWriteStream, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { minorOf, type Settings } from "../scenario";
import { labProgram, PYTHON } from "../tools";
import { CERTIFICATES, kubeconfigFlag } from "./control-plane";
import { Link, LINK_PORT } from "./link";
import { prepareRuntime, startRuntime, type Runtime } from "./runtime";
import { daemon, logFile, NODE_IP, waitFor, writeWorkFile } from "./system";

const BUS = "/run/dbus/system_bus_socket";
const CONTAINER_PROGRAMS = /^(puppet|containerd-shim|conmon)/;

async function startLogind(): Promise<ChildProcessWithoutNullStreams> {
  mkdirSync("/run/dbus");
  daemon("dbus-daemon", ["--session", "--nofork", `--address=unix:path=${BUS}`]);
  await waitFor("the bus", () => existsSync(BUS));
  const logind = spawn(PYTHON, ["-B", labProgram("logind.py")]);
  logind.stderr.pipe(createWriteStream("", { fd: logFile("logind") }));
  return logind;
}

/** This /proc lists only the lab's own processes. */
function killContainers(): void {
  for (const pid of readdirSync("/proc").filter((name) => /^\d+$/.test(name))) {
    try {
      if (CONTAINER_PROGRAMS.test(readFileSync(`/proc/${pid}/comm`, "utf8"))) process.kill(Number(pid), "SIGKILL");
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
    private readonly logind: ChildProcessWithoutNullStreams,
  ) {}

  static async start(settings: Settings): Promise<Machine> {
    const machine = new Machine(settings, await startLogind());
    await prepareRuntime();
    await machine.boot();
    return machine;
  }

  async boot(): Promise<void> {
    this.runtime = await startRuntime(this.settings.runtime);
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
      // The defaults from 1.27. The earlier 5 a second would make each play wait for its neighbours' status.
      kubeAPIQPS: 50,
      kubeAPIBurst: 100,
      eventRecordQPS: 50,
      eventBurst: 100,
      ...this.settings.kubelet,
    });
    this.kubelet = daemon("kubelet", [
      `--config=${config}`,
      kubeconfigFlag(LINK_PORT),
      "--hostname-override=node-1",
      `--node-ip=${NODE_IP}`,
      ...(minorOf(this.settings) < 24 ? ["--container-runtime=remote"] : []),
      `--container-runtime-endpoint=unix://${this.runtime?.socket}`,
      "--housekeeping-interval=10m",
      "-v=2",
    ]);
  }
}

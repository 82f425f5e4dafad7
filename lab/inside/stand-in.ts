import { setTimeout as sleep } from "node:timers/promises";
import type { V1Node, V1PersistentVolume, V1PersistentVolumeClaim, V1Pod } from "@kubernetes/client-node";
import { parseDuration, SECOND } from "../../src/clock/duration";
import { behaviorOf } from "../behaviors";
import type { Behavior, NodeSettings } from "../scenario";
import { api, pathOf, Refusal, watch, type Change } from "./api";

// About as long as the real kubelet takes, in milliseconds.
const TO_START = 1200;
const TO_REMOVE = 700;
const HEARTBEAT_PERIOD = 10_000;
const POLL_PERIOD = 200;

/** More than a scenario asks for. */
const AMPLE = { cpu: "1000", memory: "1000Gi", "ephemeral-storage": "1000Gi", pods: "110" };

/** The object may have gone, or given way to another of its name. */
async function unlessRefused(request: Promise<unknown>): Promise<void> {
  try {
    await request;
  } catch (error) {
    if (!(error instanceof Refusal && [404, 409, 422].includes(error.code))) throw error;
  }
}

/** The CSI volumes of a pod, by the names that a node's status gives them. */
async function attachableVolumesOf({ metadata, spec }: V1Pod): Promise<string[]> {
  const names: string[] = [];
  for (const { persistentVolumeClaim } of spec?.volumes ?? []) {
    if (!persistentVolumeClaim) continue;
    const claimPath = `${pathOf("persistentvolumeclaim", metadata?.namespace)}/${persistentVolumeClaim.claimName}`;
    const claim = await api<V1PersistentVolumeClaim>("GET", claimPath);
    const volume = await api<V1PersistentVolume>("GET", `${pathOf("persistentvolume")}/${claim.spec?.volumeName}`);
    const { csi } = volume.spec ?? {};
    if (csi) names.push(`kubernetes.io/csi/${csi.driver}^${csi.volumeHandle}`);
  }
  return names;
}

/** Attaches every CSI volume at once, as the driver's own attacher would in the end. */
export function standInForAttacher(): Promise<void> {
  return watch("volumeattachment", ({ type, object }) => {
    const path = `${pathOf("volumeattachment")}/${object.metadata?.name}/status`;
    if (type === "ADDED") void unlessRefused(api("PATCH", path, { status: { attached: true } }));
  });
}

/** A node with no kubelet. It tells the control plane just enough to go on: heartbeats, and pods that run and go. */
export class StandIn {
  private readonly path: string;
  private readonly pods = new Map<string, V1Pod>();
  private readonly volumesByPod = new Map<string, string[]>();
  private isOn = true;

  constructor(
    private readonly node: NodeSettings,
    private readonly behaviors: Behavior[],
  ) {
    this.path = `${pathOf("node")}/${node.name}`;
  }

  async join(): Promise<void> {
    const { name, labels, taints, unschedulable, allocatable } = this.node;
    const metadata = {
      name,
      labels: { "kubernetes.io/hostname": name, "kubernetes.io/os": "linux", ...labels },
      annotations: { "volumes.kubernetes.io/controller-managed-attach-detach": "true" },
    };
    const status = { capacity: { ...AMPLE, ...allocatable } };
    await api("POST", pathOf("node"), { metadata, spec: { taints, unschedulable }, status });
    await this.beat();
  }

  startHeartbeats(): void {
    void this.beat();
    setInterval(() => this.beat(), HEARTBEAT_PERIOD);
  }

  powerOff(): void {
    this.isOn = false;
  }

  boot(): Promise<void> {
    this.isOn = true;
    return this.beat();
  }

  onPodChange({ type, object }: Change): void {
    const pod = object as V1Pod;
    if (pod.spec?.nodeName !== this.node.name) return;
    const { uid = "", deletionTimestamp } = pod.metadata ?? {};
    const previous = this.pods.get(uid);
    if (type === "DELETED") {
      this.pods.delete(uid);
      return void this.useVolumes(uid, []);
    }
    this.pods.set(uid, pod);
    if (!previous) void this.start(uid, pod);
    if (deletionTimestamp && !previous?.metadata?.deletionTimestamp) void this.stop(uid, pod);
  }

  private async beat(): Promise<void> {
    const ready = { type: "Ready", status: "True", reason: "KubeletReady", lastHeartbeatTime: new Date() };
    if (this.isOn) await unlessRefused(api("PATCH", `${this.path}/status`, { status: { conditions: [ready] } }));
  }

  private async start(uid: string, pod: V1Pod): Promise<void> {
    const isWanted = (): boolean => this.pods.has(uid) && !this.pods.get(uid)?.metadata?.deletionTimestamp;
    const volumes = await attachableVolumesOf(pod);
    await this.useVolumes(uid, volumes);
    while (isWanted() && !(await this.areAttached(volumes))) await sleep(POLL_PERIOD);
    await sleep(TO_START);
    await this.powered();
    if (!isWanted()) return;
    const now = new Date();
    const conditions = [{ type: "Ready", status: "True", lastTransitionTime: now }];
    // A disk is not detached from under a deleted pod for as long as its status shows a container that runs.
    const containerStatuses = pod.spec?.containers.map(({ name, image }) => {
      return { name, image, ready: true, state: { running: { startedAt: now } } };
    });
    const patch = { metadata: { uid }, status: { phase: "Running", startTime: now, conditions, containerStatuses } };
    await unlessRefused(api("PATCH", `${podPath(pod)}/status`, patch));
  }

  private async stop(uid: string, pod: V1Pod): Promise<void> {
    await sleep(this.timeToExit(pod) + TO_REMOVE);
    await this.powered();
    await this.useVolumes(uid, []);
    await unlessRefused(api("DELETE", podPath(pod), { gracePeriodSeconds: 0, preconditions: { uid } }));
  }

  private timeToExit({ metadata, spec, status }: V1Pod): number {
    if (status?.phase !== "Running") return 0;
    const exits = (spec?.containers ?? []).map(({ name, image }) => {
      const { onSigterm } = behaviorOf(this.behaviors, { pod: metadata?.name, container: name, image });
      return onSigterm === "ignore" ? Infinity : parseDuration(onSigterm?.exitAfter ?? "0s");
    });
    return Math.min(Math.max(...exits), (metadata?.deletionGracePeriodSeconds ?? 0) * SECOND);
  }

  private async useVolumes(uid: string, volumes: string[]): Promise<void> {
    await this.powered();
    if (volumes.length === (this.volumesByPod.get(uid) ?? []).length) return;
    this.volumesByPod.set(uid, volumes);
    const volumesInUse = [...new Set([...this.volumesByPod.values()].flat())];
    await unlessRefused(api("PATCH", `${this.path}/status`, { status: { volumesInUse } }));
  }

  private async areAttached(volumes: string[]): Promise<boolean> {
    if (volumes.length === 0) return true;
    const { status } = await api<V1Node>("GET", this.path);
    return volumes.every((volume) => status?.volumesAttached?.some(({ name }) => name === volume));
  }

  private async powered(): Promise<void> {
    while (!this.isOn) await sleep(POLL_PERIOD);
  }
}

const podPath = ({ metadata }: V1Pod): string => `${pathOf("pod", metadata?.namespace)}/${metadata?.name}`;

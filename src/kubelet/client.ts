import type { ApiServer } from "../apiserver/api-server";
import type { EventReport, EventSource } from "../apiserver/events";
import type { Referenced } from "../apiserver/referenced-objects";
import { roleOf } from "../objects/pod";
import type { ConfigKind } from "../objects/references";
import { attachmentNameOf } from "../objects/storage";
import type { Draft, KubeObject, Node, PersistentVolumeClaim, Pod, PodStatus } from "../objects/types";
import { NodeVolumes } from "./node-volumes";

/** As many as client-go's broadcaster holds. */
const MOST_UNSENT_EVENTS = 1000;

export interface Watchers {
  nodeChanged(node: Node): void;
  configChanged(kind: ConfigKind, name: string): void;
  podChanged(pod: Pod): void;
  podRemoved(uid: string): void;
}

interface CachedConfig {
  readonly kind: ConfigKind;
  readonly namespace: string | undefined;
  readonly name: string;
  found: Referenced;
}

/**
 * A kubelet's only way to the API server, and so all that a partition has to cut. While it is cut, reads find
 * nothing, writes are lost, watches are silent, and Events wait.
 */
export class KubeletClient {
  /** The kubelet's own Node, as last heard of. */
  node: Node | undefined;
  readonly volumes: NodeVolumes = new NodeVolumes(this);

  /** Absent while the client is cut off. */
  #api: ApiServer | undefined;
  #endWatches: (() => void)[] = [];
  readonly #unsent: (readonly [KubeObject, EventReport])[] = [];
  readonly #source: EventSource;
  /** The ConfigMaps and Secrets that pods have asked for, as last heard of. They outlast a partition. */
  readonly #config = new Map<string, CachedConfig>();

  constructor(
    private readonly server: ApiServer,
    private readonly nodeName: string,
    private readonly watchers: Watchers,
  ) {
    this.#source = Object.freeze({ component: "kubelet", host: nodeName });
  }

  get isConnected(): boolean {
    return this.#api !== undefined;
  }

  connect(): void {
    const api = (this.#api = this.server);
    for (const [object, report] of this.#unsent.splice(0)) api.events.record(object, report);
    this.node = api.nodes.get("", this.nodeName);
    this.volumes.nodeChanged();
    const endWatch = api.nodes.watchSelected(this.nodeName, (_, node) => {
      this.node = node;
      this.volumes.nodeChanged();
      if (node) this.watchers.nodeChanged(node);
    });
    this.#endWatches.push(endWatch);
    for (const cached of this.#config.values()) this.#watchConfig(api, cached);
  }

  disconnect(): void {
    this.#api = undefined;
    for (const endWatch of this.#endWatches.splice(0)) endWatch();
  }

  /** Lists the node's pods, and watches them until the client is cut off. */
  listAndWatchPods(): Pod[] {
    if (!this.#api) return [];
    const endWatch = this.#api.pods.watchSelected(this.nodeName, (previous, current) => {
      if (current) this.watchers.podChanged(current);
      else if (previous) this.watchers.podRemoved(previous.metadata.uid);
    });
    this.#endWatches.push(endWatch);
    // What was unmounted during a partition, or by a reboot, is still on the Node.
    this.volumes.report();
    return this.#api.podsByNode.get(this.nodeName);
  }

  /** Whether the user has applied such an object. It is for notes, and no real kubelet's question. */
  wasApplied(groupKind: string, namespace: string | undefined, name: string): boolean {
    return this.server.of(groupKind).get(namespace, name) !== undefined;
  }

  getConfig(kind: ConfigKind, namespace: string | undefined, name: string): Referenced {
    const key = `${kind}/${namespace}/${name}`;
    let cached = this.#config.get(key);
    if (!cached) {
      this.#config.set(key, (cached = { kind, namespace, name, found: "missing" }));
      if (this.#api) this.#watchConfig(this.#api, cached);
    }
    return cached.found;
  }

  getClaim(namespace: string | undefined, name: string): PersistentVolumeClaim | "assumed" | "missing" | "unreachable" {
    const found = this.#api?.referenced.find("PersistentVolumeClaim", namespace, name) ?? "unreachable";
    return typeof found === "string" ? found : (found as PersistentVolumeClaim);
  }

  /** The name of a bound claim's volume in a Node's status, or `undefined` if it needs no attaching. */
  getAttachmentName({ spec }: PersistentVolumeClaim): string | undefined {
    const volume = this.#api?.of("PersistentVolume").get("", spec.volumeName ?? "");
    return this.#api && volume && attachmentNameOf(volume, this.#api.of("CSIDriver"));
  }

  getPod(pod: Pod): Pod | undefined {
    return this.#api?.latest(pod);
  }

  updatePodStatus(pod: Pod, status: PodStatus): void {
    this.#api?.updateStatus(pod, status);
  }

  deletePod(pod: Pod, gracePeriodSeconds: number): void {
    this.#api?.delete(pod, { gracePeriodSeconds });
  }

  createNode(node: Draft<Node>): void {
    this.#api?.create(node);
  }

  updateNodeStatus(node: Node, status: Node["status"]): void {
    this.#api?.updateStatus(node, status);
  }

  /** From now on the lease counts as renewed on time. */
  renewLease(): void {
    this.#api?.heartbeats.resume(this.nodeName);
  }

  /** The server can tell by the silence alone, so this needs no connection. */
  stopRenewingLease(lastRenewal: number): void {
    this.server.heartbeats.stop(this.nodeName, lastRenewal);
  }

  recordEvent(
    object: Pod | Node,
    type: EventReport["type"],
    reason: string,
    message: string,
    container?: string,
  ): void {
    const fieldPath = container && fieldPathOf(object as Pod, container);
    const report = { source: this.#source, type, reason, message, fieldPath };
    if (this.#api) this.#api.events.record(object, report);
    else if (this.#unsent.length < MOST_UNSENT_EVENTS) this.#unsent.push([object, report]);
  }

  #watchConfig(api: ApiServer, cached: CachedConfig): void {
    const { kind, namespace, name } = cached;
    cached.found = api.referenced.find(kind, namespace, name);
    const endWatch = api.of(kind).watchSelected(name, () => {
      cached.found = api.referenced.find(kind, namespace, name);
      this.watchers.configChanged(kind, name);
    });
    this.#endWatches.push(endWatch);
  }
}

function fieldPathOf({ spec }: Pod, container: string): string {
  return `spec.${roleOf(spec, container) === "regular" ? "containers" : "initContainers"}{${container}}`;
}

/** As the kubelet's messages name a pod. */
export function formatPod({ metadata: { name, namespace, uid } }: Pod): string {
  return `${name}_${namespace}(${uid})`;
}

import type { ApiServer } from "../apiserver/api-server";
import type { EventReport, EventSource } from "../apiserver/events";
import { roleOf } from "../objects/pod";
import type { Draft, KubeObject, Node, Pod, PodStatus } from "../objects/types";

/** As many as client-go's broadcaster holds. */
const MOST_UNSENT_EVENTS = 1000;

export interface PodWatcher {
  podChanged(pod: Pod): void;
  podRemoved(uid: string): void;
}

/**
 * A kubelet's only way to the API server, and so all that a partition has to cut. While it is cut, reads find
 * nothing, writes are lost, watches are silent, and Events wait.
 */
export class KubeletClient {
  /** The kubelet's own Node, as last heard of. */
  node: Node | undefined;

  /** Absent while the client is cut off. */
  #api: ApiServer | undefined;
  #endWatches: (() => void)[] = [];
  readonly #unsent: (readonly [KubeObject, EventReport])[] = [];
  readonly #source: EventSource;

  constructor(
    private readonly server: ApiServer,
    private readonly nodeName: string,
  ) {
    this.#source = Object.freeze({ component: "kubelet", host: nodeName });
  }

  get isConnected(): boolean {
    return this.#api !== undefined;
  }

  /** @param onNode Hears of each write to the kubelet's Node. */
  connect(onNode: (node: Node) => void): void {
    const api = (this.#api = this.server);
    for (const [object, report] of this.#unsent.splice(0)) api.events.record(object, report);
    this.node = api.nodes.get("", this.nodeName);
    const endWatch = api.nodes.watchNode(this.nodeName, (_, node) => {
      this.node = node;
      if (node) onNode(node);
    });
    this.#endWatches.push(endWatch);
  }

  disconnect(): void {
    this.#api = undefined;
    for (const endWatch of this.#endWatches.splice(0)) endWatch();
  }

  /** Lists the node's pods, and watches them until the client is cut off. */
  listAndWatchPods(watcher: PodWatcher): Pod[] {
    if (!this.#api) return [];
    const endWatch = this.#api.pods.watchNode(this.nodeName, (previous, current) => {
      if (current) watcher.podChanged(current);
      else if (previous) watcher.podRemoved(previous.metadata.uid);
    });
    this.#endWatches.push(endWatch);
    return this.#api.podsByNode.get(this.nodeName);
  }

  get(groupKind: string, namespace: string | undefined, name: string): KubeObject | undefined {
    return this.#api?.of(groupKind).get(namespace, name);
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
}

function fieldPathOf({ spec }: Pod, container: string): string {
  return `spec.${roleOf(spec, container) === "regular" ? "containers" : "initContainers"}{${container}}`;
}

/** As the kubelet's messages name a pod. */
export function formatPod({ metadata: { name, namespace, uid } }: Pod): string {
  return `${name}_${namespace}(${uid})`;
}

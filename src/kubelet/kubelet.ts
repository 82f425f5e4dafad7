import { Scope, type Coroutine } from "../clock/coroutine";
import { SECOND } from "../clock/duration";
import { Grid } from "../clock/grid";
import type { Host } from "../host/host";
import { isTerminal, isTerminating } from "../objects/pod";
import { formatTime } from "../objects/time";
import type { Draft, Node, Pod } from "../objects/types";
import type { Rules } from "../versions/rules";
import { checkFit, type Rejection } from "./admit-pod";
import { ApiLink } from "./api-link";
import type { KubeletConfig, KubeletContext } from "./context";
import { shutDownPods, shutdownRejection } from "./node-shutdown";
import { NodeStatus } from "./node-status";
import { Pleg } from "./pleg";
import { PodWorker } from "./pod-worker";

/** What stays the same when a node's kubelet is replaced by a new process. */
export interface KubeletSetup {
  readonly host: Host;
  readonly config: KubeletConfig;
  readonly rules: Rules;
  readonly registration: Draft<Node>;
  readonly nextProbeRank: () => number;
}

export interface KubeletStart {
  /** `-Infinity` for a kubelet that was there before the simulation began. */
  readonly at: number;
  /** When its heartbeats and its status pass began, to within a second. By default that is chance. */
  readonly timersBeganAt?: number;
}

/** Heartbeats wait their period and up to 4% more, so on average 2% more. */
const HEARTBEAT_DRIFT = 1.02;
/** The second counts from the end of a relist. So a probe that a relist set going comes just before the later ones. */
const RELIST_PERIOD = SECOND + 5;

function differsInSpecOrMetadata({ spec, metadata: a }: Pod, other: Pod): boolean {
  const b = other.metadata;
  return (
    spec !== other.spec ||
    a.labels !== b.labels ||
    a.annotations !== b.annotations ||
    a.deletionGracePeriodSeconds !== b.deletionGracePeriodSeconds
  );
}

/** One kubelet process: it hears of its node's pods from the API, and gives each a worker. */
export class Kubelet {
  readonly context: KubeletContext;
  readonly nodeStatus: NodeStatus;
  /** By pod UID. */
  readonly workers = new Map<string, PodWorker>();
  readonly #rejected = new Set<string>();
  #isWatching = false;

  constructor({ host, config, rules, registration, nextProbeRank }: KubeletSetup, start: KubeletStart) {
    const { cluster, site } = host;
    const { clock } = cluster;
    const random = cluster.random.fork(`node/${host.name}@${start.at}`);
    const anywhere = (period: number): Grid => new Grid(random.below(period), Math.round(period));
    const timed = (period: number): Grid =>
      start.timersBeganAt === undefined
        ? anywhere(period)
        : new Grid(start.timersBeganAt + random.below(SECOND), Math.round(period));

    const scope = new Scope(clock);
    this.context = {
      cluster,
      clock,
      host,
      config,
      rules,
      scope,
      nextProbeRank,
      latencies: site.latencies,
      link: new ApiLink(cluster),
      pleg: new Pleg(scope, anywhere(RELIST_PERIOD)),
      eventSource: Object.freeze({ component: "kubelet", host: host.name }),
      startedAt: start.at,
      syncTicks: anywhere(SECOND),
      seconds: anywhere(SECOND),
      housekeeping: anywhere(2 * SECOND),
      statusPasses: timed(10 * SECOND),
    };
    const updates = timed(config.nodeStatusUpdateFrequency * HEARTBEAT_DRIFT);
    this.nodeStatus = new NodeStatus(
      this.context,
      registration,
      updates,
      timed((config.nodeLeaseDuration / 4) * HEARTBEAT_DRIFT),
    );
  }

  /** The API can be reached. The pods are listed after `listDelay`, and watched from then on. */
  connect(listDelay = 0): void {
    const { link, scope } = this.context;
    link.connect();
    this.nodeStatus.connected();
    if (listDelay === 0) this.#listPods();
    else scope.after(listDelay, () => link.isUp && this.#listPods());
  }

  disconnect(): void {
    if (this.context.link.isUp) this.nodeStatus.disconnected();
    this.context.link.disconnect();
    this.#isWatching = false;
  }

  /** The process dies. Its containers do not. */
  stop(): void {
    this.disconnect();
    this.context.scope.close();
    for (const { managed } of this.workers.values()) managed.sandbox.onChange = undefined;
  }

  /** Ends when the kubelet lets the machine's shutdown go on. */
  *shutDown(): Coroutine {
    const { cluster, config, eventSource: source, host, link } = this.context;
    if (config.shutdownGroups.length === 0) return;
    const node = cluster.api.nodes.get("", host.name);
    if (node)
      link.recordEvent(node, {
        source,
        type: "Normal",
        reason: "NodeShutdown",
        message: "Shutdown manager detected shutdown event",
      });
    this.nodeStatus.isShuttingDown = true;
    this.nodeStatus.update();
    yield* shutDownPods(this.context, this.#activeWorkers());
  }

  podChanged(pod: Pod): void {
    if (!this.#isWatching) return;
    const worker = this.workers.get(pod.metadata.uid);
    if (!worker) return this.#add(pod);
    const { managed } = worker;
    const known = managed.pod;
    managed.pod = managed.sandbox.pod = pod;
    if (managed.status.isWriting) return;
    if (differsInSpecOrMetadata(pod, known)) worker.update(pod);
    else if (pod.spec.readinessGates && pod.status !== known.status) worker.requestSync();
    if (pod.status !== known.status) managed.status.reconcile();
  }

  /** @param gracePeriodSeconds Overrides what the kubelet last knew of the pod. */
  podRemoved(uid: string, gracePeriodSeconds?: number): void {
    const worker = this.workers.get(uid);
    this.#rejected.delete(uid);
    if (!this.#isWatching || !worker) return;
    const { clock, host, housekeeping, scope } = this.context;
    const drop = (): void => {
      this.workers.delete(uid);
      host.sandboxes.delete(uid);
    };
    if (worker.finished.fired) return drop();
    worker.finished.subscribe(drop);
    worker.terminate({ reason: "Deleted", gracePeriodSeconds });
    scope.timer(() => worker.managed.status.forget()).set(housekeeping.after(clock.now));
  }

  #activeWorkers(): PodWorker[] {
    return [...this.workers.values()].filter((worker) => worker.couldHaveRunningContainers);
  }

  #listPods(): void {
    const { cluster, host } = this.context;
    this.#isWatching = true;
    for (const [uid, { pod }] of host.sandboxes) {
      if (cluster.api.latest(pod)) continue;
      // What an earlier kubelet left behind, and the API knows nothing of, gets the shortest grace there is.
      const isOrphan = !this.workers.has(uid);
      if (isOrphan) this.workers.set(uid, new PodWorker(this.context, pod));
      this.podRemoved(uid, isOrphan ? 1 : undefined);
    }
    for (const pod of cluster.api.podsByNode.get(host.name)) {
      this.podChanged(pod);
      const worker = this.workers.get(pod.metadata.uid);
      if (worker?.finished.fired) worker.managed.status.flush();
      else worker?.managed.status.reconcile();
    }
  }

  #add(pod: Pod): void {
    const { uid } = pod.metadata;
    if (this.#rejected.has(uid) && !isTerminating(pod)) return;
    const rejection = isTerminal(pod) || isTerminating(pod) ? undefined : this.#admit(pod);
    if (rejection) {
      this.#rejected.add(uid);
      this.context.scope.after(0, () => this.#reject(pod, rejection));
      return;
    }
    const worker = new PodWorker(this.context, pod);
    this.workers.set(uid, worker);
    worker.update(pod);
  }

  #admit(pod: Pod): Rejection | undefined {
    const { cluster, host, rules } = this.context;
    if (this.nodeStatus.isShuttingDown) return shutdownRejection(rules);
    const node = cluster.api.nodes.get("", host.name);
    const others = { atMost: this.workers.size, list: () => this.#activeWorkers().map(({ managed }) => managed.pod) };
    return node && checkFit(pod, node, others, rules);
  }

  #reject(pod: Pod, { reason, message }: Rejection): void {
    const { clock, cluster, eventSource: source, link, rules } = this.context;
    if (!link.isUp || !cluster.api.latest(pod)) return void this.#rejected.delete(pod.metadata.uid);
    link.recordEvent(pod, { source, type: "Warning", reason, message });
    cluster.api.updateStatus(pod, {
      phase: "Failed",
      reason,
      message: `${rules.rejectionSaysRejected ? "Pod was rejected: " : "Pod "}${message}`,
      startTime: formatTime(clock.wallTime),
      qosClass: pod.status.qosClass,
    });
  }
}

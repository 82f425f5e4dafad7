import type { Timer } from "../clock/clock";
import { Scope, type Coroutine } from "../clock/coroutine";
import { SECOND } from "../clock/duration";
import { Grid } from "../clock/grid";
import type { Host } from "../host/host";
import type { Latencies } from "../host/latencies";
import { extend } from "../objects/plain";
import { isTerminal, isTerminating } from "../objects/pod";
import {
  configReferences,
  mountedVolumes,
  volumeReferences,
  type ConfigKind,
  type ConfigReference,
} from "../objects/references";
import { formatTime } from "../objects/time";
import type { Draft, Node, Pod } from "../objects/types";
import type { Rules } from "../versions/rules";
import { Admission } from "./admit-pod";
import type { Rejection } from "./rejection";
import type { KubeletClient, Watchers } from "./client";
import type { KubeletConfig, KubeletContext } from "./context";
import { EvictionManager } from "./eviction/manager";
import { Pressure } from "./eviction/pressure";
import { shutDownPods, shutdownRejection } from "./node-shutdown";
import { NodeStatus } from "./node-status";
import { Pleg } from "./pleg";
import { PodWorker } from "./pod-worker";
import { preemptFor } from "./preemption";
import { withAllocation } from "./resize/allocation";
import { PendingResizes } from "./resize/pending-resizes";
import type { SharedConditions } from "./status/shared-conditions";

/** What stays the same when a node's kubelet is replaced by a new process. */
export interface KubeletSetup {
  readonly host: Host;
  readonly config: KubeletConfig;
  readonly rules: Rules;
  readonly latencies: Latencies;
  readonly newClient: (watchers: Watchers) => KubeletClient;
  readonly registration: Draft<Node>;
  readonly conditions: SharedConditions;
  readonly nextProbeRank: () => number;
}

export interface KubeletStart {
  /** `-Infinity` for a kubelet that was there before the simulation began. */
  readonly at: number;
  /** When its heartbeats and its status pass began, to within a second. By default that is random. */
  readonly timersBeganAt?: number;
}

/** Heartbeats wait their period and up to 4% more, so on average 2% more (nodelease's controller.go). */
const HEARTBEAT_DRIFT = 1.02;
/**
 * The second counts from the end of a relist. So a probe that a relist set going comes just before the later ones.
 * The 5 ms are fitted to the recording sidecar-probes-under-never-v1.33.4.
 */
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
export class Kubelet implements Watchers {
  readonly context: KubeletContext;
  readonly #nodeStatus: NodeStatus;
  readonly #admission: Admission;
  readonly #evictions: EvictionManager;
  readonly #resizes: PendingResizes;
  /** By pod UID. */
  readonly #workers = new Map<string, PodWorker>();
  /** Those that were rejected, or for which room is being made. */
  readonly #withoutWorker = new Set<string>();
  #delayedList: Timer | undefined;

  constructor(
    { host, config, rules, latencies, newClient, registration, conditions, nextProbeRank }: KubeletSetup,
    start: KubeletStart,
  ) {
    const { environment } = host;
    const random = environment.random.fork(`node/${host.name}@${start.at}`);
    const withRandomPhase = (period: number): Grid => new Grid(random.below(period), Math.round(period));
    const timed = (period: number): Grid =>
      start.timersBeganAt === undefined
        ? withRandomPhase(period)
        : new Grid(start.timersBeganAt + random.below(SECOND), Math.round(period));

    const scope = new Scope(environment.clock);
    this.context = extend(environment, {
      host,
      config,
      rules,
      scope,
      conditions,
      nextProbeRank,
      latencies,
      client: newClient(this),
      pleg: new Pleg(scope, withRandomPhase(RELIST_PERIOD)),
      startedAt: start.at,
      syncTicks: withRandomPhase(SECOND),
      seconds: withRandomPhase(SECOND),
      housekeeping: withRandomPhase(2 * SECOND),
      statusPasses: timed(10 * SECOND),
    });
    const updates = timed(config.nodeStatusUpdateFrequency * HEARTBEAT_DRIFT);
    const renewals = timed((config.nodeLeaseDuration / 4) * HEARTBEAT_DRIFT);
    const pressure = new Pressure(config.eviction);
    const activeWorkers = (): PodWorker[] => this.#activeWorkers();
    this.#nodeStatus = new NodeStatus(this.context, registration, pressure, updates, renewals);
    this.#admission = new Admission(this.context, pressure, activeWorkers);
    this.#resizes = new PendingResizes(this.context, this.#admission);
    this.#evictions = new EvictionManager(this.context, {
      pressure,
      activeWorkers,
      looks: timed(10 * SECOND),
      diskMeasurements: timed(10 * SECOND),
      pressureChanged: () => {
        this.#nodeStatus.updateSoon();
        this.#resizes.retryLater();
      },
    });
  }

  /** The API can be reached. The pods are listed after `listDelay`, and watched from then on. */
  connect(listDelay = 0): void {
    const { client, scope } = this.context;
    if (client.isConnected) return;
    client.connect();
    this.#nodeStatus.connected();
    this.#evictions.nodeChanged();
    if (listDelay === 0) this.#listPods();
    else this.#delayedList = scope.after(listDelay, () => this.#listPods());
  }

  disconnect(): void {
    const { client } = this.context;
    if (client.isConnected) this.#nodeStatus.disconnected();
    client.disconnect();
    this.#delayedList?.cancel();
  }

  /** The process dies. Its containers do not. */
  stop(): void {
    this.disconnect();
    this.context.scope.close();
    this.context.host.usage.onChange = undefined;
    for (const { sandbox } of this.#workers.values()) sandbox.manager = undefined;
  }

  /** Ends when the kubelet lets the machine's shutdown go on. */
  *shutDown(): Coroutine {
    const { client, config } = this.context;
    if (config.shutdownGroups.length === 0) return;
    if (client.node)
      client.recordEvent(client.node, "Normal", "NodeShutdown", "Shutdown manager detected shutdown event");
    this.#nodeStatus.isShuttingDown = true;
    this.#nodeStatus.update();
    yield* shutDownPods(this.context, this.#activeWorkers());
  }

  /** Someone has begun to watch passing probes. */
  resumeEchoes(): void {
    for (const { prober } of this.#workers.values()) prober.resumeEchoes();
  }

  nodeChanged(node: Node): void {
    this.#nodeStatus.nodeChanged(node);
    this.#evictions.nodeChanged();
    this.#resizes.retryLater();
  }

  /** No sync is triggered. The next periodic one will find a volume that can no longer be refreshed. */
  configChanged(kind: ConfigKind, name: string): void {
    const isMeant = (reference: ConfigReference): boolean => reference.kind === kind && reference.name === name;
    for (const worker of this.#workers.values())
      if (mountedVolumes(worker.sandbox.pod.spec).flatMap(volumeReferences).some(isMeant)) worker.expectResync();
  }

  podChanged(pod: Pod): void {
    const worker = this.#workers.get(pod.metadata.uid);
    if (!worker) return this.#add(pod);
    const known = worker.sandbox.pod;
    worker.sandbox.pod = pod;
    if (worker.status.isWriting) return;
    if (pod.spec !== known.spec) this.#resizes.request(worker);
    if (differsInSpecOrMetadata(pod, known)) worker.update(pod);
    else if (pod.spec.readinessGates && pod.status !== known.status) worker.requestSync();
    if (pod.status !== known.status) worker.status.reconcile();
  }

  /** @param gracePeriodSeconds Overrides what the kubelet last knew of the pod. */
  podRemoved(uid: string, gracePeriodSeconds?: number): void {
    const worker = this.#workers.get(uid);
    this.#withoutWorker.delete(uid);
    if (!worker) return;
    const { clock, host, housekeeping, scope } = this.context;
    const drop = (): void => {
      this.#workers.delete(uid);
      host.sandboxes.delete(uid);
    };
    worker.isRemoved = true;
    this.#resizes.retry();
    if (worker.finished.fired) return drop();
    worker.finished.subscribe(drop);
    worker.terminate({ reason: "Deleted", gracePeriodSeconds });
    scope.timer(() => worker.status.forget()).set(housekeeping.after(clock.now));
  }

  #activeWorkers(): PodWorker[] {
    return [...this.#workers.values()].filter((worker) => worker.couldHaveRunningContainers);
  }

  #listPods(): void {
    const { client, host } = this.context;
    const pods = client.listAndWatchPods();
    for (const [uid, { pod }] of host.sandboxes) {
      if (client.getPod(pod)) continue;
      // What an earlier kubelet left behind, and the API knows nothing of, gets the shortest grace there is.
      const isOrphan = !this.#workers.has(uid);
      if (isOrphan) this.#workers.set(uid, new PodWorker(this.context, pod));
      this.podRemoved(uid, isOrphan ? 1 : undefined);
    }
    for (const pod of pods) {
      this.podChanged(pod);
      const worker = this.#workers.get(pod.metadata.uid);
      if (worker?.finished.fired) worker.status.flush();
      else worker?.status.reconcile();
    }
    // Only now does it know all that holds room.
    for (const worker of this.#workers.values()) this.#resizes.request(worker);
  }

  #add(pod: Pod): void {
    const { uid } = pod.metadata;
    if (this.#withoutWorker.has(uid) && !isTerminating(pod)) return;
    const verdict = isTerminal(pod) || isTerminating(pod) ? [] : this.#admit(pod);
    if (Array.isArray(verdict) && verdict.length === 0) return this.#startWorker(pod);
    const { scope } = this.context;
    this.#withoutWorker.add(uid);
    scope.after(0, () =>
      Array.isArray(verdict) ? scope.spawn(this.#preempt(pod, verdict)) : this.#reject(pod, verdict),
    );
  }

  #admit(pod: Pod): Rejection | PodWorker[] {
    const { host, rules } = this.context;
    if (this.#nodeStatus.isShuttingDown) return shutdownRejection(rules);
    return this.#admission.check(withAllocation(pod, host.sandboxes.get(pod.metadata.uid)?.allocated ?? pod.spec));
  }

  #startWorker(pod: Pod): void {
    const worker = new PodWorker(this.context, pod);
    this.#workers.set(pod.metadata.uid, worker);
    // As a real kubelet does, so that they are there if a partition comes before a container needs them.
    for (const { kind, name } of configReferences(pod.spec))
      this.context.client.getConfig(kind, pod.metadata.namespace, name);
    worker.update(pod);
    worker.terminated.subscribe(this.#onPodEnded);
  }

  readonly #onPodEnded = (): void => this.#resizes.retryLater();

  *#preempt(pod: Pod, victims: readonly PodWorker[]): Coroutine {
    const { uid } = pod.metadata;
    yield* preemptFor(pod, victims);
    const isStillWanted = this.#withoutWorker.delete(uid) && !this.#workers.has(uid);
    if (isStillWanted) this.#startWorker(this.context.client.getPod(pod) ?? pod);
  }

  #reject(pod: Pod, { reason, message }: Rejection): void {
    const { client, clock, rules } = this.context;
    if (!client.getPod(pod)) return void this.#withoutWorker.delete(pod.metadata.uid);
    client.recordEvent(pod, "Warning", reason, message);
    client.updatePodStatus(pod, {
      phase: "Failed",
      reason,
      message: `${rules.rejectionSaysRejected ? "Pod was rejected: " : "Pod "}${message}`,
      startTime: formatTime(clock.wallTime),
      qosClass: pod.status.qosClass,
    });
  }
}

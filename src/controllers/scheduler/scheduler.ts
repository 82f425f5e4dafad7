import type { Cluster } from "../../apiserver/cluster";
import type { Cause, Timer } from "../../clock/clock";
import { withCondition } from "../../objects/conditions";
import { isActive, isTerminal, isTerminating } from "../../objects/pod";
import type { Condition, Node, Pod, PodStatus } from "../../objects/types";
import { AntiAffinity } from "./anti-affinity";
import { describeBlock, describeFailure } from "./diagnosis";
import { filterFor, type Filter, type Rejection } from "./filters";
import { SchedulerCache } from "./node-info";
import { bestNodes } from "./ranking";
import { SchedulingQueue, type Batch } from "./scheduling-queue";
import { couldPreempt, noteIgnoredPreference, notePreemption, noteUnmodelled } from "./unmodelled";
import { VolumePlacement } from "./volumes";

const source = { component: "default-scheduler" };
const GATED = "Scheduling is blocked due to non-empty scheduling gates";

/** A terminating pod keeps its place until it has ended. */
function ifPlaced(pod: Pod | undefined): Pod | undefined {
  return pod?.spec.nodeName && !isTerminal(pod) ? pod : undefined;
}

function isSameToScheduler(a: Pod, b: Pod): boolean {
  return (
    a.spec === b.spec &&
    a.metadata.labels === b.metadata.labels &&
    a.metadata.ownerReferences === b.metadata.ownerReferences &&
    isTerminal(a) === isTerminal(b) &&
    isTerminating(a) === isTerminating(b)
  );
}

/** Binds each pod in the instant of its creation or, failing that, in the instant that room appears. */
export class Scheduler {
  readonly #cache = new SchedulerCache();
  readonly #antiAffinity: AntiAffinity;
  readonly #volumes: VolumePlacement;
  readonly #queue: SchedulingQueue;
  readonly #cycle: Timer;
  /** Set if the pods that found no node should try again. */
  #retry: { readonly cause: Cause } | undefined;

  constructor(private readonly cluster: Cluster) {
    const { api, clock } = cluster;
    this.#antiAffinity = new AntiAffinity(api);
    this.#queue = new SchedulingQueue(clock);
    this.#cycle = clock.timer(() => this.#scheduleDue());
    api.nodes.watch((previous, current) => this.#onNode(previous, current));
    this.#volumes = new VolumePlacement(cluster, () => this.#retryFailed());
    api.pods.watch((previous, current) => {
      if (!previous || !current || !isSameToScheduler(previous, current)) this.#onPod(previous, current);
    });
  }

  #onNode(previous: Node | undefined, current: Node | undefined): void {
    this.#cache.setNode((current ?? previous)?.metadata.name ?? "", current);
    if (
      previous?.spec !== current?.spec ||
      previous?.metadata.labels !== current?.metadata.labels ||
      previous?.status.allocatable !== current?.status.allocatable
    )
      this.#retryFailed();
  }

  #onPod(previous: Pod | undefined, current: Pod | undefined): void {
    const [before, after] = [ifPlaced(previous), ifPlaced(current)];
    const isInPlace = before?.spec === after?.spec && before?.metadata.labels === after?.metadata.labels;
    if (before) this.#cache.countReplica(before, -1);
    if (before && !isInPlace) {
      this.#count(before, -1);
      this.#retryFailed();
    }
    if (after && !isInPlace) this.#count(after, 1);
    if (after) this.#cache.countReplica(after, 1);

    if (previous && !previous.spec.nodeName) this.#queue.remove(previous);
    if (current && !current.spec.nodeName && isActive(current)) {
      this.#queue.add(current);
      this.#cycle.setNoLaterThan(this.cluster.clock.now);
    }
  }

  #count(pod: Pod, change: number): void {
    this.#cache.countPod(pod, change);
    this.#antiAffinity.countPod(pod, change);
  }

  #retryFailed(): void {
    if (this.#queue.isEmpty) return;
    const { cause, now } = this.cluster.clock;
    this.#retry ??= { cause };
    this.#cycle.setNoLaterThan(now);
  }

  #scheduleDue(): void {
    const retry = this.#retry;
    this.#retry = undefined;
    for (const batch of this.#queue.takeDue(retry !== undefined)) {
      if (batch.sample.spec.schedulingGates?.length) this.#reportGated(batch, retry?.cause);
      else this.#schedule(batch, retry?.cause);
    }
  }

  #schedule(batch: Batch, retryCause: Cause): void {
    const { sample, pods } = batch;
    const { api, rules } = this.cluster;
    const volumes = this.#volumes.check(sample);
    if (volumes && "blocked" in volumes)
      return this.#report(batch, describeBlock(sample, volumes.blocked, api.nodes.size, rules), retryCause);

    const exclusions = this.#antiAffinity.exclusionsFor(sample);
    const filter = filterFor(sample.spec, exclusions, volumes, rules);
    const nodes = bestNodes(this.#cache, sample, pods.size, filter);
    for (const pod of this.#latestPods(batch, pods.keys(), retryCause)) {
      const best = nodes.next();
      if (best.done) return this.#fail(batch, filter, retryCause);
      this.#bind(pod, best.value);
      exclusions.placed(best.value);
    }
  }

  /** The newest version of each pod, with the clock's cause set to what brought it here. */
  *#latestPods(batch: Batch, uids: Iterable<string>, retryCause: Cause): Generator<Pod> {
    const { api, clock } = this.cluster;
    for (const uid of uids) {
      const pod = api.byUid<Pod>(uid);
      clock.continueBecause(batch.unreported.has(uid) ? batch.pods.get(uid) : retryCause);
      if (pod) yield pod;
    }
  }

  #bind(pod: Pod, node: Node): void {
    const { api } = this.cluster;
    noteUnmodelled(this.cluster, pod);
    noteIgnoredPreference(this.cluster, pod, node);
    const { name } = node.metadata;
    this.#volumes.reserve(pod, node);
    const bound = api.bind(pod, name, this.#statusWith(pod, { status: "True" }));
    const message = `Successfully assigned ${pod.metadata.namespace}/${pod.metadata.name} to ${name}`;
    api.events.record(bound, { source, type: "Normal", reason: "Scheduled", message });
  }

  #reportGated(batch: Batch, retryCause: Cause): void {
    const condition = { status: "False", reason: "SchedulingGated", message: GATED } as const;
    for (const pod of this.#latestPods(batch, batch.unreported, retryCause))
      this.cluster.api.updateStatus(pod, this.#statusWith(pod, condition));
    batch.unreported.clear();
  }

  #fail(batch: Batch, filter: Filter, retryCause: Cause): void {
    const rejections: Rejection[] = [];
    const crowded: Node[] = [];
    for (const info of this.#cache.byLoad()) {
      const rejection = filter(info);
      if (rejection) rejections.push(rejection);
      if (rejection?.isCrowded && info.node) crowded.push(info.node);
    }
    this.#report(batch, describeFailure(batch.sample, rejections, this.cluster.rules), retryCause, crowded);
  }

  /** @param crowded The nodes that were too full, if it came to looking at nodes. */
  #report(batch: Batch, message: string, retryCause: Cause, crowded?: readonly Node[]): void {
    const { api } = this.cluster;
    const uids = message === batch.failure ? [...batch.unreported] : [...batch.pods.keys()];
    const mightPreempt = crowded && uids.length > 0 && couldPreempt(this.cluster, batch.sample, crowded);
    for (const pod of this.#latestPods(batch, uids, retryCause)) {
      if (crowded) noteUnmodelled(this.cluster, pod);
      if (mightPreempt) notePreemption(this.cluster, pod);
      api.updateStatus(pod, this.#statusWith(pod, { status: "False", reason: "Unschedulable", message }));
      api.events.record(pod, { source, type: "Warning", reason: "FailedScheduling", message });
    }
    batch.failure = message;
    batch.unreported.clear();
  }

  #statusWith(pod: Pod, condition: Omit<Condition, "type">): PodStatus {
    const scheduled = { type: "PodScheduled", lastProbeTime: null, ...condition };
    return withCondition(pod.status, scheduled, this.cluster.clock.wallTime);
  }
}

import type { Cluster } from "../../apiserver/cluster";
import type { Cause, Timer } from "../../clock/clock";
import { withCondition } from "../../objects/conditions";
import { isActive, isTerminal, isTerminating } from "../../objects/pod";
import type { Condition, Node, Pod, PodStatus } from "../../objects/types";
import { AntiAffinity } from "./anti-affinity";
import { describeFailure } from "./diagnosis";
import { filterFor, type Filter, type Misfit } from "./filters";
import { NodeBooks } from "./node-books";
import { bestNodes } from "./ranking";
import { SchedulingQueue, type Batch } from "./scheduling-queue";
import { couldPreempt, noteIgnoredPreference, notePreemption, noteUnmodelled } from "./unmodelled";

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
  readonly #books = new NodeBooks();
  readonly #antiAffinity: AntiAffinity;
  readonly #queue: SchedulingQueue;
  readonly #cycle: Timer;
  /** Set if the pods that found no node should try again. */
  #room: { readonly cause: Cause } | undefined;

  constructor(private readonly cluster: Cluster) {
    const { api, clock } = cluster;
    this.#antiAffinity = new AntiAffinity(api);
    this.#queue = new SchedulingQueue(clock);
    this.#cycle = clock.timer(() => this.#scheduleDue());
    api.nodes.watch((previous, current) => this.#onNode(previous, current));
    api.pods.watch((previous, current) => {
      if (!previous || !current || !isSameToScheduler(previous, current)) this.#onPod(previous, current);
    });
  }

  #onNode(previous: Node | undefined, current: Node | undefined): void {
    this.#books.setNode((current ?? previous)?.metadata.name ?? "", current);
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
    if (before) this.#books.countReplica(before, -1);
    if (before && !isInPlace) {
      this.#count(before, -1);
      this.#retryFailed();
    }
    if (after && !isInPlace) this.#count(after, 1);
    if (after) this.#books.countReplica(after, 1);

    if (previous && !previous.spec.nodeName) this.#queue.remove(previous);
    if (current && !current.spec.nodeName && isActive(current)) {
      this.#queue.add(current);
      this.#cycle.setNoLaterThan(this.cluster.clock.now);
    }
  }

  #count(pod: Pod, change: number): void {
    this.#books.countPod(pod, change);
    this.#antiAffinity.countPod(pod, change);
  }

  #retryFailed(): void {
    if (this.#queue.isEmpty) return;
    const { cause, now } = this.cluster.clock;
    this.#room ??= { cause };
    this.#cycle.setNoLaterThan(now);
  }

  #scheduleDue(): void {
    const room = this.#room;
    this.#room = undefined;
    for (const batch of this.#queue.takeDue(room !== undefined)) {
      if (batch.sample.spec.schedulingGates?.length) this.#holdBack(batch, room?.cause);
      else this.#schedule(batch, room?.cause);
    }
  }

  #schedule(batch: Batch, retryCause: Cause): void {
    const { sample, pods } = batch;
    const exclusions = this.#antiAffinity.exclusionsFor(sample);
    const filter = filterFor(sample.spec, exclusions, this.cluster.rules);
    const nodes = bestNodes(this.#books, sample, pods.size, filter);
    for (const pod of this.#each(batch, pods.keys(), retryCause)) {
      const best = nodes.next();
      if (best.done) return this.#fail(batch, filter, retryCause);
      this.#bind(pod, best.value);
      exclusions.placed(best.value);
    }
  }

  /** The newest version of each pod, with the clock's cause set to what brought it here. */
  *#each(batch: Batch, uids: Iterable<string>, retryCause: Cause): Generator<Pod> {
    const { api, clock } = this.cluster;
    for (const uid of uids) {
      const pod = api.byUid<Pod>(uid);
      clock.continueBecause(batch.untold.has(uid) ? batch.pods.get(uid) : retryCause);
      if (pod) yield pod;
    }
  }

  #bind(pod: Pod, node: Node): void {
    const { api } = this.cluster;
    noteUnmodelled(this.cluster, pod);
    noteIgnoredPreference(this.cluster, pod, node);
    const { name } = node.metadata;
    const bound = api.bind(pod, name, this.#statusWith(pod, { status: "True" }));
    const message = `Successfully assigned ${pod.metadata.namespace}/${pod.metadata.name} to ${name}`;
    api.events.record(bound, { source, type: "Normal", reason: "Scheduled", message });
  }

  #holdBack(batch: Batch, retryCause: Cause): void {
    const condition = { status: "False", reason: "SchedulingGated", message: GATED } as const;
    for (const pod of this.#each(batch, batch.untold, retryCause))
      this.cluster.api.updateStatus(pod, this.#statusWith(pod, condition));
    batch.untold.clear();
  }

  #fail(batch: Batch, filter: Filter, retryCause: Cause): void {
    const { api, rules } = this.cluster;
    const misfits: Misfit[] = [];
    const crowded: Node[] = [];
    for (const book of this.#books.byLoad()) {
      const misfit = filter(book);
      if (misfit) misfits.push(misfit);
      if (misfit?.isCrowded && book.node) crowded.push(book.node);
    }
    const message = describeFailure(batch.sample, misfits, rules);
    const uids = message === batch.failure ? [...batch.untold] : [...batch.pods.keys()];
    const mightPreempt = uids.length > 0 && couldPreempt(this.cluster, batch.sample, crowded);
    for (const pod of this.#each(batch, uids, retryCause)) {
      noteUnmodelled(this.cluster, pod);
      if (mightPreempt) notePreemption(this.cluster, pod);
      api.updateStatus(pod, this.#statusWith(pod, { status: "False", reason: "Unschedulable", message }));
      api.events.record(pod, { source, type: "Warning", reason: "FailedScheduling", message });
    }
    batch.failure = message;
    batch.untold.clear();
  }

  #statusWith(pod: Pod, condition: Omit<Condition, "type">): PodStatus {
    const scheduled = { type: "PodScheduled", lastProbeTime: null, ...condition };
    return withCondition(pod.status, scheduled, this.cluster.clock.wallTime);
  }
}

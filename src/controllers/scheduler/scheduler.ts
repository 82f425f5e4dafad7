import type { Cluster } from "../../apiserver/cluster";
import type { Cause, Timer } from "../../clock/clock";
import { MINUTE } from "../../clock/duration";
import { Grid } from "../../clock/grid";
import { isActive, isTerminal, isTerminating } from "../../objects/pod";
import type { Resources } from "../../objects/quantity";
import type { Node, Pod } from "../../objects/types";
import { chargedRequests } from "../../objects/usage";
import { StatedTerms } from "./affinity-terms";
import { SchedulerCache } from "./cache";
import { Census, isPlaced } from "./census";
import type { SchedulerState } from "./fit";
import { Nominations } from "./nominations";
import { SchedulingCycle } from "./scheduling-cycle";
import { SchedulingQueue, type Batch, type Wait } from "./scheduling-queue";
import { VolumePlacement } from "./volumes";

function ifPlaced(pod: Pod | undefined): Pod | undefined {
  return pod && isPlaced(pod) ? pod : undefined;
}

function ifWaiting(pod: Pod | undefined): Pod | undefined {
  return pod && !pod.spec.nodeName && isActive(pod) ? pod : undefined;
}

function isSameSize(a: Resources, b: Resources): boolean {
  return a === b || (a.size === b.size && [...a].every(([name, { nanos }]) => b.get(name)?.nanos === nanos));
}

/** Whether the pod takes the same from its node, and means the same to other pods' terms. */
function takesSameRoom(a: Pod, b: Pod): boolean {
  return (
    a.spec === b.spec && a.metadata.labels === b.metadata.labels && isSameSize(chargedRequests(a), chargedRequests(b))
  );
}

function isSameToScheduler(a: Pod, b: Pod): boolean {
  return (
    takesSameRoom(a, b) &&
    a.metadata.ownerReferences === b.metadata.ownerReferences &&
    a.status.nominatedNodeName === b.status.nominatedNodeName &&
    isTerminal(a) === isTerminal(b) &&
    isTerminating(a) === isTerminating(b)
  );
}

/** Follows the cluster, and gives each pod a turn in the instant of its creation, and again when room may have appeared. */
export class Scheduler {
  readonly #state: SchedulerState;
  readonly #queue: SchedulingQueue;
  readonly #cycle: SchedulingCycle;
  readonly #nextCycle: Timer;
  /** Set if the pods that found no node should try again. */
  #retry: { readonly cause: Cause } | undefined;
  readonly #lateRetries = new Map<Batch, Timer>();

  constructor(private readonly cluster: Cluster) {
    const { api, clock } = cluster;
    const census = new Census(api);
    const statedTerms = new StatedTerms(census);
    this.#state = { cluster, census, statedTerms, cache: new SchedulerCache(), nominations: new Nominations() };
    this.#queue = new SchedulingQueue(clock);
    this.#nextCycle = clock.timer(() => this.#scheduleDue());
    api.nodes.watch((previous, current) => this.#onNode(previous, current));
    const volumes = new VolumePlacement(cluster, () => this.#retryFailed());
    this.#cycle = new SchedulingCycle(this.#state, this.#queue, volumes);
    api.pods.watch((previous, current) => {
      if (previous && current && isSameToScheduler(previous, current)) return;
      this.#onPlacedPod(ifPlaced(previous), ifPlaced(current));
      this.#onWaitingPod(previous, current);
    });
  }

  #onNode(previous: Node | undefined, current: Node | undefined): void {
    this.#state.cache.setNode((current ?? previous)?.metadata.name ?? "", current);
    if (
      previous?.spec !== current?.spec ||
      previous?.metadata.labels !== current?.metadata.labels ||
      previous?.status.allocatable !== current?.status.allocatable
    )
      this.#retryFailed();
  }

  #onPlacedPod(before: Pod | undefined, after: Pod | undefined): void {
    const isInPlace = before !== undefined && after !== undefined && takesSameRoom(before, after);
    if (before) this.#countPeer(before, -1);
    if (before && !isInPlace) {
      this.#countRoom(before, -1);
      this.#retryFailed();
    }
    if (after && !isInPlace) this.#countRoom(after, 1);
    if (after) this.#countPeer(after, 1);

    if (this.#queue.waits.size === 0 || !after) return;
    if (!before) for (const [batch] of this.#awaiting(after)) this.#wake(batch);
    else if (isTerminating(after)) for (const [batch, wait] of this.#awaiting(before)) this.#wakeLate(batch, wait);
  }

  #onWaitingPod(previous: Pod | undefined, current: Pod | undefined): void {
    const { nominations } = this.#state;
    const [before, after] = [ifWaiting(previous), ifWaiting(current)];
    if (before) {
      this.#queue.remove(before);
      nominations.remove(before);
    }
    if (after) {
      this.#queue.add(after);
      nominations.add(after);
      this.#nextCycle.setNoLaterThan(this.cluster.clock.now);
    }
    const held = before?.status.nominatedNodeName;
    if (held && !after?.status.nominatedNodeName && current?.spec.nodeName !== held) this.#retryFailed();
  }

  #countRoom(pod: Pod, change: number): void {
    this.#state.cache.countPod(pod, change);
    this.#state.statedTerms.countPod(pod, change);
  }

  #countPeer(pod: Pod, change: number): void {
    this.#state.cache.countReplica(pod, change);
    this.#state.census.countPod(pod, change);
  }

  #awaiting(pod: Pod): [Batch, Wait][] {
    const { census } = this.#state;
    return [...this.#queue.waits].filter(([, { awaited }]) => awaited.some((each) => census.selects(each, pod)));
  }

  #wake(batch: Batch): void {
    this.#queue.wake(batch);
    this.#nextCycle.setNoLaterThan(this.cluster.clock.now);
  }

  /** A pod that begins to terminate leaves a spread but wakes nobody, so only the queue's periodic retry finds out. */
  #wakeLate(batch: Batch, { since }: Wait): void {
    if (this.#lateRetries.has(batch)) return;
    const { clock, rules } = this.cluster;
    const retries = new Grid(since, rules.schedulerRetriesLessOften ? 5 * MINUTE : MINUTE);
    const timer = clock.timer(() => {
      this.#lateRetries.delete(batch);
      if (batch.pods.size > 0) this.#wake(batch);
    });
    this.#lateRetries.set(batch, timer.set(retries.after(clock.now)));
  }

  #retryFailed(): void {
    if (this.#queue.isEmpty) return;
    const { cause, now } = this.cluster.clock;
    this.#retry ??= { cause };
    this.#nextCycle.setNoLaterThan(now);
  }

  #scheduleDue(): void {
    const retry = this.#retry;
    this.#retry = undefined;
    for (const [batch, cause] of this.#queue.takeDue(retry)) {
      this.#lateRetries.get(batch)?.set(Infinity);
      this.#lateRetries.delete(batch);
      this.#cycle.run(batch, cause);
    }
  }
}

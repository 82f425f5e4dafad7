import type { Cause } from "../../clock/clock";
import { priorityOf } from "../../objects/pod";
import type { Pod } from "../../objects/types";
import { describeBlock, describeFailure } from "./diagnosis";
import type { Rejection } from "./filters";
import { Fit, type SchedulerState } from "./fit";
import { type KnownNode } from "./node-info";
import { planPreemption, preempt, refusalByPolicy, type Prospects } from "./preemption";
import { Ranking } from "./ranking";
import { bind, nominate, reportUnschedulable } from "./reporter";
import type { Batch, SchedulingQueue } from "./scheduling-queue";
import { noteUnmodelled } from "./unmodelled";
import type { Candidate } from "./victims";
import type { VolumePlacement } from "./volumes";

/** One turn of a batch: each of its pods is bound, or preempts others, or is told why it waits. */
export class SchedulingCycle {
  readonly #ranking: Ranking;

  constructor(
    private readonly state: SchedulerState,
    private readonly queue: SchedulingQueue,
    private readonly volumes: VolumePlacement,
  ) {
    this.#ranking = new Ranking(state);
  }

  run(batch: Batch, retryCause: Cause): void {
    if (batch.sample.spec.schedulingGates?.length) {
      batch.unreported.clear();
      return;
    }
    const prospects: Prospects = new Map();
    for (const first of this.#latestPods(batch, batch.pods.keys(), retryCause))
      if (this.#attempt(batch, first, retryCause, prospects) === "stuck") return;
  }

  /** The newest version of each pod, with the clock's cause set to what brought it here. */
  *#latestPods(batch: Batch, uids: Iterable<string>, retryCause: Cause): Generator<Pod> {
    const { api, clock } = this.state.cluster;
    for (const uid of uids) {
      const pod = api.byUid<Pod>(uid);
      clock.continueBecause(batch.unreported.has(uid) ? batch.pods.get(uid) : retryCause);
      if (pod) yield pod;
    }
  }

  /** Places the first pod, and as many more as the same look at the cluster holds for. */
  #attempt(batch: Batch, first: Pod, retryCause: Cause, prospects: Prospects): "stuck" | undefined {
    const { cluster } = this.state;
    const volumes = this.volumes.check(first);
    if (volumes && "blocked" in volumes) {
      const { api, rules } = cluster;
      const message = describeBlock(volumes.blocked, api.nodes.size, refusalByPolicy(first, rules)?.why, rules);
      this.#report(batch, message, retryCause);
      this.#dropNomination(first, message);
      return "stuck";
    }

    const fit = new Fit(this.state, first, volumes);
    // A claim that one pod has taken may be closed to the next.
    const uids = volumes ? [first.metadata.uid] : batch.pods.keys();
    const nodes = this.#ranking.bestNodes(fit, volumes ? 1 : batch.pods.size);
    for (const pod of this.#latestPods(batch, uids, retryCause)) {
      const best = nodes.next();
      if (best.done) return this.#fail(batch, pod, fit, retryCause, prospects);
      noteUnmodelled(cluster, pod);
      if (volumes) this.volumes.reserve(pod, best.value);
      bind(cluster, pod, best.value.metadata.name);
      fit.countPod(pod, best.value, 1);
      prospects.clear();
    }
    return undefined;
  }

  #fail(batch: Batch, pod: Pod, fit: Fit, retryCause: Cause, prospects: Prospects): "stuck" | undefined {
    const { cache, cluster } = this.state;
    const rejections = new Map<KnownNode, Rejection>();
    for (const info of cache.nodes) {
      const rejection = fit.reject(info);
      if (rejection) rejections.set(info, rejection);
    }
    const plan = planPreemption(this.state, fit, rejections, prospects);
    const message = describeFailure([...rejections.values()], "why" in plan ? plan.why : undefined, cluster.rules);
    if ("victims" in plan) {
      this.#preempt(pod, plan, message);
      // Victims bear on other nodes only through a spread, from which they drop out at once, or by having gone.
      const isLocal = fit.awaited.length === 0 && plan.victims.every((victim) => cluster.api.latest(victim.pod));
      if (isLocal) prospects.delete(plan.node);
      else prospects.clear();
      this.#awaitOthers(pod, fit);
      return undefined;
    }
    this.#report(batch, message, retryCause);
    if (!plan.keepsNomination) this.#dropNomination(pod, message);
    this.#awaitOthers(pod, fit);
    return "stuck";
  }

  #preempt(pod: Pod, plan: Candidate, message: string): void {
    const { cluster, nominations } = this.state;
    noteUnmodelled(cluster, pod);
    reportUnschedulable(cluster, pod, message);
    preempt(cluster, pod, plan);
    for (const other of nominations.on(plan.node))
      if (priorityOf(other) < priorityOf(pod)) nominate(cluster, other, undefined);
    nominate(cluster, pod, plan.node);

    const batch = this.queue.batchOf(pod);
    if (!batch) return;
    this.queue.settle(batch, message);
    // Victims with no grace have gone already, and the pods behind this one in the queue must not take their place.
    if (plan.victims.every((victim) => !cluster.api.latest(victim.pod))) this.run(batch, cluster.clock.cause);
  }

  #dropNomination(pod: Pod, message: string): void {
    if (!pod.status.nominatedNodeName) return;
    nominate(this.state.cluster, pod, undefined);
    const batch = this.queue.batchOf(pod);
    if (batch?.pods.size === 1) this.queue.settle(batch, message);
  }

  #awaitOthers(pod: Pod, { awaited }: Fit): void {
    const batch = this.queue.batchOf(pod);
    if (batch && awaited.length > 0) this.queue.waits.set(batch, { awaited, since: this.state.cluster.clock.now });
  }

  #report(batch: Batch, message: string, retryCause: Cause): void {
    const { cluster } = this.state;
    const uids = message === batch.failure ? [...batch.unreported] : [...batch.pods.keys()];
    for (const pod of this.#latestPods(batch, uids, retryCause)) {
      noteUnmodelled(cluster, pod);
      reportUnschedulable(cluster, pod, message);
    }
    this.queue.settle(batch, message);
  }
}

import type { LiveObject } from "../../apiserver/collection";
import { controllerOf, isTerminal } from "../../objects/pod";
import type { Kinds, KubeObject, Node, Pod } from "../../objects/types";
import type { ControlPlane } from "../control-plane";
import { startGarbageCollector } from "../garbage-collector";
import { WorkQueue } from "../work-queue";
import { Adoption } from "./adoption";
import { DaemonSetReconciler } from "./daemon-set/daemon-set";
import { DeploymentReconciler } from "./deployment/deployment";
import { CronJobReconciler } from "./job/cron-job";
import { JobReconciler } from "./job/job";
import { stopTrackingOrphans } from "./job/tracking";
import type { Reconciler } from "./reconciler";
import { ReplicaSetReconciler } from "./replica-set";
import { StatefulSetReconciler } from "./stateful-set/stateful-set";
import { ignoreReplicationControllers, startAutoscalers } from "./unmodelled";

type ReconcilerClass<T extends KubeObject> = new (
  cluster: ControlPlane,
  queue: WorkQueue<Reconciler>,
  live: LiveObject<T>,
) => Reconciler<T>;

/** Gives each workload a reconciler, and tells it of the changes that concern it. */
class WorkloadControllers {
  /** By the workload's UID. */
  readonly #reconcilers = new Map<string, Reconciler>();
  readonly #queue: WorkQueue<Reconciler>;
  readonly #adoptions: readonly Adoption[];
  #syncing: Reconciler | undefined;

  constructor(private readonly cluster: ControlPlane) {
    const { api, clock } = cluster;
    const wake = (uid: string): void => this.#reconcilers.get(uid)?.claimIsDue();
    this.#queue = new WorkQueue(clock, (reconciler) => this.#sync(reconciler));
    this.#adoptions = [
      new Adoption(cluster, "Pod", ["ReplicaSet", "StatefulSet", "DaemonSet", "Job"], wake),
      new Adoption(cluster, "ReplicaSet", ["Deployment"], wake),
    ];
    api.watch((previous, current) => this.#tellController(previous, current));
    api.pods.watch((previous, current) => this.#tellDeployment(previous, current));
    api.nodes.watch((previous, current) => this.#tellDaemonSets(previous, current));
  }

  reconcile<Kind extends keyof Kinds>(kind: Kind, Class: ReconcilerClass<Kinds[Kind]>): void {
    this.cluster.api.of(kind).watch((previous, current) => {
      const uid = (current ?? previous)?.metadata.uid ?? "";
      const live = this.cluster.api.live(uid) as LiveObject<Kinds[Kind]> | undefined;
      if (!previous && live) this.#reconcilers.set(uid, new Class(this.cluster, this.#queue, live));
      const reconciler = this.#reconcilers.get(uid);
      if (!current) {
        reconciler?.cancelDelayedSync();
        this.#reconcilers.delete(uid);
      } else if (reconciler !== this.#syncing) reconciler?.syncNow();
    });
  }

  isWaiting({ metadata }: KubeObject): boolean {
    return this.#reconcilers.get(metadata.uid)?.isWaiting ?? false;
  }

  #sync(reconciler: Reconciler): void {
    if (reconciler.live.gone) return;
    this.#syncing = reconciler;
    try {
      for (const adoption of this.#adoptions) adoption.claimFor(reconciler.object);
      reconciler.sync();
    } finally {
      this.#syncing = undefined;
    }
  }

  #controllerOf(object: KubeObject | undefined): Reconciler | undefined {
    const owner = object && controllerOf(object);
    return owner && this.#reconcilers.get(owner.uid);
  }

  #tellController(previous: KubeObject | undefined, current: KubeObject | undefined): void {
    const [before, after] = [this.#controllerOf(previous), this.#controllerOf(current)];
    if (before === after) return after?.dependentChanged(previous, current);
    before?.dependentChanged(previous, undefined);
    after?.dependentChanged(undefined, current);
  }

  /** A Deployment hears of a pod only when it is removed, or when nothing but a finalizer keeps it. */
  #tellDeployment(previous: Pod | undefined, current: Pod | undefined): void {
    if (current && !(isTerminal(current) && current.metadata.finalizers)) return;
    const deployment = this.#controllerOf(this.#controllerOf(previous)?.object);
    if (deployment instanceof DeploymentReconciler) deployment.podRemoved();
  }

  #tellDaemonSets(previous: Node | undefined, current: Node | undefined): void {
    const isAlike = previous?.metadata.labels === current?.metadata.labels && previous?.spec === current?.spec;
    if (isAlike) return;
    for (const { metadata } of this.cluster.api.of("DaemonSet").list()) {
      const set = this.#reconcilers.get(metadata.uid);
      if (set instanceof DaemonSetReconciler) set.nodeChanged((current ?? previous)?.metadata.name ?? "");
    }
  }
}

export type Workloads = Pick<WorkloadControllers, "isWaiting">;

export function startWorkloadControllers(cluster: ControlPlane): Workloads {
  const controllers = new WorkloadControllers(cluster);
  controllers.reconcile("ReplicaSet", ReplicaSetReconciler);
  controllers.reconcile("Deployment", DeploymentReconciler);
  controllers.reconcile("StatefulSet", StatefulSetReconciler);
  controllers.reconcile("DaemonSet", DaemonSetReconciler);
  controllers.reconcile("Job", JobReconciler);
  controllers.reconcile("CronJob", CronJobReconciler);
  stopTrackingOrphans(cluster);
  startGarbageCollector(cluster);
  startAutoscalers(cluster);
  ignoreReplicationControllers(cluster);
  return controllers;
}

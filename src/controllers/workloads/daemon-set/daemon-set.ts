import { MINUTE, SECOND } from "../../../clock/duration";
import { isActive, isReady, isTerminal, isTerminating } from "../../../objects/pod";
import type { DaemonSet, Pod, PodTemplateSpec } from "../../../objects/types";
import { availableFrom } from "../availability";
import { backOff } from "../backoff";
import { setMember, PriorityQueue, FlagCounts } from "../collections";
import { daemonTemplate, pinnedTo, placementOn, targetNode, type Placement } from "./pods";
import { PodOwner } from "../pod-owner";
import { RevisionHistory, REVISION_HASH } from "../revisions";
import { scaled } from "../templates";

const LONGEST_BACK_OFF = 15 * MINUTE;

type NodeFlag =
  | "desired"
  | "scheduled"
  | "misscheduled"
  | "updated"
  | "ready"
  | "available"
  /** Counts against `maxUnavailable`, or with a surge against `maxSurge`. */
  | "busy"
  /** Has no pod, and gets none until a terminating one has gone. */
  | "blocked";

/** Works node by node, and only on the nodes where something has changed. */
export class DaemonSetReconciler extends PodOwner<DaemonSet> {
  readonly #history = new RevisionHistory(this.api, REVISION_HASH);
  /** The spec that the fields below were worked out under, and what follows from it. */
  #spec: DaemonSet["spec"] | undefined;
  #template: PodTemplateSpec = this.object.spec.template;
  #templateGeneration = 0;

  // What a sync needs to know, kept up to date. All of it is by the node's name.
  /** Oldest first. */
  readonly #pods = new Map<string, readonly Pod[]>();
  readonly #changed = new Set<string>();
  /** To be looked at again, by wall-clock time: a pod becomes available, or a back-off ends. */
  readonly #due = new PriorityQueue<string>();
  readonly #totals = new FlagCounts<string, NodeFlag>();
  /** Nodes that need a pod now. */
  readonly #needPod = new Set<string>();
  /** Nodes whose one pod is old and available, and so waits its turn in a rolling update. */
  readonly #outdated = new Set<string>();
  /** Nodes whose failed pod is not deleted until a back-off has passed. */
  readonly #heldBack = new Set<string>();
  readonly #failures = new Map<string, { readonly count: number; readonly lastAt: number }>();

  nodeChanged(node: string): void {
    this.#changed.add(node);
    this.syncNow();
  }

  protected podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    const pod = current ?? previous;
    const node = pod && targetNode(pod);
    if (!node) return;
    const pods = [...(this.#pods.get(node) ?? [])];
    const index = pods.findIndex(({ metadata }) => metadata.uid === pod.metadata.uid);
    const isOverlooked = isTerminal(pod) && isTerminating(pod) && this.rules.daemonSetOverlooksEndedPods;
    pods.splice(index < 0 ? pods.length : index, 1, ...(current && !isOverlooked ? [current] : []));
    if (pods.length > 0) this.#pods.set(node, pods);
    else this.#pods.delete(node);
    this.nodeChanged(node);
  }

  protected syncPods(): void {
    this.cancelDelayedSync();
    if (this.object.spec !== this.#spec) this.#observeSpec();
    for (const node of this.#due.takeUpTo(this.clock.wallTime)) this.#changed.add(node);
    this.#visitChanged();
    if (!isTerminating(this.object)) {
      this.#createMissing();
      this.#visitChanged();
      if (this.#needPod.size === 0) this.#roll();
      this.#visitChanged();
    }
    this.decide(this.#describeWait());
    this.#updateStatus();
    this.syncAtWallTime(this.#due.lowest);
  }

  get #hash(): string | undefined {
    return this.#template.metadata.labels?.[REVISION_HASH];
  }

  get #surges(): boolean {
    return scaled(this.object.spec.updateStrategy.rollingUpdate?.maxSurge ?? 0, 1, Math.ceil) > 0;
  }

  #observeSpec(): void {
    const { spec } = this.object;
    if (spec.template !== this.#spec?.template) {
      const hash = this.#history.record(this.object).metadata.labels?.[REVISION_HASH] ?? "";
      this.#template = daemonTemplate(spec.template, hash, ++this.#templateGeneration);
      this.#failures.clear();
    }
    this.#spec = spec;
    for (const { metadata } of this.api.nodes.list()) this.#changed.add(metadata.name);
  }

  /** Deleting a pod changes its node again, which is then visited once more. */
  #visitChanged(): void {
    for (const node of this.#changed) {
      this.#changed.delete(node);
      const placement = placementOn(this.api.nodes.get(undefined, node), this.#template.spec);
      const pods = this.#pods.get(node) ?? [];
      this.#classify(node, placement, pods);
      if (!isTerminating(this.object)) this.#deleteUnwanted(node, placement, pods);
    }
  }

  #isNew(pod: Pod): boolean {
    return pod.metadata.labels?.[REVISION_HASH] === this.#hash;
  }

  #availableFrom(pod: Pod): number {
    return availableFrom(pod, this.object.spec.minReadySeconds);
  }

  #isAvailable(pod: Pod | undefined): boolean {
    return pod !== undefined && this.#availableFrom(pod) <= this.clock.wallTime;
  }

  /** Puts a node in each of the sets and counts where it belongs, and takes it out of the others. */
  #classify(node: string, placement: Placement, pods: readonly Pod[]): void {
    const desired = placement === "runs";
    const surges = this.#surges;
    const [oldest] = pods;
    const staying = pods.filter((pod) => !isTerminating(pod));
    const newPod = staying.find((pod) => this.#isNew(pod));
    const oldPod = staying.find((pod) => !this.#isNew(pod));
    const isOutdated = desired && !newPod && oldPod !== undefined;
    // With a surge, nothing waits for an old pod that is terminating or of no use.
    const needsPod = surges ? !pods.some(isActive) || (isOutdated && !this.#isAvailable(oldPod)) : !oldest;
    const isBusy = surges ? !!newPod && !!oldPod : staying.length !== 1 || !this.#isAvailable(staying[0]);

    const flags = {
      desired,
      scheduled: desired && !!oldest,
      misscheduled: !desired && this.api.nodes.get(undefined, node) !== undefined,
      updated: desired && !!oldest && this.#isNew(oldest),
      ready: desired && !!oldest && isReady(oldest),
      available: desired && this.#isAvailable(oldest),
      busy: desired && isBusy,
      blocked: desired && !needsPod && staying.length === 0,
    };
    this.#totals.set(node, desired || oldest ? flags : undefined);
    setMember(this.#needPod, node, desired && needsPod);
    setMember(this.#outdated, node, isOutdated && this.#isAvailable(oldPod));
    const notYetAvailable = pods.map((pod) => this.#availableFrom(pod)).filter((from) => from > this.clock.wallTime);
    const dueAt = Math.min(...notYetAvailable);
    this.#due.set(node, dueAt === Infinity ? undefined : dueAt);
    this.#heldBack.delete(node);
    if (placement === "none") this.#failures.delete(node);
  }

  /** Deletes the pods of one node that need no turn in a rolling update. */
  #deleteUnwanted(node: string, placement: Placement, pods: readonly Pod[]): void {
    const staying = pods.filter((pod) => !isTerminating(pod));
    if (placement === "none") {
      // The pods that were placed on a Node that has been deleted are left to the pod GC.
      const exists = this.api.nodes.get(undefined, node) !== undefined;
      for (const pod of staying) if (exists || !pod.spec.nodeName) this.deletePod(pod);
      return;
    }
    for (const pod of staying) {
      if (pod.status.phase === "Failed") this.#deleteFailed(node, pod);
      else if (pod.status.phase === "Succeeded" && this.rules.daemonSetReplacesSucceededPods)
        this.#deleteSucceeded(node, pod);
    }
    const running = staying.filter((pod) => !isTerminal(pod));
    const kept = this.#podsToKeep(running, placement);
    for (const pod of running) if (!kept.includes(pod)) this.deletePod(pod);
  }

  #podsToKeep(running: readonly Pod[], placement: Placement): (Pod | undefined)[] {
    const [oldest] = running;
    if (!this.#surges) {
      const rolls = placement === "runs" && this.object.spec.updateStrategy.type === "RollingUpdate";
      return rolls && oldest && !this.#isNew(oldest) && !this.#isAvailable(oldest) ? [] : [oldest];
    }
    const newPod = running.find((pod) => this.#isNew(pod));
    const oldPod = running.find((pod) => !this.#isNew(pod));
    const isReplaced = newPod && oldPod && (this.#isAvailable(newPod) || !isReady(oldPod));
    return isReplaced ? [newPod] : [newPod, oldPod];
  }

  #deleteFailed(node: string, pod: Pod): void {
    const { wallTime } = this.clock;
    const last = this.#failures.get(node);
    const notBefore = last ? last.lastAt + backOff(last.count, SECOND, LONGEST_BACK_OFF) : 0;
    if (wallTime < notBefore) {
      this.#heldBack.add(node);
      return this.#due.set(node, notBefore);
    }
    const isRecent = last && wallTime - last.lastAt <= 2 * LONGEST_BACK_OFF;
    this.#failures.set(node, { count: isRecent ? last.count + 1 : 1, lastAt: wallTime });
    const { namespace, name } = pod.metadata;
    const message = `Found failed daemon pod ${namespace}/${name} on node ${node}, will try to kill it`;
    this.event("Warning", "FailedDaemonPod", message);
    this.deletePod(pod);
  }

  #deleteSucceeded(node: string, pod: Pod): void {
    const { namespace, name } = pod.metadata;
    const message = `Found succeeded daemon pod ${namespace}/${name} on node ${node}, will try to delete it`;
    this.event("Normal", "SucceededDaemonPod", message);
    this.deletePod(pod);
  }

  #createOn(node: string): boolean {
    return this.createPod(this.#template, { spec: { affinity: pinnedTo(node, this.#template.spec) } });
  }

  #createMissing(): void {
    const nodes = this.#needPod.values();
    this.slowStart(this.#needPod.size, () => this.#createOn(nodes.next().value ?? ""));
  }

  #roll(): void {
    const { rollingUpdate } = this.object.spec.updateStrategy;
    if (!rollingUpdate) return;
    const surges = this.#surges;
    const limit = scaled(
      surges ? rollingUpdate.maxSurge : rollingUpdate.maxUnavailable,
      this.#totals.count("desired"),
      Math.ceil,
    );
    let room = Math.max(1, limit) - this.#totals.count("busy");
    for (const node of this.#outdated) {
      if (room-- <= 0) return;
      if (!surges) for (const pod of this.#pods.get(node)?.filter(isActive) ?? []) this.deletePod(pod);
      else if (!this.#createOn(node)) return;
    }
  }

  #describeWait(): string | undefined {
    if (this.#totals.count("blocked") > 0) return "A node's new pod is created only once its terminating one has gone.";
    if (this.#heldBack.size > 0) return "A node's pods keep failing, so the last is replaced only after a back-off.";
    if (this.#outdated.size === 0) return undefined;
    return this.object.spec.updateStrategy.type === "OnDelete"
      ? "The update strategy is OnDelete, so a pod gets the new template only when it is deleted."
      : "The rolling update goes on to the next node only when more of the pods are available.";
  }

  #updateStatus(): void {
    const totals = this.#totals;
    const before = this.object.status;
    const { status } = this.api.updateStatus(this.object, {
      currentNumberScheduled: totals.count("scheduled"),
      numberMisscheduled: totals.count("misscheduled"),
      desiredNumberScheduled: totals.count("desired"),
      numberReady: totals.count("ready"),
      observedGeneration: this.object.metadata.generation,
      updatedNumberScheduled: totals.count("updated") || undefined,
      numberAvailable: totals.count("available") || undefined,
      numberUnavailable: totals.count("desired") - totals.count("available") || undefined,
    });
    const isRolledOut = (each: DaemonSet["status"]): boolean =>
      (each.updatedNumberScheduled ?? 0) === each.desiredNumberScheduled;
    if (status.observedGeneration !== before.observedGeneration || (isRolledOut(status) && !isRolledOut(before)))
      this.#pruneHistory();
  }

  #pruneHistory(): void {
    const inUse = new Set([...this.#pods.values()].flat().map((pod) => pod.metadata.labels?.[REVISION_HASH]));
    this.#history.prune(this.object.spec.revisionHistoryLimit, ({ metadata }) =>
      inUse.has(metadata.labels?.[REVISION_HASH]),
    );
  }
}

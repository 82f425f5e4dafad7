import { HOUR, MINUTE, SECOND } from "../../../clock/duration";
import { isActive, isReady, isTerminal, isTerminating } from "../../../objects/pod";
import type { DaemonSet, Node, Pod, PodTemplateSpec } from "../../../objects/types";
import { availableFrom, recheckDelay } from "../availability";
import { backOff } from "../backoff";
import { setMember, PriorityQueue, FlagCounts } from "../collections";
import { daemonTemplate, isUpToDate, oldestFirst, pinnedTo, placementOn, targetNode, type Placement } from "./pods";
import { PodOwner } from "../pod-owner";
import { RevisionHistory, REVISION_HASH } from "../revisions";
import { scaled } from "../templates";

const LONGEST_BACK_OFF = 15 * MINUTE;
/** kube-controller-manager's --min-resync-period. */
const RESYNC_PERIOD = 12 * HOUR;

type NodeFlag =
  | "desired"
  | "scheduled"
  | "misscheduled"
  | "updated"
  | "ready"
  | "available"
  /** Has an available pod that is not terminating, whether or not it should. */
  | "serving"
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

  // What a sync needs to know, kept up to date. All of it is by the node's name.
  /** Oldest first. */
  readonly #pods = new Map<string, readonly Pod[]>();
  readonly #changed = new Set<string>();
  /** To be looked at again by the first sync after a wall-clock time: a pod becomes available, or a back-off ends. */
  readonly #due = new PriorityQueue<string>();
  readonly #totals = new FlagCounts<string, NodeFlag>();
  /** Nodes that need a pod now. */
  readonly #needPod = new Set<string>();
  /** Nodes whose one pod is old and available, and so waits its turn in a rolling update. */
  readonly #outdated = new Set<string>();
  /** Such nodes that are to get no new pod. A surge deals with them apart. */
  readonly #retiring = new Set<string>();
  /** Nodes whose failed pod is not deleted until a back-off has passed, and its length. */
  readonly #heldBack = new Map<string, number>();
  readonly #failures = new Map<string, { readonly count: number; readonly lastAt: number }>();

  nodeChanged(name: string): void {
    this.#changed.add(name);
    const node = this.api.nodes.get(undefined, name);
    if (node && (!this.rules.daemonSetWakesOnlyForWork || this.#hasWorkOn(node))) this.syncNow();
  }

  #hasWorkOn(node: Node): boolean {
    const placement = placementOn(node, this.#template.spec);
    const hasPod = this.#pods.get(node.metadata.name)?.some(({ spec }) => spec.nodeName);
    return hasPod ? placement === "none" || this.object.status.numberMisscheduled > 0 : placement === "runs";
  }

  protected podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    this.#history.podChanged(previous, current);
    const pod = current ?? previous;
    const node = pod && targetNode(pod);
    if (!node) return;
    const pods = [...(this.#pods.get(node) ?? [])];
    const index = pods.findIndex(({ metadata }) => metadata.uid === pod.metadata.uid);
    const isOverlooked = isTerminal(pod) && isTerminating(pod) && this.rules.daemonSetOverlooksEndedPods;
    pods.splice(index < 0 ? pods.length : index, 1, ...(current && !isOverlooked ? [current] : []));
    if (pods.length > 0) this.#pods.set(node, pods.sort(oldestFirst));
    else this.#pods.delete(node);
    this.#changed.add(node);
    this.syncNow();

    const delay = recheckDelay(previous, current, this.object.spec.minReadySeconds);
    if (delay) this.syncAt(this.clock.now + delay);
  }

  protected syncPods(): void {
    if (isTerminating(this.object)) return;
    if (this.object.spec !== this.#spec) this.#observeSpec();
    for (const node of this.#due.takeUpTo(this.clock.wallTime)) this.#changed.add(node);
    this.#visitChanged();
    this.#createMissing();
    this.#visitChanged();
    if (this.#needPod.size === 0) this.#roll();
    this.#visitChanged();
    this.decide(this.#describeWait());
    this.#updateStatus();
    this.#history.pruneForDaemonSet(this.object.spec.revisionHistoryLimit);
    this.#awaitAvailability();
  }

  /** The field can be left over from before a change to OnDelete. */
  get #rollingUpdate(): DaemonSet["spec"]["updateStrategy"]["rollingUpdate"] {
    const { type, rollingUpdate } = this.object.spec.updateStrategy;
    return type === "RollingUpdate" ? rollingUpdate : undefined;
  }

  get #surges(): boolean {
    return scaled(this.#rollingUpdate?.maxSurge ?? 0, 1, Math.ceil) > 0;
  }

  #observeSpec(): void {
    const { spec } = this.object;
    if (spec.template !== this.#spec?.template) {
      const hash = this.#history.record(this.object).metadata.labels?.[REVISION_HASH] ?? "";
      this.#template = daemonTemplate(this.object, hash);
    }
    this.#spec = spec;
    this.#failures.clear();
    for (const { metadata } of this.api.nodes.list()) this.#changed.add(metadata.name);
    for (const node of this.#pods.keys()) this.#changed.add(node);
  }

  /** Deleting a pod changes its node again, which is then visited once more. */
  #visitChanged(): void {
    for (const node of this.#changed) {
      this.#changed.delete(node);
      const placement = placementOn(this.api.nodes.get(undefined, node), this.#template.spec);
      const pods = this.#pods.get(node) ?? [];
      this.#classify(node, placement, pods);
      this.#deleteUnwanted(node, placement, pods);
    }
  }

  #isNew(pod: Pod): boolean {
    return isUpToDate(pod, this.#template);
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
    const isOutdated = !newPod && oldPod !== undefined;
    const getsNewPod = desired || (placement === "keeps" && isOutdated && !this.rules.daemonSetSurgeSkipsTaintedNodes);
    const awaitsTurn = isOutdated && this.#isAvailable(oldPod);
    // With a surge, nothing waits for an old pod that is terminating or of no use.
    const needsPod = surges ? !pods.some(isActive) || (isOutdated && !awaitsTurn) : !oldest;
    const isBusy = surges ? !!newPod && !!oldPod : staying.length !== 1 || !this.#isAvailable(staying[0]);

    const flags = {
      desired,
      scheduled: desired && !!oldest,
      misscheduled: !desired && this.api.nodes.get(undefined, node) !== undefined,
      updated: desired && !!oldest && this.#isNew(oldest),
      ready: desired && !!oldest && isReady(oldest),
      available: desired && this.#isAvailable(oldest),
      serving: this.#isAvailable(oldPod ?? newPod),
      busy: isBusy,
      blocked: desired && !needsPod && staying.length === 0,
    };
    this.#totals.set(node, desired || oldest ? flags : undefined);
    setMember(this.#needPod, node, getsNewPod && needsPod);
    setMember(this.#outdated, node, awaitsTurn && (getsNewPod || !surges));
    setMember(this.#retiring, node, awaitsTurn && surges && !getsNewPod && placement === "keeps");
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
    const isBroken = this.#rollingUpdate && oldest && !this.#isNew(oldest) && !this.#isAvailable(oldest);
    if (!this.#surges) return isBroken ? [] : [oldest];
    if (isBroken && running.length === 1 && placement === "keeps" && this.rules.daemonSetSurgeSkipsTaintedNodes)
      return [];
    const newPod = running.find((pod) => this.#isNew(pod));
    const oldPod = running.find((pod) => !this.#isNew(pod));
    const isReplaced = newPod && oldPod && (this.#isAvailable(newPod) || !isReady(oldPod));
    return isReplaced ? [newPod] : [newPod, oldPod];
  }

  #deleteFailed(node: string, pod: Pod): void {
    const { wallTime } = this.clock;
    const last = this.#failures.get(node);
    const delay = last ? backOff(last.count, SECOND, LONGEST_BACK_OFF) : 0;
    if (last && wallTime < last.lastAt + delay) {
      this.#heldBack.set(node, delay);
      return this.#due.set(node, last.lastAt + delay);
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
    const rollingUpdate = this.#rollingUpdate;
    if (!rollingUpdate) return;
    const surges = this.#surges;
    const desired = this.#totals.count("desired");
    const limit = scaled(surges ? rollingUpdate.maxSurge : rollingUpdate.maxUnavailable, desired, Math.ceil);
    let spare = this.#totals.count("serving") - desired;
    for (const node of this.#retiring) if (spare-- > 0) this.#deleteActive(node);
    let room = limit - this.#totals.count("busy");
    for (const node of this.#outdated) {
      if (room-- <= 0) return;
      if (!surges) this.#deleteActive(node);
      else if (!this.#createOn(node)) return;
    }
  }

  #deleteActive(node: string): void {
    for (const pod of this.#pods.get(node)?.filter(isActive) ?? []) this.deletePod(pod);
  }

  #describeWait(): string | undefined {
    if (this.#totals.count("blocked") > 0) return "A node's new pod is created only once its terminating one has gone.";
    if (this.#heldBack.size > 0) return "A node's pods keep failing, so the last is replaced only after a back-off.";
    if (this.#surges && this.#due.size > 0 && this.#totals.count("busy") > 0)
      return "An old pod is deleted at the controller's first sync after the new pod is available. If nothing else changes, that can be hours later.";
    if (this.#outdated.size + this.#retiring.size === 0) return undefined;
    return this.object.spec.updateStrategy.type === "OnDelete"
      ? "The update strategy is OnDelete, so a pod gets the new template only when it is deleted."
      : "The rolling update goes on to the next node only when more of the pods are available.";
  }

  #updateStatus(): void {
    const totals = this.#totals;
    this.api.updateStatus(this.object, {
      currentNumberScheduled: totals.count("scheduled"),
      numberMisscheduled: totals.count("misscheduled"),
      desiredNumberScheduled: totals.count("desired"),
      numberReady: totals.count("ready"),
      observedGeneration: this.object.metadata.generation,
      updatedNumberScheduled: totals.count("updated") || undefined,
      numberAvailable: totals.count("available") || undefined,
      numberUnavailable: totals.count("desired") - totals.count("available") || undefined,
    });
  }

  /**
   * Each wait is a whole period from now, not what is left of one, and only the earliest takes place. So a surge's pod,
   * which the status does not count, can lose its turn and wait for a resync (daemon_controller.go).
   */
  #awaitAvailability(): void {
    const { now } = this.clock;
    if (this.#due.size === 0) return;
    const { minReadySeconds = 0 } = this.object.spec;
    if (this.#totals.count("ready") > this.#totals.count("available")) this.syncAt(now + minReadySeconds * SECOND);
    for (const delay of this.#heldBack.values()) this.syncAt(now + delay);
    this.syncAt(now + RESYNC_PERIOD);
  }
}

import { SECOND } from "../../../clock/duration";
import { ApiError } from "../../../errors";
import { controllerOf, isPod, isTerminal, isTerminating } from "../../../objects/pod";
import type { Condition, Deployment, KubeObject, ReplicaSet } from "../../../objects/types";
import { retryDelay } from "../backoff";
import { isSameTemplate, newReplicaSet, newSetAnnotations, REVISION, revisionOf, sizeAnnotations } from "./revisions";
import {
  availableOf,
  DESIRED_REPLICAS,
  newSetSize,
  proportionalSizes,
  shrunkenSizes,
  sizeOf,
  type Step,
} from "./sizes";
import {
  countedStatus,
  isComplete,
  progressDeadline,
  progressReason,
  withProgress,
  withProgressing,
  withReplicaFailure,
} from "./status";
import { attempt, Reconciler } from "../reconciler";

function isReplicaSet(object: KubeObject): object is ReplicaSet {
  return object.kind === "ReplicaSet" && object.apiVersion === "apps/v1";
}

/** The controller records the new `replicas` only on a set that it scales (deployment/sync.go). */
const STUCK_SCALING =
  "A change of replicas scaled no ReplicaSet, so the controller still treats the scaling as in progress. No rollout continues until replicas change again.";

export class DeploymentReconciler extends Reconciler<Deployment> {
  /** By UID, oldest first. */
  readonly #sets = new Map<string, ReplicaSet>();
  /** The UID of the set that has the Deployment's template. */
  #newSetUid = "";
  /** The Deployment as it was when that set was looked for. Most syncs only follow a change of status. */
  #searchedFor: Deployment | undefined;
  #refusals = 0;

  get #newSet(): ReplicaSet | undefined {
    return this.#sets.get(this.#newSetUid);
  }

  get #allSets(): ReplicaSet[] {
    return [...this.#sets.values()];
  }

  get #oldSets(): ReplicaSet[] {
    return this.#allSets.filter(({ metadata }) => metadata.uid !== this.#newSetUid);
  }

  dependentChanged(previous: KubeObject | undefined, current: KubeObject | undefined): void {
    const set = current && isReplicaSet(current) ? current : undefined;
    if (!set || set.spec.template !== this.#sets.get(set.metadata.uid)?.spec.template) this.#searchedFor = undefined;
    if (set) this.#sets.set(set.metadata.uid, set);
    else if (previous) this.#sets.delete(previous.metadata.uid);
    this.syncNow();
  }

  /** A pod of one of the sets has gone. */
  podRemoved(): void {
    if (this.object.spec.strategy.type === "Recreate") this.syncNow();
  }

  sync(): void {
    this.cancelDelayedSync();
    this.#findNewSet();
    if (isTerminating(this.object)) return this.#updateCounts();
    this.#notePause();

    const { paused, strategy } = this.object.spec;
    if (paused || this.#wasResized()) {
      this.#resize();
      this.#updateCounts();
      if (paused) this.#pruneHistory();
      else if (this.#wasResized()) this.decide(STUCK_SCALING);
      else this.syncNow();
      return;
    }
    if (strategy.type === "Recreate") this.#recreate();
    else this.#roll();
    this.#updateProgress();
    if (isComplete(this.object.spec, this.object.status)) this.#pruneHistory();
  }

  /** Brings the set with the Deployment's template up to date, if there is one. */
  #findNewSet(): void {
    const before = this.#searchedFor;
    if (before?.spec === this.object.spec && before.metadata.annotations === this.object.metadata.annotations) return;
    this.#searchedFor = this.object;
    const { template, minReadySeconds } = this.object.spec;
    const matches = (set: ReplicaSet): boolean => isSameTemplate(set.spec.template, template);
    const set = this.#newSet && matches(this.#newSet) ? this.#newSet : this.#allSets.find(matches);
    this.#newSetUid = set?.metadata.uid ?? "";
    if (!set) return;
    const annotations = newSetAnnotations(this.object, this.#oldSets, set);
    const metadata = { ...set.metadata, annotations };
    this.#copyRevision(this.api.update({ ...set, metadata, spec: { ...set.spec, minReadySeconds } }));
    if (!progressReason(this.object.status))
      this.#setProgressing("True", "FoundNewReplicaSet", `Found new replica set "${set.metadata.name}"`);
  }

  #createNewSet(): void {
    if (!this.api.namespaces.accepts(this.object.metadata.namespace)) return;
    const oldSets = this.#oldSets;
    const draft = newReplicaSet(this.object, oldSets, newSetSize(this.object, 0, oldSets));
    const set = attempt(() => this.api.create(draft));
    if (set instanceof ApiError) return this.#handleRefusal(set, draft.metadata.name);
    this.#refusals = 0;
    this.#newSetUid = set.metadata.uid;
    this.#copyRevision(set);
    this.#reportScaling(set);
    this.#setProgressing("True", "NewReplicaSetCreated", `Created new replica set "${set.metadata.name}"`);
  }

  #handleRefusal(refusal: ApiError, name: string | undefined): void {
    if (refusal.reason === "AlreadyExists") {
      const { status } = this.object;
      this.api.updateStatus(this.object, { ...status, collisionCount: (status.collisionCount ?? 0) + 1 });
    } else {
      const message = `Failed to create new replica set "${name}": ${refusal.message}`;
      this.#setProgressing("False", "ReplicaSetCreateError", message);
      this.event("Warning", "ReplicaSetCreateError", message);
    }
    this.syncAt(this.clock.now + retryDelay(++this.#refusals));
  }

  #copyRevision(set: ReplicaSet): void {
    const { metadata } = this.object;
    const revision = String(revisionOf(set));
    if (metadata.annotations?.[REVISION] === revision) return;
    const annotations = { ...metadata.annotations, [REVISION]: revision };
    this.api.update({ ...this.object, metadata: { ...metadata, annotations } });
  }

  #roll(): void {
    this.decide(undefined);
    const newSet = this.#newSet;
    if (!newSet) return this.#createNewSet();
    const size = newSetSize(this.object, sizeOf(newSet), this.#oldSets);
    if (size !== sizeOf(newSet)) this.#scale(newSet, size);
    else this.#scaleAll(shrunkenSizes(this.object, newSet, this.#oldSets));
  }

  #recreate(): void {
    const oldSets = this.#oldSets;
    const running = oldSets.filter(sizeOf);
    for (const set of running) this.#scale(set, 0);
    if (running.length > 0) return;
    if (oldSets.some((set) => this.#hasUnendedPods(set)))
      return this.decide("The strategy is Recreate, so no new pod starts until every old pod has ended or gone.");
    this.decide(undefined);
    if (this.#newSet) this.#scaleIfNeeded(this.#newSet, this.object.spec.replicas);
    else this.#createNewSet();
  }

  /** Whether any of the set's pods may still have a process: an active one, or a terminating one. */
  #hasUnendedPods({ metadata: { uid } }: ReplicaSet): boolean {
    return this.api.dependentsOf(uid).some((pod) => isPod(pod) && !isTerminal(pod) && controllerOf(pod)?.uid === uid);
  }

  #wasResized(): boolean {
    const desired = String(this.object.spec.replicas);
    return this.#allSets.some(
      (set) => sizeOf(set) && (set.metadata.annotations?.[DESIRED_REPLICAS] ?? desired) !== desired,
    );
  }

  /** Follows `replicas` without taking the rollout any further. */
  #resize(): void {
    const { replicas, strategy } = this.object.spec;
    const newSet = this.#newSet;
    const running = this.#allSets.filter(sizeOf);
    const only = running[0] ?? newSet ?? this.#allSets.at(-1);
    if (running.length <= 1) return only && this.#scaleIfNeeded(only, replicas);

    const isSaturated = newSet && sizeOf(newSet) === replicas && availableOf(newSet) === replicas;
    if (isSaturated && newSet.metadata.annotations?.[DESIRED_REPLICAS] === String(replicas))
      for (const set of this.#oldSets.filter(sizeOf)) this.#scale(set, 0);
    else if (strategy.rollingUpdate) this.#scaleAll(proportionalSizes(this.object, running));
  }

  /** A set may come twice. */
  #scaleAll(sizes: Iterable<Step>): void {
    for (const [set, size] of sizes) this.#scale(this.api.latest(set) ?? set, size);
  }

  #scaleIfNeeded(set: ReplicaSet, replicas: number): void {
    if (sizeOf(set) !== replicas) this.#scale(set, replicas);
  }

  #scale(set: ReplicaSet, replicas: number): void {
    const metadata = { ...set.metadata, annotations: { ...set.metadata.annotations, ...sizeAnnotations(this.object) } };
    this.#reportScaling(this.api.update({ ...set, metadata, spec: { ...set.spec, replicas } }), set);
  }

  /** A set that has just been created has no `previous`. */
  #reportScaling(set: ReplicaSet, previous?: ReplicaSet): void {
    const [from, to] = [previous ? sizeOf(previous) : 0, sizeOf(set)];
    if (to === from) return;
    const older = previous && this.rules.scalingEventsGiveOldSize ? `to ${to} from ${from}` : `to ${to}`;
    const sizes = this.rules.scalingEventsGiveOldSizeFirst ? `from ${from} to ${to}` : older;
    this.event(
      "Normal",
      "ScalingReplicaSet",
      `Scaled ${to > from ? "up" : "down"} replica set ${set.metadata.name} ${sizes}`,
    );
  }

  #pruneHistory(): void {
    const history = this.#oldSets.filter((set) => !isTerminating(set)).sort((a, b) => revisionOf(a) - revisionOf(b));
    const excess = history.slice(0, Math.max(0, history.length - this.object.spec.revisionHistoryLimit));
    for (const set of excess) if (!sizeOf(set) && !set.status.replicas) this.api.delete(set);
  }

  /** The deadline does not run during a pause, and starts again after it. */
  #notePause(): void {
    const { paused } = this.object.spec;
    const reason = progressReason(this.object.status);
    if (paused) this.decide("The Deployment is paused, so a change of its template starts no rollout.");
    if (reason === "ProgressDeadlineExceeded") return;
    if (paused) this.#setProgressing("Unknown", "DeploymentPaused", "Deployment is paused");
    else if (reason === "DeploymentPaused")
      this.#setProgressing("Unknown", "DeploymentResumed", "Deployment is resumed");
  }

  #setProgressing(status: Condition["status"], reason: string, message: string): void {
    this.api.updateStatus(this.object, withProgressing(this.object, { status, reason, message }, this.clock.wallTime));
  }

  #updateCounts(): void {
    this.api.updateStatus(this.object, countedStatus(this.object, this.#allSets, this.#newSet, this.cluster));
  }

  #updateProgress(): void {
    const { wallTime } = this.clock;
    const newSet = this.#newSet;
    const counted = countedStatus(this.object, this.#allSets, newSet, this.cluster);
    const judged = this.#refusals > 0 ? counted : withProgress(this.object, counted, newSet, wallTime);
    const status = withReplicaFailure(judged, newSet ? [newSet, ...this.#oldSets] : this.#oldSets, wallTime);
    this.api.updateStatus(this.object, status);
    if (this.#refusals === 0) this.syncAtWallTime(progressDeadline(this.object.spec, status) + SECOND);
  }
}

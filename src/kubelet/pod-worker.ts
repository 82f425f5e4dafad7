import type { Cause, Timer } from "../clock/clock";
import { Signal, type Coroutine } from "../clock/coroutine";
import { MINUTE, SECOND } from "../clock/duration";
import type { Random } from "../clock/random";
import type { RuntimeStatus, Sandbox } from "../host/sandbox";
import { findCondition } from "../objects/conditions";
import { isTerminal, isTerminating } from "../objects/pod";
import { parseTime } from "../objects/time";
import type { Pod } from "../objects/types";
import type { KubeletContext } from "./context";
import type { Relisted } from "./pleg";
import { Prober, type ProbedPod } from "./prober/prober";
import { withAllocation } from "./resize/allocation";
import { RESIZE_IN_PROGRESS, ResizeConditions } from "./resize/conditions";
import { StartHistory } from "./start-history";
import { StatusManager, type StatusOwner } from "./status/manager";
import type { SyncContext } from "./sync-context";
import { syncPod, type SyncResult } from "./sync-pod";
import { effectiveGracePeriod, syncTerminatedPod, syncTerminatingPod, type Termination } from "./terminate-pod";
import { PodVolumes } from "./volumes";

/** A worker's state only ever moves down this list. */
export type WorkerState =
  /** The pod should run. */
  | "SyncPod"
  /** Its containers are being stopped, and none will start again. */
  | "TerminatingPod"
  /** No container runs. What the pod held is being released. */
  | "TerminatedPod"
  /** Nothing is left to do but to delete the object, if that has been asked for. */
  | "Finished";

interface Work {
  readonly state: WorkerState;
  readonly pod: Pod;
  readonly termination: Termination;
}

const ERROR_BACK_OFF = 10 * SECOND;
const JITTER = 0.5;
/** In milliseconds. In the recordings of 1.36.3, this is the median time from a container's start to its status. */
const RELIST_ON_DEMAND_TAKES = 20;

/** Syncs one pod, one sync at a time. Requests that arrive meanwhile collapse into one. */
export class PodWorker implements SyncContext, ProbedPod, StatusOwner, Relisted {
  state: WorkerState = "SyncPod";
  /** Its object has gone from the API. */
  isRemoved = false;
  readonly sandbox: Sandbox;
  runtimeStatus: RuntimeStatus;
  readonly status: StatusManager;
  readonly prober: Prober;
  readonly starts = new StartHistory();
  readonly random: Random;
  readonly volumes: PodVolumes;
  /** Absent until the pod is first resized. */
  resize: ResizeConditions | undefined;
  /** Set while a deferred resize is tried at each sync. */
  beforeSync: (() => void) | undefined;
  /** Fires when no container of the pod runs any more. */
  readonly terminated = new Signal();
  readonly finished = new Signal();

  /** The virtual time that `status.startTime` stands for. */
  readonly #startTime: number;
  readonly #stopRequested = new Signal();
  #termination: Termination = { reason: "Finished" };
  #pending: { cause: Cause } | undefined;
  #isBusy = false;
  #lastSyncEnd = -Infinity;
  /** Starts the loop: at once for a request, or later for the periodic resync. A pod that has settled has none. */
  #wakeUp: Timer | undefined;
  #deadline: Timer | undefined;

  constructor(
    readonly kubelet: KubeletContext,
    pod: Pod,
  ) {
    const { clock, host, seconds } = kubelet;
    const { metadata, status } = pod;
    this.sandbox = host.sandboxFor(pod);
    this.runtimeStatus = this.sandbox.status;
    this.status = new StatusManager(kubelet, this);
    this.prober = new Prober(kubelet, this);
    this.volumes = new PodVolumes(this, this.#stopRequested);
    if (findCondition(status, RESIZE_IN_PROGRESS)) this.resize = new ResizeConditions(this);
    this.random = kubelet.random.fork(`${kubelet.salt.of(`${metadata.namespace}/${metadata.name}`)}@${clock.now}`);
    this.#startTime = status.startTime ? parseTime(status.startTime) - clock.epoch : seconds.atOrBefore(clock.now);
    this.sandbox.manager = this;
    if (isTerminal(pod) && this.sandbox.running.length === 0) this.#advanceTo("TerminatedPod");
  }

  get activeDeadline(): number {
    return this.#startTime + (this.sandbox.pod.spec.activeDeadlineSeconds ?? Infinity) * SECOND;
  }

  get couldHaveRunningContainers(): boolean {
    return !this.terminated.fired;
  }

  /** The pod's spec or metadata has changed, or the kubelet has just heard of it. */
  update(pod: Pod): void {
    this.sandbox.pod = pod;
    if (isTerminating(pod)) this.terminate({ reason: "Deleted" });
    else this.requestSync();
    this.#watchDeadline();
  }

  terminate(termination: Termination): void {
    const earlier = this.state === "SyncPod" ? undefined : this.#termination;
    const offers = [earlier?.gracePeriodSeconds, termination.gracePeriodSeconds];
    const gracePeriodSeconds = effectiveGracePeriod(this.sandbox.pod, offers, this.kubelet.rules);
    const isTemporary = termination.isTemporary && !earlier;
    const { reason, because } = earlier ?? termination;
    this.#termination = { reason, because, gracePeriodSeconds, isTemporary, amendStatus: termination.amendStatus };
    if (this.state === "SyncPod") this.#advanceTo("TerminatingPod");
    if (this.kubelet.rules.terminationBreaksExecReadiness) this.prober.cancelExecs();
    // The sync that will stop the pod is put down to this request, not to whatever was pending.
    if (!earlier) this.#pending = undefined;
    this.requestSync();
  }

  requestSync(): void {
    if (this.state === "Finished") return this.status.flush();
    this.#pending ??= { cause: this.kubelet.clock.cause };
    if (!this.#isBusy) this.#wakeUpTimer().setNoLaterThan(this.kubelet.clock.now);
  }

  expectResync(): void {
    if (this.#isBusy || this.#wakeUp?.isSet || this.state !== "SyncPod") return;
    // The timer was parked, so how much of its period is left is as good as random.
    this.#requeueAfter(this.random.below(this.random.jitter(this.kubelet.config.syncFrequency, JITTER)));
  }

  statusChanged(): void {
    this.prober.statusChanged();
  }

  sandboxChanged(): void {
    if (this.sandbox.status !== this.runtimeStatus) this.kubelet.pleg.noteChange(this);
    this.prober.wake();
  }

  relist(): void {
    if (this.runtimeStatus === this.sandbox.status) return;
    const before = this.runtimeStatus.containers;
    this.runtimeStatus = this.sandbox.status;
    // The removal of a container that was known to have ended is not worth a sync (isSyncPodWorthy in kubelet.go).
    const isOnlyRemoval = this.runtimeStatus.containers.length < before.length && before.every(({ exit }) => exit);
    if (this.state === "SyncPod" && !isOnlyRemoval) this.requestSync();
  }

  *#work(): Coroutine {
    const { clock, pleg } = this.kubelet;
    this.#isBusy = true;
    this.#pending ??= { cause: clock.cause };
    while (this.#pending && this.state !== "Finished") {
      // The work is taken before the wait, so a request that comes during it makes a further sync (pod_workers.go).
      const { cause } = this.#pending;
      this.beforeSync?.();
      const pod = withAllocation(this.sandbox.pod, this.sandbox.allocated);
      const work = { state: this.state, pod, termination: this.#termination };
      this.#pending = undefined;
      const relist = pleg.relistAfter(this.#lastSyncEnd);
      if (relist) yield relist;
      clock.continueBecause(cause);
      this.#lastSyncEnd = yield* this.#sync(work);
    }
    this.#isBusy = false;
    if (!this.#wakeUp?.isSet) this.#wakeUp = undefined;
  }

  #wakeUpTimer(): Timer {
    const { scope } = this.kubelet;
    return (this.#wakeUp ??= scope.timer(() => scope.spawn(this.#work())));
  }

  /** Returns the time after which the next sync needs a relist. */
  *#sync({ state, pod, termination }: Work): Coroutine<number> {
    const { clock, rules } = this.kubelet;
    this.#wakeUp?.cancel();
    if (state === "SyncPod") {
      const before = this.status.current;
      const result = yield* syncPod(this, pod, this.#stopRequested);
      if (result.outcome === "terminal") this.#finishRunning();
      else this.#requeue(result, this.status.current !== before);
      if (result.outcome === "acted" && rules.relistOnDemand) {
        yield RELIST_ON_DEMAND_TAKES;
        this.relist();
        return -Infinity;
      }
    } else if (state === "TerminatingPod") {
      if (yield* syncTerminatingPod(this, pod, termination)) this.#advanceTo("TerminatedPod");
      else this.#requeue({ outcome: "failed" }, true);
    } else {
      if (termination.reason === "Finished" && !this.status.current && !rules.stoppedPodsGetTerminalPhase)
        this.status.finish();
      else yield* syncTerminatedPod(this, pod, termination);
      this.#advanceTo("Finished");
    }
    return clock.now;
  }

  #finishRunning(): void {
    if (this.state !== "SyncPod") return;
    this.#termination = {
      reason: this.status.current?.reason === "DeadlineExceeded" ? "DeadlineExceeded" : "Finished",
    };
    this.#advanceTo("TerminatingPod");
  }

  #advanceTo(state: Exclude<WorkerState, "SyncPod">): void {
    this.state = state;
    this.#deadline?.cancel();
    this.#stopRequested.fire();
    if (state !== "TerminatingPod") this.terminated.fire();
    if (state === "Finished") this.finished.fire();
    else this.requestSync();
  }

  #requeue(result: SyncResult, statusChanged: boolean): void {
    const { clock, config, rules } = this.kubelet;
    const { random, prober } = this;
    if (result.outcome === "failed") {
      const due =
        rules.backOffRequeuesWhenDue && result.retryAt !== undefined && Math.min(result.retryAt - clock.now, MINUTE);
      this.#requeueAfter(random.jitter(due === false ? ERROR_BACK_OFF : Math.max(due, 0), JITTER));
    } else if (result.outcome === "acted" || statusChanged || prober.hasUnreadyContainer) {
      this.#requeueAfter(random.jitter(config.syncFrequency, JITTER));
    }
    // Otherwise every later resync would find the same, and so the timer parks.
  }

  #requeueAfter(delay: number): void {
    const { clock, syncTicks } = this.kubelet;
    this.#wakeUpTimer().set(syncTicks.after(clock.now + delay));
  }

  #watchDeadline(): void {
    const deadline = this.activeDeadline;
    if (deadline === Infinity || this.state !== "SyncPod") return;
    this.#deadline ??= this.kubelet.scope.timer(() => this.requestSync());
    this.#deadline.set(this.kubelet.syncTicks.atOrAfter(deadline));
  }
}

import type { Cause } from "../../clock/clock";
import { SECOND } from "../../clock/duration";
import type { Random } from "../../clock/random";
import type { ContainerRun } from "../../host/container-run";
import type { RuntimeStatus, Sandbox } from "../../host/sandbox";
import {
  allContainers,
  allContainerStatuses,
  isSidecar,
  probeOf,
  regularThenSidecars,
  roleOf,
} from "../../objects/pod";
import type { Container, PodStatus } from "../../objects/types";
import type { ProbeKind } from "../../trace/records";
import type { KubeletContext } from "../context";
import type { StatusManager } from "../status/manager";
import { mayRestart } from "./decide";
import type { ProbeResult, ProbeResults } from "./results";
import { ProbeWorker, type ProbeManager } from "./worker";

/** Workers that tick together run side by side, so none sees the startup probe's result (probe-startup-in-step). */
const KINDS: readonly ProbeKind[] = ["liveness", "readiness", "startup"];
/** A container older than this when the kubelet starts was there before it. */
const RESTART_GRACE = 10 * SECOND;

/** All that the prober sees of a pod and its worker. */
export interface ProbedPod {
  readonly sandbox: Sandbox;
  readonly random: Random;
  readonly status: Pick<StatusManager, "current" | "setProbed">;
  requestSync(): void;
  /** Something changed that only the next periodic sync will notice. */
  expectResync(): void;
}

/** One pod's probe workers, and their results. */
export class Prober implements ProbeManager, ProbeResults {
  readonly sandbox: Sandbox;
  reportedRuntime: RuntimeStatus;
  areExecsCanceled = false;
  #workers: readonly ProbeWorker[] = [];
  #hasStarted = false;

  constructor(
    readonly kubelet: KubeletContext,
    private readonly pod: ProbedPod,
  ) {
    this.sandbox = pod.sandbox;
    this.reportedRuntime = pod.sandbox.status;
  }

  get podStatus(): PodStatus | undefined {
    return this.pod.status.current;
  }

  /** Whether a sync would have a readiness probe to trigger. */
  get hasUnreadyContainer(): boolean {
    const status = this.podStatus;
    const isProbed = (name: string): boolean => this.hasWorker(name, "readiness");
    return (
      !!status && allContainerStatuses(status).some(({ name, started, ready }) => started && !ready && isProbed(name))
    );
  }

  get #hasCrashLoop(): boolean {
    const status = this.podStatus;
    return !!status && allContainerStatuses(status).some(({ state }) => state.waiting?.reason === "CrashLoopBackOff");
  }

  start(): void {
    if (this.#hasStarted) return this.#addMissingWorkers();
    this.#hasStarted = true;
    for (const container of allContainers(this.sandbox.pod.spec)) for (const kind of KINDS) this.#add(container, kind);
  }

  /** The request to stop a pod cancels the context that its workers exec in, even while a sync still holds up the stop. */
  cancelExecs(): void {
    if (this.areExecsCanceled) return;
    this.areExecsCanceled = true;
    for (const worker of this.#workers) this.kubelet.scope.after(0, () => worker.cancelExec());
  }

  /** Readiness goes on until the pod has stopped. So do a sidecar's other probes, though nothing acts on them. */
  beginTermination(): void {
    const { kubelet, sandbox } = this;
    if (kubelet.rules.terminationStopsReadiness)
      kubelet.scope.timer(() => this.stop()).set(kubelet.housekeeping.after(kubelet.clock.now));
    for (const worker of this.#workers) {
      const isRegular = roleOf(sandbox.pod.spec, worker.container.name) === "regular";
      if (worker.kind !== "readiness" && isRegular && kubelet.rules.podWorkerOwnsTermination) this.remove(worker);
      else worker.ticker.wake();
    }
  }

  stop(): void {
    for (const worker of this.#workers) this.remove(worker);
  }

  /** Its result goes with it. */
  remove(worker: ProbeWorker): void {
    worker.ticker.stop();
    this.#workers = this.#workers.filter((other) => other !== worker);
  }

  /** A process has changed, so a parked worker's next probe may not pass. */
  wake(): void {
    for (const { ticker } of this.#workers) ticker.wake();
  }

  statusChanged(): void {
    for (const worker of this.#workers) worker.statusChanged(this.podStatus);
  }

  resumeEchoes(): void {
    for (const { ticker } of this.#workers) ticker.resumeEcho();
  }

  keepsStatusOf(run: ContainerRun): boolean {
    const { rules, startedAt } = this.kubelet;
    return !rules.kubeletRestartResetsReadiness && run.startedAt < startedAt - RESTART_GRACE;
  }

  resultFor(run: ContainerRun, kind: ProbeKind): ProbeResult | undefined {
    const worker = this.#find(run.spec.container.name, kind);
    return worker?.run === run ? worker.result : undefined;
  }

  /** The record of the failed threshold for which a run is being killed. */
  causeOfFailure(run: ContainerRun): Cause {
    return this.#workers.find((each) => each.run === run && each.kind !== "readiness" && each.result === "failure")
      ?.lastChange;
  }

  hasWorker(container: string, kind: ProbeKind): boolean {
    return this.#find(container, kind) !== undefined;
  }

  triggerReadiness(container: string): void {
    this.#find(container, "readiness")?.ticker.trigger();
  }

  resultChanged({ kind, run, result, container }: ProbeWorker): void {
    const { kubelet, pod } = this;
    if (!run || !this.#find(container.name, kind)) return;
    if (kind === "liveness") {
      if (result === "failure") pod.requestSync();
      return;
    }
    pod.status.setProbed(container.name, run.spec.id, kind === "readiness" ? "ready" : "started", result === "success");
    if (kubelet.rules.probeResultsTriggerSync) pod.requestSync();
    else pod.expectResync();
  }

  /**
   * Each sync adds workers again, up to the first that still exists (prober_manager.go). One whose container has ended
   * for good reports a failure and exits, and so the pod syncs at every relist. That shows only in a
   * container that is unready or due to restart. Fitted to the recording probe-worker-of-ended-container.
   */
  #addMissingWorkers(): void {
    const { spec } = this.sandbox.pod;
    const { rules } = this.kubelet;
    if (!rules.probesStartAfterVolumes) return;
    for (const container of regularThenSidecars(spec)) {
      // They are added in the reverse of the order in which they tick.
      for (const kind of KINDS.toReversed()) {
        if (!probeOf(container, kind)) continue;
        if (this.#find(container.name, kind)) return;
        if (mayRestart(spec, container, this.podStatus, rules)) this.#add(container, kind);
        else if (isSidecar(container) || this.hasUnreadyContainer || this.#hasCrashLoop) this.pod.requestSync();
      }
    }
  }

  #add(container: Container, kind: ProbeKind): void {
    const probe = probeOf(container, kind);
    if (probe) this.#workers = this.#workers.concat(new ProbeWorker(this, this.pod.random, container, kind, probe));
  }

  #find(container: string, kind: ProbeKind): ProbeWorker | undefined {
    return this.#workers.find((worker) => worker.kind === kind && worker.container.name === container);
  }
}

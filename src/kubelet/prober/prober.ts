import type { Cause } from "../../clock/clock";
import type { ContainerRun } from "../../host/container-run";
import { allContainers, allContainerStatuses, findContainerStatus, roleOf } from "../../objects/pod";
import type { ContainerStatus } from "../../objects/types";
import type { ProbeKind } from "../../trace/records";
import type { ManagedPod } from "../managed-pod";
import { ProbeWorker, type ProbeResult } from "./worker";

/** Real workers that tick together run side by side, so none sees what the startup probe finds on that tick. */
const KINDS: readonly ProbeKind[] = ["liveness", "readiness", "startup"];

/** One pod's probe workers, and what their results mean for its containers. */
export class Prober {
  isTerminating = false;
  #workers: readonly ProbeWorker[] = [];
  #hasStarted = false;

  constructor(private readonly managed: ManagedPod) {}

  /** Whether a sync would have a readiness probe to trigger. */
  get hasUnreadyContainer(): boolean {
    const status = this.managed.status.current;
    const isProbed = (name: string): boolean => this.#find(name, "readiness") !== undefined;
    return (
      !!status && allContainerStatuses(status).some(({ name, started, ready }) => started && !ready && isProbed(name))
    );
  }

  start(): void {
    if (this.#hasStarted) return this.#reviveFirstWorker();
    this.#hasStarted = true;
    for (const container of allContainers(this.managed.pod.spec)) {
      for (const kind of KINDS) {
        const probe = container[`${kind}Probe`];
        if (probe) this.#workers = this.#workers.concat(new ProbeWorker(this.managed, container, kind, probe));
      }
    }
  }

  /** Readiness goes on until the pod has stopped. So do a sidecar's other probes, though nothing acts on them. */
  beginTermination(): void {
    const { pod, kubelet } = this.managed;
    this.isTerminating = true;
    if (kubelet.rules.terminationStopsReadiness)
      kubelet.scope.timer(() => this.stop()).set(kubelet.housekeeping.after(kubelet.clock.now));
    for (const worker of this.#workers) {
      const isRegular = roleOf(pod.spec, worker.container.name) === "regular";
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
    const status = this.managed.status.current;
    for (const { ticker, seenState, seenStarted, container } of this.#workers) {
      const now = status && findContainerStatus(status, container.name);
      if (now?.state !== seenState || now?.started !== seenStarted || status?.phase === "Failed") ticker.wake();
    }
  }

  resumeEchoes(): void {
    for (const { ticker } of this.#workers) ticker.resumeEcho();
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

  /**
   * Whether a running container has started and is ready. With no worker for a probe the answer is yes,
   * and so everything reads as ready in a restarted kubelet's first status.
   */
  judge(run: ContainerRun, previous: ContainerStatus | undefined): { started: boolean; ready: boolean } {
    const { rules } = this.managed.kubelet;
    const { name, readinessProbe } = run.spec.container;
    const [startup, readiness] = [this.resultFor(run, "startup"), this.resultFor(run, "readiness")];
    const isSameRun = previous?.containerID === run.spec.id;
    const remembers = !rules.kubeletRestartResetsReadiness && isSameRun;

    const inherits = previous?.started && (remembers || rules.replacementInheritsStarted);
    const started = startup ? startup === "success" : inherits || !this.#find(name, "startup");
    if (!started && rules.readyWaitsForStartup) return { started, ready: false };
    if (readinessProbe && !readiness && remembers) return { started, ready: previous.ready };

    const worker = this.#find(name, "readiness");
    if (!worker || readiness === "success") return { started, ready: true };
    if (readiness ? rules.syncTriggersFailingReadiness : rules.syncTriggersFirstReadiness) worker.ticker.trigger();
    return { started, ready: false };
  }

  resultChanged({ kind, run, result, container }: ProbeWorker): void {
    const { kubelet, status, worker } = this.managed;
    if (!run || !this.#find(container.name, kind)) return;
    if (kind === "liveness") {
      if (result === "failure") worker.requestSync();
      return;
    }
    status.setProbed(container.name, run.spec.id, kind === "readiness" ? "ready" : "started", result === "success");
    if (kubelet.rules.probeResultsTriggerSync) worker.requestSync();
    else worker.expectResync();
  }

  /**
   * Each sync adds workers again, up to the first that still exists (prober_manager.go). One whose container has ended
   * for good reports a failure and exits, and so the pod syncs at every relist. That shows only in an unready container.
   */
  #reviveFirstWorker(): void {
    const { kubelet, pod, worker } = this.managed;
    if (!kubelet.rules.probesStartAfterVolumes || !this.hasUnreadyContainer) return;
    for (const container of pod.spec.containers) {
      // They are added in the reverse of the order in which they tick.
      const kind = KINDS.findLast((each) => container[`${each}Probe`]);
      if (!kind) continue;
      if (!this.#find(container.name, kind)) worker.requestSync();
      return;
    }
  }

  #find(container: string, kind: ProbeKind): ProbeWorker | undefined {
    return this.#workers.find((worker) => worker.kind === kind && worker.container.name === container);
  }
}

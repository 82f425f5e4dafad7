import type { Cause } from "../../clock/clock";
import { SECOND } from "../../clock/duration";
import type { ContainerRun } from "../../host/container-run";
import type { Pod, Probe } from "../../objects/types";
import type { ProbeKind } from "../../trace/records";
import type { KubeletContext } from "../context";
import type { Attempt, ProbeResponse } from "./attempt";

const TITLES = { startup: "Startup", liveness: "Liveness", readiness: "Readiness" } as const;

/** Writes one probe worker's trace records and Events. Each failure names the one before it as its cause. */
export class ProbeLog {
  readonly #timeout: number;
  #lastFailure = 0;

  constructor(
    private readonly kubelet: KubeletContext,
    private readonly kind: ProbeKind,
    probe: Probe,
  ) {
    this.#timeout = probe.timeoutSeconds * SECOND;
  }

  causeOfNextTry(run: ContainerRun): Cause {
    return Math.max(this.#lastFailure, run.lastChange ?? 0);
  }

  started({ run, reached, outcome }: Attempt): void {
    if (this.#isRoutine(outcome)) return this.#passingStarted(run);
    this.kubelet.trace.record({ type: "probe.started", ...run.spec.about, probe: this.kind, reached });
  }

  finished({ run }: Attempt, outcome: ProbeResponse): void {
    const { after: took, ...verdict } = outcome;
    if (outcome.result === "success") this.#lastFailure = 0;
    if (this.#isRoutine(outcome)) return this.#passingFinished(run, took);
    const fields = { probe: this.kind, took, timeout: this.#timeout };
    const record = this.kubelet.trace.record({ type: "probe.finished", ...run.spec.about, ...verdict, ...fields });
    if (outcome.result !== "success") this.#lastFailure = record;
  }

  recordEvent(pod: Pod, run: ContainerRun, { result, output }: ProbeResponse): void {
    if (result === "success") return;
    const errored = this.kubelet.rules.probeErrorNamesResult ? "errored and resulted in unknown state" : "errored";
    const message = `${TITLES[this.kind]} probe ${result === "error" ? errored : "failed"}: ${output}`;
    this.kubelet.client.recordEvent(pod, "Warning", "Unhealthy", message, run.spec.container.name);
  }

  /** Writes what a parked worker's probe would have. */
  echoOf(run: ContainerRun): () => void {
    return () => {
      this.#passingStarted(run);
      this.#passingFinished(run, 0);
    };
  }

  #isRoutine({ result, after }: ProbeResponse): boolean {
    return result === "success" && after < this.#timeout;
  }

  #passingStarted(run: ContainerRun): void {
    const { clock, trace } = this.kubelet;
    if (!trace.showsPassingStart) return;
    const { namespace, pod, uid, container } = run.spec.about;
    trace.recordPassing({
      at: clock.now,
      type: "probe.started",
      namespace,
      pod,
      uid,
      container,
      probe: this.kind,
      reached: true,
    });
  }

  #passingFinished(run: ContainerRun, took: number): void {
    const { clock, trace } = this.kubelet;
    if (!trace.showsPassingFinish) return;
    const { namespace, pod, uid, container } = run.spec.about;
    trace.recordPassing({
      at: clock.now,
      type: "probe.finished",
      namespace,
      pod,
      uid,
      container,
      probe: this.kind,
      result: "success",
      output: "",
      took,
      timeout: this.#timeout,
    });
  }
}

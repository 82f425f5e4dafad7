import type { Cause } from "../../clock/clock";
import { SECOND } from "../../clock/duration";
import type { ContainerRun } from "../../host/container-run";
import { isEqual } from "../../objects/plain";
import type { Pod, Probe } from "../../objects/types";
import type { Content } from "../../trace/kept-records";
import type { AboutContainer, ProbeKind, TraceType } from "../../trace/records";
import type { KubeletContext } from "../context";
import type { Attempt, ProbeResponse } from "./attempt";

const TITLES = { startup: "Startup", liveness: "Liveness", readiness: "Readiness" } as const;

/** What the trace says of a try. */
interface Entry {
  readonly reached: boolean;
  readonly outcome: ProbeResponse;
  readonly started: Content;
  readonly finished: Content;
}

function entryOf(
  about: AboutContainer,
  probe: ProbeKind,
  timeout: number,
  reached: boolean,
  outcome: ProbeResponse,
): Entry {
  return {
    reached,
    outcome,
    started: () => ({ type: "probe.started", ...about, probe, reached }),
    finished: () => {
      const { after: took, ...verdict } = outcome;
      return { type: "probe.finished", ...about, ...verdict, probe, took, timeout };
    },
  };
}

/** Writes one probe worker's trace records and Events. Each failure names the one before it as its cause. */
export class ProbeLog {
  readonly #timeout: number;
  #lastFailure = 0;
  /** The latest try, unless it was routine. A probe that goes on failing says the same each time. */
  #latest: Entry | undefined;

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

  started(attempt: Attempt): void {
    if (this.#isRoutine(attempt.outcome)) return this.#passingStarted(attempt.run);
    this.#record("probe.started", this.#entryFor(attempt, attempt.outcome).started);
  }

  finished(attempt: Attempt, outcome: ProbeResponse): void {
    if (outcome.result === "success") this.#lastFailure = 0;
    if (this.#isRoutine(outcome)) {
      this.#latest = undefined;
      return this.#passingFinished(attempt.run, outcome.after);
    }
    const record = this.#record("probe.finished", this.#entryFor(attempt, outcome).finished);
    if (outcome.result !== "success") this.#lastFailure = record;
  }

  recordEvent(pod: Pod, run: ContainerRun, { result, output }: ProbeResponse): void {
    if (result === "success") return;
    const errored = this.kubelet.rules.probeErrorNamesResult ? "errored and resulted in unknown state" : "errored";
    const message = `${TITLES[this.kind]} probe ${result === "error" ? errored : "failed"}: ${output}`;
    this.kubelet.client.recordEvent(pod, "Warning", "Unhealthy", message, run.spec.container.name);
  }

  /** Writes what a parked worker's probe would have. */
  echo(run: ContainerRun): void {
    this.#passingStarted(run);
    this.#passingFinished(run, 0);
  }

  #record(type: TraceType, content: Content): number {
    const { clock, trace } = this.kubelet;
    const id = trace.recordAside(type, content);
    clock.continueBecause(id);
    return id;
  }

  #entryFor({ run, reached }: Attempt, outcome: ProbeResponse): Entry {
    const latest = this.#latest;
    const { about } = run.spec;
    const isRepeat = latest?.reached === reached && isEqual(latest.outcome, outcome);
    return isRepeat ? latest : (this.#latest = entryOf(about, this.kind, this.#timeout, reached, outcome));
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

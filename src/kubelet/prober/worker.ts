import type { Cause } from "../../clock/clock";
import type { Coroutine } from "../../clock/coroutine";
import { SECOND } from "../../clock/duration";
import type { ContainerRun } from "../../host/container-run";
import { findRecord } from "../../host/sandbox";
import { findContainerStatus, isTerminalPhase, roleOf } from "../../objects/pod";
import type { Container, ContainerState, ContainerStatus, Probe } from "../../objects/types";
import type { ProbeKind } from "../../trace/records";
import { awaitCall } from "../calls";
import type { ManagedPod } from "../managed-pod";
import { attemptProbe, type Attempt, type Outcome } from "./attempt";
import { ProbeLog } from "./log";
import { ProbeTicker } from "./ticker";

export type ProbeResult = "success" | "failure" | "unknown";

const INITIAL_RESULTS = { readiness: "failure", liveness: "success", startup: "unknown" } as const;
const TRIES = 3;
/** A container older than this when the kubelet starts was there before it. */
const RESTART_GRACE = 10 * SECOND;

/** Runs one probe of one container. It outlives the container's runs, so its phase has nothing to do with their starts. */
export class ProbeWorker {
  readonly ticker: ProbeTicker;
  /** The run that `result` is about. */
  run: ContainerRun | undefined;
  result: ProbeResult | undefined;
  /** The record of the last change of `result`. */
  lastChange: Cause;
  /** What the last evaluation saw of the status. */
  seenState: ContainerState | undefined;
  seenStarted: boolean | undefined;

  #lastResult: ProbeResult | undefined;
  #resultRun = 0;
  /** The container is about to be replaced, or has started: there is nothing more to learn from this run. */
  #onHold = false;
  readonly #log: ProbeLog;

  constructor(
    private readonly managed: ManagedPod,
    readonly container: Container,
    readonly kind: ProbeKind,
    private readonly probe: Probe,
  ) {
    this.#log = new ProbeLog(managed, kind, probe);
    this.ticker = new ProbeTicker(managed, probe.periodSeconds * SECOND, () => this.#evaluate());
  }

  /** Reads the kubelet's cached status, never the runtime. */
  #evaluate(): void {
    const { managed, ticker, kind } = this;
    const { clock, rules, seconds } = managed.kubelet;
    const podStatus = managed.status.current;
    const status = podStatus && findContainerStatus(podStatus, this.container.name);
    this.seenState = status?.state;
    this.seenStarted = status?.started;
    if (podStatus && isTerminalPhase(podStatus.phase)) return managed.prober.remove(this);
    if (!status?.containerID) return ticker.done(Infinity);

    if (status.containerID !== this.run?.spec.id) {
      this.#adopt(status);
      // The first result asks for a sync of its own, unless the sync that triggered the probe outlasts it.
      if (kind !== "liveness" && (this.probe.exec || !ticker.wasTriggered)) return ticker.yieldTurn();
    }
    const { run } = this;
    if (!run || this.#onHold) return ticker.done(Infinity);

    if (!status.state.running) {
      this.#setResult("failure");
      return status.state.terminated && !this.#mayRestart() ? managed.prober.remove(this) : ticker.done(Infinity);
    }

    // `startedAt` has lost its fraction of a second, so the delay can end almost a second early.
    const delayEndsAt = seconds.atOrBefore(run.startedAt) + (this.probe.initialDelaySeconds ?? 0) * SECOND;
    if (clock.now < delayEndsAt) return ticker.done(delayEndsAt);
    if (kind === "startup" && status.started && !rules.startupRerunsAfterRestart) return managed.prober.remove(this);
    if ((kind === "startup") === (status.started ?? false)) return ticker.done(Infinity);

    clock.cause = this.#log.causeOfNextTry(run);
    const attempt = this.#attempt(run);
    if (attempt.outcome.after > 0 || attempt.outcome.result === "error")
      return void managed.kubelet.scope.spawn(this.#probeSlowly(run, attempt));
    this.#log.started(attempt);
    this.#conclude(run, attempt, attempt.outcome);
  }

  /** The run of results is not reset, so failures below the threshold carry over to the next container. */
  #adopt(status: ContainerStatus): void {
    const { kubelet, reportedRuntime } = this.managed;
    this.run = findRecord(reportedRuntime, status.name)?.run;
    this.result = undefined;
    this.#onHold = false;
    const predatesKubelet = this.run && this.run.startedAt < kubelet.startedAt - RESTART_GRACE;
    const hadPassed =
      predatesKubelet &&
      !kubelet.rules.kubeletRestartResetsReadiness &&
      status[this.kind === "readiness" ? "ready" : "started"];
    this.#setResult(hadPassed ? "success" : INITIAL_RESULTS[this.kind]);
  }

  #mayRestart(): boolean {
    const { pod, kubelet } = this.managed;
    if (roleOf(pod.spec, this.container.name) === "sidecar")
      return pod.spec.restartPolicy !== "Never" || kubelet.rules.sidecarProbesSurviveRestart;
    return (
      (this.container.restartPolicy ?? pod.spec.restartPolicy) !== "Never" ||
      this.container.restartPolicyRules !== undefined
    );
  }

  #attempt(run: ContainerRun): Attempt {
    const { managed, kind, probe } = this;
    if (!probe.exec || !managed.prober.isTerminating || !managed.kubelet.rules.terminationBreaksExecReadiness)
      return attemptProbe(managed, run, kind, probe);
    const outcome: Outcome = {
      after: 0,
      result: "error",
      output: "rpc error: code = Canceled desc = context canceled",
    };
    return { run, reached: false, outcome, call: () => outcome };
  }

  /** An error gets three tries, back to back. A failure is never tried again. */
  *#probeSlowly(run: ContainerRun, attempt: Attempt): Coroutine {
    for (let tries = 1; ; tries++) {
      this.#log.started(attempt);
      const outcome = yield* awaitCall(this.managed.kubelet.clock, attempt.run, attempt.call);
      if (outcome.result !== "error" || tries === TRIES) return this.#conclude(run, attempt, outcome);
      this.#log.finished(attempt, outcome);
      attempt = this.#attempt(run);
    }
  }

  #conclude(run: ContainerRun, attempt: Attempt, outcome: Outcome): void {
    const { kind, probe, ticker } = this;
    const { result } = outcome;
    this.#log.finished(attempt, outcome);
    this.#log.recordEvent(run, outcome);
    if (result === "error") return ticker.done();

    this.#resultRun = result === this.#lastResult ? this.#resultRun + 1 : 1;
    this.#lastResult = result;
    if (this.#resultRun < (result === "success" ? probe.successThreshold : probe.failureThreshold))
      return ticker.done();

    if (result !== this.result) {
      const count = Math.min(this.#resultRun, result === "success" ? probe.successThreshold : probe.failureThreshold);
      this.lastChange = this.managed.kubelet.cluster.trace.record({
        type: "probe.changed",
        ...run.spec.about,
        probe: kind,
        result,
        count,
      });
      this.#setResult(result);
    }
    const holds =
      result === "failure"
        ? kind !== "readiness"
        : kind === "startup" && this.managed.kubelet.rules.startupSuccessHolds;
    if (holds) [this.#onHold, this.#resultRun] = [true, 0];

    const isSteady = result === "success" && outcome.after === 0 && kind !== "startup";
    if (isSteady) ticker.done(attempt.run.healthyUntil(kind), this.#log.echoOf(attempt.run));
    else ticker.done(holds ? Infinity : 0);
  }

  #setResult(result: ProbeResult): void {
    if (result === this.result) return;
    this.result = result;
    this.managed.prober.resultChanged(this);
  }
}

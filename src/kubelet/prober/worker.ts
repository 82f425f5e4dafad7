import type { Cause } from "../../clock/clock";
import type { Coroutine } from "../../clock/coroutine";
import { SECOND } from "../../clock/duration";
import type { Random } from "../../clock/random";
import type { ContainerRun } from "../../host/container-run";
import { findRecord, type RuntimeStatus } from "../../host/sandbox";
import { findContainerStatus, isTerminalPhase, roleOf } from "../../objects/pod";
import type { Container, ContainerStatus, PodStatus, Probe } from "../../objects/types";
import type { ProbeKind } from "../../trace/records";
import { awaitCall } from "../calls";
import type { PodContext } from "../context";
import { attemptProbe, canceledAttempt, type Attempt, type ProbeResponse } from "./attempt";
import { decide } from "./decide";
import { ProbeLog } from "./log";
import type { ProbeResult } from "./results";
import { ProbeTicker } from "./ticker";

const INITIAL_RESULTS = { readiness: "failure", liveness: "success", startup: "unknown" } as const;
const TRIES = 3;
/** A container older than this when the kubelet starts was there before it. */
const RESTART_GRACE = 10 * SECOND;

/** The prober, as its workers see it. */
export interface ProbeManager extends PodContext {
  readonly podStatus: PodStatus | undefined;
  /** The one from which that status was generated. */
  readonly reportedRuntime: RuntimeStatus;
  readonly isTerminating: boolean;
  resultChanged(worker: ProbeWorker): void;
  remove(worker: ProbeWorker): void;
}

/** Runs one probe of one container. It outlives the container's runs, so its phase has nothing to do with their starts. */
export class ProbeWorker {
  readonly ticker: ProbeTicker;
  /** The run that `result` is about. */
  run: ContainerRun | undefined;
  result: ProbeResult | undefined;
  /** The record of the last change of `result`. */
  lastChange: Cause;

  /** What the last tick saw of the status. */
  #seenState: ContainerStatus["state"] | undefined;
  #seenStarted: boolean | undefined;
  #lastResult: ProbeResult | undefined;
  #resultsInARow = 0;
  /** The container is about to be replaced, or has started: there is nothing more to learn from this run. */
  #onHold = false;
  readonly #log: ProbeLog;

  constructor(
    private readonly manager: ProbeManager,
    random: Random,
    readonly container: Container,
    readonly kind: ProbeKind,
    private readonly probe: Probe,
  ) {
    const { kubelet } = manager;
    this.#log = new ProbeLog(kubelet, kind, probe);
    this.ticker = new ProbeTicker(kubelet, random, probe.periodSeconds * SECOND, (triggered) => this.#tick(triggered));
  }

  statusChanged(podStatus: PodStatus | undefined): void {
    const status = podStatus && findContainerStatus(podStatus, this.container.name);
    const isSame = status?.state === this.#seenState && status?.started === this.#seenStarted;
    if (!isSame || podStatus?.phase === "Failed") this.ticker.wake();
  }

  #tick(wasTriggered: boolean): void {
    const { manager, ticker, kind, probe } = this;
    const { kubelet, podStatus } = manager;
    const { clock, rules, seconds } = kubelet;
    const container = podStatus && findContainerStatus(podStatus, this.container.name);
    this.#seenState = container?.state;
    this.#seenStarted = container?.started;

    const isNewRun = container?.containerID !== undefined && container.containerID !== this.run?.spec.id;
    if (isNewRun && podStatus && !isTerminalPhase(podStatus.phase)) {
      this.#adopt(container);
      // The first result asks for a sync of its own, unless the sync that triggered the probe outlasts it.
      // Fitted to the recording probe-first-result-syncs.
      if (kind !== "liveness" && (probe.exec || !wasTriggered)) return ticker.yieldTurn();
    }

    // `startedAt` has lost its fraction of a second, so the delay can end almost a second early.
    const delayEndsAt = seconds.atOrBefore(this.run?.startedAt ?? 0) + (probe.initialDelaySeconds ?? 0) * SECOND;
    const { next, fails } = decide({
      kind,
      phase: podStatus?.phase,
      container,
      onHold: this.#onHold,
      mayRestart: this.#mayRestart(),
      delayLeft: delayEndsAt - clock.now,
      rules,
    });
    if (fails) this.#setResult("failure");
    if (next === "stop") manager.remove(this);
    else if (next === "wait") ticker.park(delayEndsAt);
    else if (next === "probe" && this.run) this.#probe(this.run);
    else ticker.park();
  }

  /** The results in a row are not reset, so failures below the threshold carry over to the next container. */
  #adopt(status: ContainerStatus): void {
    const { kubelet, reportedRuntime } = this.manager;
    this.run = findRecord(reportedRuntime, status.name)?.run;
    this.result = undefined;
    this.#onHold = !this.run;
    const predatesKubelet = this.run && this.run.startedAt < kubelet.startedAt - RESTART_GRACE;
    const hadPassed =
      predatesKubelet &&
      !kubelet.rules.kubeletRestartResetsReadiness &&
      status[this.kind === "readiness" ? "ready" : "started"];
    this.#setResult(hadPassed ? "success" : INITIAL_RESULTS[this.kind]);
  }

  #mayRestart(): boolean {
    const { name, restartPolicy, restartPolicyRules } = this.container;
    const { spec } = this.manager.sandbox.pod;
    if (roleOf(spec, name) === "sidecar")
      return spec.restartPolicy !== "Never" || this.manager.kubelet.rules.sidecarProbesSurviveRestart;
    return (restartPolicy ?? spec.restartPolicy) !== "Never" || restartPolicyRules !== undefined;
  }

  /** Most probes answer at once, and need no coroutine. */
  #probe(run: ContainerRun): void {
    const { clock, scope } = this.manager.kubelet;
    clock.continueBecause(this.#log.causeOfNextTry(run));
    const attempt = this.#attempt(run);
    if (attempt.outcome.after > 0 || attempt.outcome.result === "error")
      return void scope.spawn(this.#probeSlowly(run, attempt));
    this.#log.started(attempt);
    this.#conclude(run, attempt, attempt.outcome);
  }

  #attempt(run: ContainerRun): Attempt {
    const { kubelet, isTerminating } = this.manager;
    const isCanceled = this.probe.exec && isTerminating && kubelet.rules.terminationBreaksExecReadiness;
    return isCanceled ? canceledAttempt(run) : attemptProbe(this.manager, run, this.kind, this.probe);
  }

  /** An error gets three tries, back to back. A failure is never tried again. */
  *#probeSlowly(run: ContainerRun, attempt: Attempt): Coroutine {
    for (let tries = 1; ; tries++) {
      this.#log.started(attempt);
      const outcome = yield* awaitCall(this.manager.kubelet.clock, attempt.run, attempt.call);
      if (outcome.result !== "error" || tries === TRIES) return this.#conclude(run, attempt, outcome);
      this.#log.finished(attempt, outcome);
      attempt = this.#attempt(run);
    }
  }

  #conclude(run: ContainerRun, attempt: Attempt, outcome: ProbeResponse): void {
    const { kind, probe, ticker } = this;
    const { kubelet, sandbox } = this.manager;
    const { result } = outcome;
    this.#log.finished(attempt, outcome);
    this.#log.recordEvent(sandbox.pod, run, outcome);
    if (result === "error") return ticker.wait();

    const threshold = result === "success" ? probe.successThreshold : probe.failureThreshold;
    this.#resultsInARow = result === this.#lastResult ? this.#resultsInARow + 1 : 1;
    this.#lastResult = result;
    if (this.#resultsInARow < threshold) return ticker.wait();

    if (result !== this.result) {
      const change = { probe: kind, result, count: threshold };
      this.lastChange = kubelet.trace.record({ type: "probe.changed", ...run.spec.about, ...change });
      this.#setResult(result);
    }
    this.#onHold =
      result === "failure" ? kind !== "readiness" : kind === "startup" && kubelet.rules.startupSuccessHolds;
    if (this.#onHold) {
      this.#resultsInARow = 0;
      return ticker.park();
    }

    const isSteady = result === "success" && outcome.after === 0 && kind !== "startup";
    if (isSteady) ticker.park(attempt.run.healthyUntil(kind), this.#log.echoOf(attempt.run));
    else ticker.wait();
  }

  #setResult(result: ProbeResult): void {
    if (result === this.result) return;
    this.result = result;
    this.manager.resultChanged(this);
  }
}

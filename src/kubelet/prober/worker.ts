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
import { decide, mayRestart } from "./decide";
import { ProbeLog } from "./log";
import type { ProbeResult } from "./results";
import { ProbeTicker, type Ticked } from "./ticker";

const INITIAL_RESULTS = { readiness: "failure", liveness: "success", startup: "unknown" } as const;
const TRIES = 3;

/** The prober, as its workers see it. */
export interface ProbeManager extends PodContext {
  readonly podStatus: PodStatus | undefined;
  /** The one from which that status was generated. */
  readonly reportedRuntime: RuntimeStatus;
  readonly areExecsCanceled: boolean;
  keepsStatusOf(run: ContainerRun): boolean;
  resultChanged(worker: ProbeWorker): void;
  remove(worker: ProbeWorker): void;
}

/** Runs one probe of one container. It outlives the container's runs, so its phase has nothing to do with their starts. */
export class ProbeWorker implements Ticked {
  readonly ticker: ProbeTicker;
  /** The run that `result` is about. */
  run: ContainerRun | undefined;
  result: ProbeResult | undefined;
  /** The record of the last change of `result`. */
  lastChange: Cause;

  /** What the last tick saw of the status. */
  #seenId: string | undefined;
  #seenState: ContainerStatus["state"] | undefined;
  #seenStarted: boolean | undefined;
  #lastResult: ProbeResult | undefined;
  #resultsInARow = 0;
  /** The container is about to be replaced, or has started: there is nothing more to learn from this run. */
  #onHold = false;
  /** The attempt whose answer the worker is waiting for. */
  #inFlight: Attempt | undefined;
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
    this.ticker = new ProbeTicker(kubelet, random, probe.periodSeconds * SECOND, this);
  }

  statusChanged(podStatus: PodStatus | undefined): void {
    const status = podStatus && findContainerStatus(podStatus, this.container.name);
    const isSame = status?.state === this.#seenState && status?.started === this.#seenStarted;
    if (!isSame || podStatus?.phase === "Failed") this.ticker.wake();
  }

  /** An exec that is under way ends in an error, and so do its further tries. */
  cancelExec(): void {
    const attempt = this.#inFlight;
    if (!attempt || !this.probe.exec) return this.ticker.wake();
    this.#log.finished(attempt, canceledAttempt(attempt.run).outcome);
    this.#probe(attempt.run);
  }

  echo(): void {
    if (this.run) this.#log.echo(this.run);
  }

  tick(wasTriggered: boolean): void {
    const { manager, ticker, kind, probe } = this;
    const { kubelet, podStatus } = manager;
    const { clock, rules, seconds } = kubelet;
    const container = podStatus && findContainerStatus(podStatus, this.container.name);
    this.#seenState = container?.state;
    this.#seenStarted = container?.started;

    const isNewRun = container?.containerID !== undefined && container.containerID !== this.#seenId;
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
      mayRestart: mayRestart(manager.sandbox.pod.spec, this.container, podStatus, rules),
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
    const { kubelet, reportedRuntime, sandbox } = this.manager;
    const run = findRecord(reportedRuntime, status.name)?.run;
    this.#seenId = status.containerID;
    this.run = run?.spec.id === status.containerID ? run : undefined;
    this.result = undefined;
    this.#onHold = !this.run;
    if (!this.run || !this.manager.keepsStatusOf(this.run)) return this.#setResult(INITIAL_RESULTS[this.kind]);
    // A container that has started is not probed for that again, and only a sidecar's result is ever waited for.
    const isAwaited = this.kind === "startup" && roleOf(sandbox.pod.spec, status.name) === "sidecar";
    if (isAwaited && status.started && !kubelet.rules.kubeletRestartLosesSidecarStartup) this.#setResult("success");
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
    const isCanceled = this.probe.exec && this.manager.areExecsCanceled;
    return isCanceled ? canceledAttempt(run) : attemptProbe(this.manager, run, this.kind, this.probe);
  }

  /** An error gets three tries, back to back. A failure is never tried again. */
  *#probeSlowly(run: ContainerRun, attempt: Attempt): Coroutine {
    for (let tries = 1; ; tries++) {
      this.#log.started(attempt);
      this.#inFlight = attempt;
      const outcome = yield* awaitCall(this.manager.kubelet.clock, attempt.run, attempt.call);
      const wasCanceled = this.#inFlight !== attempt;
      if (wasCanceled) return;
      this.#inFlight = undefined;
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
    if (isSteady) ticker.park(attempt.run.healthyUntil(kind), true);
    else ticker.wait();
  }

  #setResult(result: ProbeResult): void {
    if (result === this.result) return;
    this.result = result;
    this.manager.resultChanged(this);
  }
}

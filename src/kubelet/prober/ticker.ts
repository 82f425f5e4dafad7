import type { Timer } from "../../clock/clock";
import { Grid } from "../../clock/grid";
import type { ManagedPod } from "../managed-pod";

/**
 * Decides when one probe worker evaluates: on a fixed-rate grid, and when a sync triggers it.
 * It parks while evaluations would change nothing. If anyone is watching, an echo stands in for the parked ticks.
 */
export class ProbeTicker {
  /** Whether a sync asked for the present evaluation. */
  wasTriggered = false;

  #grid: Grid;
  readonly #tick: Timer;
  readonly #rank: number;
  #state: "sleeping" | "waiting" | "evaluating" | "parked" | "stopped" = "sleeping";
  #evaluatedAt = 0;
  /** Like Go's ticker and a channel of one, these each hold a single signal however many were sent. */
  #tickIsOwed = false;
  #triggerIsOwed = false;
  #nextIsTriggered = false;

  #echo: Timer | undefined;
  #onEcho: (() => void) | undefined;

  /** @param evaluate Must end with a call of `done`, at once or later. */
  constructor(
    private readonly managed: ManagedPod,
    period: number,
    private readonly evaluate: () => void,
  ) {
    const { clock, nextProbeRank, rules, scope, startedAt } = managed.kubelet;
    // So that a restarted kubelet does not probe everything at once (prober/worker.go).
    const jitters = rules.probesAlwaysJitter || clock.now - startedAt < period;
    this.#grid = new Grid(clock.now + (jitters ? managed.random.below(period) : 0), period);
    this.#rank = nextProbeRank();
    this.#tick = scope.timer(() => this.#fire(), this.#rank).set(this.#grid.phase);
  }

  /** Asks for one evaluation beside the grid. */
  trigger(): void {
    this.#triggerIsOwed = true;
    if (this.#state === "waiting" || this.#state === "parked") this.#evaluateNow(true);
  }

  /**
   * @param quietUntil Evaluations before then would change nothing, unless `wake` is called.
   * @param onEcho Tells watchers of one such evaluation, if it would be a probe.
   */
  done(quietUntil = 0, onEcho?: () => void): void {
    if (this.#state === "stopped") return;
    const { now } = this.managed.kubelet.clock;
    this.#tickIsOwed ||= this.#grid.after(this.#evaluatedAt) <= now;
    // With both owed, Go's select picks at random.
    if (this.#triggerIsOwed) return this.#evaluateNow(!this.#tickIsOwed || this.managed.random.below(2) === 0);
    if (this.#tickIsOwed) return this.#evaluateNow(false);

    const next = this.#grid.after(now);
    this.#state = quietUntil > next ? "parked" : "waiting";
    this.#tick.set(quietUntil === Infinity ? Infinity : Math.max(next, this.#grid.atOrAfter(quietUntil)));
    this.#onEcho = onEcho;
    this.resumeEcho();
  }

  /** In place of `done`: begins the present evaluation anew, after the other events of this instant. */
  yieldTurn(): void {
    this.#tick.set(this.managed.kubelet.clock.now);
  }

  wake(): void {
    if (this.#state !== "parked") return;
    this.#state = "waiting";
    this.#echo?.cancel();
    this.#tick.set(this.#nextTick());
  }

  stop(): void {
    this.#state = "stopped";
    this.#echo?.cancel();
    this.#tick.cancel();
  }

  resumeEcho(): void {
    if (this.#state === "parked" && this.#onEcho) this.#echoAt(this.#nextTick());
  }

  #echoAt(at: number): void {
    const { cluster, scope } = this.managed.kubelet;
    if (!cluster.trace.showsPassingProbes || (this.#tick.isSet && at >= this.#tick.at)) return;
    this.#echo ??= scope.timer(() => this.#fireEcho(), this.#rank);
    this.#echo.set(at);
  }

  #fireEcho(): void {
    this.#onEcho?.();
    this.#echoAt(this.managed.kubelet.clock.now + this.#grid.period);
  }

  #nextTick(): number {
    const { clock } = this.managed.kubelet;
    return clock.hasTicked(this.#rank) ? this.#grid.after(clock.now) : this.#grid.atOrAfter(clock.now);
  }

  #evaluateNow(isTriggered: boolean): void {
    this.#state = "waiting";
    this.#nextIsTriggered = isTriggered;
    this.#echo?.cancel();
    this.#tick.set(this.managed.kubelet.clock.now);
  }

  #fire(): void {
    const { clock, rules } = this.managed.kubelet;
    this.wasTriggered = this.#nextIsTriggered;
    const resets = this.wasTriggered && rules.triggerResetsTicker;
    if (resets) this.#grid = new Grid(clock.now, this.#grid.period);
    if (resets || !this.wasTriggered) this.#tickIsOwed = false;
    if (this.wasTriggered) this.#triggerIsOwed = this.#nextIsTriggered = false;
    this.#state = "evaluating";
    this.#evaluatedAt = clock.now;
    this.evaluate();
  }
}

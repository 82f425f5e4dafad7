import type { Timer } from "../../clock/clock";
import { Grid } from "../../clock/grid";
import type { Random } from "../../clock/random";
import type { KubeletContext } from "../context";

/** A probe worker, as its ticker sees it. */
export interface Ticked {
  tick(wasTriggered: boolean): void;
  /** Tells watchers of a probe that was skipped because it would pass. */
  echo(): void;
}

/**
 * Decides when one probe worker runs: on a fixed-rate grid, and when a sync triggers it. After each tick the worker
 * calls `wait`, `park` or `stop`. If anyone is watching a parked worker's probes, an echo stands in for its ticks.
 */
export class ProbeTicker {
  #grid: Grid;
  readonly #timer: Timer;
  readonly #rank: number;
  /** `busy`: in a probe, or in the sleep before the first. */
  #state: "busy" | "waiting" | "parked" | "stopped" = "busy";
  #lastTickAt = 0;
  /** Like Go's ticker and a channel of one, these each hold a single signal however many were sent. */
  #tickIsOwed = false;
  #triggerIsOwed = false;
  /** Which of the two the timer is set for. */
  #isSetForTrigger = false;

  #echo: Timer | undefined;
  #skipsProbes = false;

  constructor(
    private readonly kubelet: KubeletContext,
    private readonly random: Random,
    period: number,
    private readonly worker: Ticked,
  ) {
    const { clock, nextProbeRank, rules, scope, startedAt } = kubelet;
    // So that a restarted kubelet does not probe everything at once (prober/worker.go).
    const jitters = rules.probesAlwaysJitter || clock.now - startedAt < period;
    this.#grid = new Grid(clock.now + (jitters ? random.below(period) : 0), period);
    this.#rank = nextProbeRank();
    this.#timer = scope.timer(this.#fire.bind(this), this.#rank).set(this.#grid.phase);
  }

  /** Asks for one tick beside the grid. */
  trigger(): void {
    this.#triggerIsOwed = true;
    if (this.#state === "waiting" || this.#state === "parked") this.#tickNow(true);
  }

  /** For the next tick. */
  wait(): void {
    if (this.#state === "stopped" || this.#takeOwedTick()) return;
    this.#state = "waiting";
    this.#timer.set(this.#grid.after(this.kubelet.clock.now));
  }

  /**
   * Skips the ticks that would change nothing: until `wake` is called, or else until the time given.
   * @param skipsProbes Whether those ticks would be probes, of which watchers must still hear.
   */
  park(until?: number, skipsProbes = false): void {
    if (until !== undefined && until <= this.#grid.after(this.kubelet.clock.now)) return this.wait();
    if (this.#state === "stopped" || this.#takeOwedTick()) return;
    this.#state = "parked";
    if (until !== undefined && until < Infinity) this.#timer.set(this.#grid.atOrAfter(until));
    this.#skipsProbes = skipsProbes;
    this.resumeEcho();
  }

  /** Begins the present tick anew, after the other events of this instant. */
  yieldTurn(): void {
    this.#timer.set(this.kubelet.clock.now);
  }

  stop(): void {
    this.#state = "stopped";
    this.#echo?.cancel();
    this.#timer.cancel();
  }

  wake(): void {
    if (this.#state !== "parked") return;
    this.#state = "waiting";
    this.#echo?.cancel();
    this.#timer.set(this.#nextTick());
  }

  resumeEcho(): void {
    if (this.#state === "parked" && this.#skipsProbes) this.#echoAt(this.#nextTick());
  }

  #echoAt(at: number): void {
    const { scope, trace } = this.kubelet;
    if (!trace.showsPassingProbes || (this.#timer.isSet && at >= this.#timer.at)) return;
    this.#echo ??= scope.timer(this.#fireEcho.bind(this), this.#rank);
    this.#echo.set(at);
  }

  #fireEcho(): void {
    this.worker.echo();
    this.#echoAt(this.kubelet.clock.now + this.#grid.period);
  }

  #nextTick(): number {
    const { clock } = this.kubelet;
    return clock.hasTicked(this.#rank) ? this.#grid.after(clock.now) : this.#grid.atOrAfter(clock.now);
  }

  /** False if neither a tick nor a trigger came while the worker was busy. With both, Go's select picks at random. */
  #takeOwedTick(): boolean {
    this.#tickIsOwed ||= this.#grid.after(this.#lastTickAt) <= this.kubelet.clock.now;
    if (!this.#tickIsOwed && !this.#triggerIsOwed) return false;
    const bothAreOwed = this.#tickIsOwed && this.#triggerIsOwed;
    this.#tickNow(bothAreOwed ? this.random.below(2) === 0 : this.#triggerIsOwed);
    return true;
  }

  #tickNow(isTriggered: boolean): void {
    this.#state = "waiting";
    this.#isSetForTrigger = isTriggered;
    this.#echo?.cancel();
    this.#timer.set(this.kubelet.clock.now);
  }

  #fire(): void {
    const { clock, rules } = this.kubelet;
    const wasTriggered = this.#isSetForTrigger;
    const resets = wasTriggered && rules.triggerResetsTicker;
    if (resets) this.#grid = new Grid(clock.now, this.#grid.period);
    if (resets || !wasTriggered) this.#tickIsOwed = false;
    if (wasTriggered) this.#triggerIsOwed = this.#isSetForTrigger = false;
    this.#state = "busy";
    this.#lastTickAt = clock.now;
    this.worker.tick(wasTriggered);
  }
}

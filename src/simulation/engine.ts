import type { Cluster } from "../apiserver/cluster";
import { formatDuration } from "../clock/duration";
import { LimitError, UsageError } from "../errors";
import { LIMITS } from "../limits";
import { callUserCode } from "../trace/user-code";

/** Honest work at one instant grows with the cluster; a loop does not stop. */
const EVENTS_PER_OBJECT = 100;
const STEPS_PER_OBJECT = 4;

export interface StepTarget {
  /** As in `pod/web`. */
  readonly target: string;
  readonly namespace?: string;
}

/**
 * Fires the queue, and lets listeners hear of each event after it. A fault in a listener leaves the simulation whole.
 * One inside a queue event leaves that event half done, and so the simulation refuses to go on.
 */
export class Engine {
  #state: "idle" | "firing" | "calling" = "idle";
  #brokenBy: unknown;
  readonly #due: (() => void)[] = [];
  /** What the user's callbacks have done at the present instant. */
  #instant = { at: -1, steps: 0, created: 0 };

  constructor(private readonly cluster: Cluster) {}

  /** Runs until `limit`, or until the predicate holds after a whole instant. Returns whether it held. */
  runTo(limit: number, predicate?: () => unknown): boolean {
    const { clock } = this.cluster;
    this.checkIdle();
    try {
      this.#callBack();
      while (clock.nextAt <= limit) {
        this.#fireInstant(clock.nextAt);
        if (!predicate) continue;
        clock.restAt(clock.now);
        if (predicate()) return true;
      }
      clock.restAt(limit);
      return false;
    } finally {
      this.#state = "idle";
    }
  }

  checkIdle(): void {
    this.checkUsable();
    if (this.#state !== "idle")
      throw new UsageError(
        "Time cannot be advanced from a listener, a predicate or a callback. Use sim.after() to act later.",
      );
  }

  checkUsable(): void {
    if (this.#brokenBy) {
      const why = this.#brokenBy instanceof Error ? this.#brokenBy.message : String(this.#brokenBy);
      throw new UsageError(`This simulation cannot continue after an earlier error: ${why}`, { cause: this.#brokenBy });
    }
    if (this.#state === "firing")
      throw new UsageError(
        "A behaviour function, admission hook or runtime adapter cannot change the simulation. Use a listener.",
      );
  }

  /** Takes a step for the user, whose input is known to be good. */
  step<T>(verb: string, { target, namespace }: StepTarget, act: () => T): T {
    const { api, clock, trace } = this.cluster;
    this.checkUsable();
    const state = this.#state;
    const { size } = api;
    if (state === "calling") this.#countStep();
    return clock.because(clock.cause, () => {
      trace.record({ type: "request.made", verb, target, ...(namespace && { namespace }) });
      this.#state = "firing";
      try {
        return act();
      } finally {
        this.#instant.created += api.size - size;
        this.#state = state;
        if (state === "idle") this.#callBackAndRest();
      }
    });
  }

  /** The callback runs between queue events, as a listener does. Returns the function that cancels it. */
  after(delay: number, callback: () => unknown): () => void {
    const { clock } = this.cluster;
    this.checkUsable();
    if (this.#state === "calling" && delay === 0) this.#countStep();
    const timer = clock.after(delay, () =>
      this.#due.push(() => callUserCode("A callback of after()", clock, callback)),
    );
    return () => timer.cancel();
  }

  #fireInstant(at: number): void {
    const { api, clock } = this.cluster;
    const firedBefore = clock.fired;
    do {
      this.#state = "firing";
      try {
        clock.step();
      } catch (fault) {
        throw (this.#brokenBy = fault);
      }
      this.#callBack();
      if (clock.fired - firedBefore > LIMITS.stepsAtOneInstant + EVENTS_PER_OBJECT * api.size)
        this.#refuseLoop("queue events");
    } while (clock.nextAt === at);
  }

  #callBack(): void {
    this.#state = "calling";
    if (this.#due.length > 0) this.#due.shift()?.();
    while (this.cluster.trace.deliverNext());
    // A callback may have caught the error that ended the simulation.
    if (this.#brokenBy) throw this.#brokenBy;
  }

  #callBackAndRest(): void {
    try {
      this.#callBack();
    } finally {
      this.#state = "idle";
    }
  }

  #countStep(): void {
    const { api, clock } = this.cluster;
    if (this.#instant.at !== clock.now) this.#instant = { at: clock.now, steps: 0, created: 0 };
    const others = Math.max(0, api.size - this.#instant.created);
    if (++this.#instant.steps > LIMITS.stepsAtOneInstant + STEPS_PER_OBJECT * others)
      this.#refuseLoop("steps by listeners and callbacks");
  }

  #refuseLoop(what: string): never {
    const at = formatDuration(this.cluster.clock.now);
    const advice = "Time is not moving: a listener is probably reacting to its own steps.";
    throw (this.#brokenBy = new LimitError(`More than ${LIMITS.stepsAtOneInstant} ${what} at ${at}. ${advice}`));
  }
}

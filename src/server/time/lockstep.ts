import { formatDuration, HOUR, parseDuration, SECOND, type Duration } from "../../clock/duration";
import { LimitError, TimeoutError, UsageError } from "../../errors";
import { LIMITS } from "../../limits";
import { checkFunction } from "../../simulation/arguments";
import { worldOf, type Simulation } from "../../simulation/simulation";
import { describeWaiting } from "../../simulation/waiting";
import { callUserCode } from "../../trace/user-code";
import type { Listener } from "../http/listener";
import { parseWaitOptions, type FakeTimers, type WaitOptions } from "../options";
import { Clients } from "./clients";
import { Connections } from "./connections";
import { Failure } from "./failure";
import { LONGEST_TIMER, nextTurn } from "./real";
import { RequestLoops } from "./request-loops";
import type { Time } from "./time";

const REAL_TIMERS_HINT =
  "Lockstep cannot wait for node:timers/promises, AbortSignal.timeout, node:crypto, node:zlib, import() or a client in " +
  "another process. For those, use the speed option instead of timers.";

const TO_ANOTHER_SERVER =
  "to another server in lockstep, whose time stands still during this run. To serve several clusters, use the speed option instead of timers.";

function areInstalled(timers: FakeTimers): boolean {
  try {
    const before = timers.getTimerCount();
    const probe = setTimeout(() => undefined, SECOND);
    const isCounted = timers.getTimerCount() > before;
    clearTimeout(probe);
    return isCounted;
  } catch {
    return false;
  }
}

/**
 * The simulation's clock and the test's fake timers move as one. Time stands still while a client has anything to do,
 * and then jumps to the earlier of the next fake timer and the simulation's next event.
 */
export class Lockstep implements Time {
  /** The one whose run is under way. Fake timers are global, and can keep step with only one simulation at a time. */
  static #running: Lockstep | undefined;

  readonly failure = new Failure();
  #connections: Connections | undefined;
  readonly #loops: RequestLoops;

  constructor(
    private readonly simulation: Simulation,
    private readonly timers: FakeTimers,
  ) {
    this.#setFakeDate();
    this.#loops = new RequestLoops(worldOf(simulation).cluster);
  }

  start(listener: Listener): void {
    this.#connections = new Connections(listener);
  }

  stop(): void {
    this.#connections?.stop();
    this.#connections = undefined;
    this.#endRun();
  }

  beforeRequest(request: string): void {
    const running = Lockstep.#running;
    if (running && running !== this)
      running.failure.note(new UsageError(`A client sent ${request} ${TO_ANOTHER_SERVER}`));
    const loop = this.#loops.count(request);
    if (loop && running === this) this.failure.note(loop);
  }

  afterRequest(): void {
    // What a request sets in motion waits until the clients are at rest.
  }

  after(delay: number, fire: () => void): () => void {
    const timer = worldOf(this.simulation).cluster.clock.after(delay, fire);
    return () => timer.cancel();
  }

  async run<T>(work: () => T | PromiseLike<T>, options?: WaitOptions): Promise<T> {
    checkFunction(work, "work");
    const { within = HOUR } = parseWaitOptions(options);
    return this.#exclusively(async (clients) => {
      const result = (async () => work())();
      let isSettled = false;
      const settle = (): void => void (isSettled = true);
      result.then(settle, settle);
      await this.#waitFor(clients, () => isSettled, within, "The client's promise did not settle");
      return result;
    });
  }

  async runUntil(predicate: () => unknown, options?: WaitOptions): Promise<number> {
    checkFunction(predicate, "predicate");
    const { within = HOUR } = parseWaitOptions(options);
    const began = this.simulation.now;
    const holds = (): unknown => callUserCode("The predicate", worldOf(this.simulation).cluster.clock, predicate);
    await this.#exclusively((clients) => this.#waitFor(clients, holds, within, "The predicate did not hold"));
    return this.simulation.now - began;
  }

  async advance(duration: Duration): Promise<void> {
    const deadline = this.simulation.now + parseDuration(duration);
    await this.#exclusively((clients) => this.#runTo(clients, deadline, () => false));
  }

  async #exclusively<T>(work: (clients: Clients) => Promise<T>): Promise<T> {
    if (!this.#connections) throw new UsageError("This server is closed.");
    if (Lockstep.#running) {
      const whose = Lockstep.#running === this ? "this server" : "another server";
      throw new UsageError(`Another run, runUntil or advance of ${whose} is under way. Await that one first.`);
    }
    this.#setFakeDate();
    const clients = new Clients(this.#connections, worldOf(this.simulation).cluster.clock);
    Lockstep.#running = this;
    try {
      return await work(clients);
    } finally {
      this.#endRun();
    }
  }

  #endRun(): void {
    if (Lockstep.#running === this) Lockstep.#running = undefined;
  }

  async #waitFor(clients: Clients, isDone: () => unknown, within: number, failure: string): Promise<void> {
    const { cluster } = worldOf(this.simulation);
    let isStuck = false;
    const hasEnded = (): boolean => {
      if (isDone()) return true;
      isStuck = cluster.clock.nextAt === Infinity && this.timers.getTimerCount() === 0;
      return isStuck;
    };
    const hasEndedInTime = await this.#runTo(clients, this.simulation.now + within, hasEnded);
    if (hasEndedInTime && !isStuck) return;

    const why = isStuck
      ? ", and nothing is left to happen: no request is under way, no fake timer is set, and the cluster is idle"
      : ` within ${formatDuration(within)}`;
    const lines = [`${failure}${why}. At ${formatDuration(this.simulation.now)}:`, ...describeWaiting(cluster)];
    throw new TimeoutError(`${lines.join("\n  ")}\n${REAL_TIMERS_HINT}`);
  }

  /** Returns whether `hasEnded` came to hold. It is asked once an instant has no more to give. */
  async #runTo(clients: Clients, deadline: number, hasEnded: () => boolean): Promise<boolean> {
    const { clock } = worldOf(this.simulation).cluster;
    let standstill = { at: clock.now, rounds: 0 };
    for (;;) {
      if (standstill.at !== clock.now) standstill = { at: clock.now, rounds: 0 };
      if (++standstill.rounds > LIMITS.stepsAtOneInstant)
        throw new LimitError(`Time cannot move: fake timers keep firing at ${formatDuration(clock.now)}.`);
      await clients.waitForRest(() => this.#takeTurn());
      if (clock.nextAt <= clock.now) this.simulation.advance(0);
      else if (hasEnded()) return true;
      else if (clock.now >= deadline) return false;
      else this.#jump(Math.min(clock.nextAt, deadline) - clock.now);
    }
  }

  async #takeTurn(): Promise<void> {
    // HTTP clients put off work with setImmediate, which is a fake timer too.
    this.timers.advanceTimersByTime(0);
    await nextTurn();
    this.failure.throwIfUnreported();
    if (!this.#connections) throw new UsageError("The server was closed while time was passing. Await the run first.");
  }

  /** The fake timers do not say when the next one is due. So one is set for the limit, and the earliest of all fires. */
  #jump(limit: number): void {
    this.#checkClocksAgree();
    const world = worldOf(this.simulation);
    const catchUp = (): void => {
      world.beforeUse = undefined;
      this.simulation.advance(Date.now() - world.cluster.clock.wallTime);
    };
    const alarm = setTimeout(() => undefined, Math.min(limit, LONGEST_TIMER));
    // A timer's callback may use the simulation, and must find it at the timer's own time.
    world.beforeUse = catchUp;
    try {
      this.timers.advanceTimersToNextTimer();
    } finally {
      clearTimeout(alarm);
      world.beforeUse?.();
    }
  }

  /** Clients compare the times in objects with `Date.now()`. */
  #setFakeDate(): void {
    const now = this.simulation.date.getTime();
    if (areInstalled(this.timers)) this.timers.setSystemTime(now);
    if (!areInstalled(this.timers) || Date.now() !== now)
      throw new UsageError("Lockstep needs fake timers that include setTimeout and Date. Call useFakeTimers() first.");
  }

  #checkClocksAgree(): void {
    const gap = Date.now() - this.simulation.date.getTime();
    if (gap === 0) return;
    const moved = gap > 0 ? "The fake timers were" : "The simulation was";
    throw new UsageError(
      `${moved} advanced by ${formatDuration(Math.abs(gap))} during a run. Let only the server advance time.`,
    );
  }
}

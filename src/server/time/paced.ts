import { worldOf, type Simulation } from "../../simulation/simulation";
import { internalError } from "../http/status";
import { Failure } from "./failure";
import { afterRealTime, realNow } from "./real";
import type { Time } from "./time";

/** In real ms. The test's own steps queue events with no word to the server, which so must look this often. */
const LONGEST_SLEEP = 20;
/** In real ms. A simulation that cannot keep up falls behind, and requests are still answered. */
const LONGEST_SLICE = 50;

/** Virtual time runs at a multiple of real time. */
export class Paced implements Time {
  #lookedAt = 0;
  /** Virtual milliseconds that have yet to be played. */
  #owed = 0;
  #cancelSleep: (() => void) | undefined;
  #isClosed = false;
  /** What the simulation threw, after which time stands still. */
  #stoppedBy: unknown;

  constructor(
    private readonly simulation: Simulation,
    private readonly speed: number,
    readonly failure = new Failure(),
  ) {}

  start(): void {
    this.#lookedAt = realNow();
    this.#catchUp();
  }

  stop(): void {
    this.#isClosed = true;
    this.#cancelSleep?.();
  }

  beforeRequest(): void {
    this.#catchUp();
    if (this.#stoppedBy) throw internalError(this.#stoppedBy);
  }

  afterRequest(): void {
    this.#catchUp();
  }

  after(delay: number, fire: () => void): () => void {
    return afterRealTime(delay, fire);
  }

  #catchUp(): void {
    if (this.speed === 0 || this.#isClosed || this.#stoppedBy) return;
    this.#cancelSleep?.();
    try {
      this.#playWhatIsOwed();
      // A listener or a callback may have closed the server meanwhile.
      if (!this.#isClosed) this.#sleep();
    } catch (error) {
      this.#stoppedBy = error;
      this.failure.note(error);
    }
  }

  #playWhatIsOwed(): void {
    const { cluster, engine } = worldOf(this.simulation);
    const began = realNow();
    this.#owed += (began - this.#lookedAt) * this.speed;
    this.#lookedAt = began;

    const from = cluster.clock.now;
    engine.runTo(from + Math.floor(this.#owed), () => this.#isClosed || realNow() - began > LONGEST_SLICE);
    this.#owed -= cluster.clock.now - from;
    // This is where a strict simulation objects to its guesses.
    this.simulation.advance(0);
  }

  #sleep(): void {
    const { clock } = worldOf(this.simulation).cluster;
    const untilNextEvent = (clock.nextAt - clock.now - this.#owed) / this.speed;
    this.#cancelSleep = afterRealTime(Math.max(0, Math.min(untilNextEvent, LONGEST_SLEEP)), () => this.#catchUp());
  }
}

import { InOrderQueue, type Linked } from "./in-order-queue";
import { EventQueue, precedes } from "./queue";

/** Names whatever set the present work in motion. The clock only carries it from the one who sets a timer to its callback. */
export type Cause = number | undefined;

/** The rank of an event that is no tick, below that of every tick. */
const ORDINARY = -1;

/** A callback that can be set, moved and cancelled any number of times. */
export class Timer implements Linked<Timer> {
  at = 0;
  order = 0;
  index = -1;
  previous: Timer | undefined;
  next: Timer | undefined;
  isSet = false;
  cause: Cause = undefined;

  /**
   * @param rank Makes this a tick: ticks fire at the end of their instant, by rank.
   * @param owner The timer does nothing once this has died.
   */
  constructor(
    private readonly clock: Clock,
    readonly fire: () => void,
    readonly rank: number = ORDINARY,
    readonly owner?: { readonly alive: boolean },
  ) {}

  /** Replaces any earlier setting. A time in the past means now. */
  set(at: number): this {
    this.clock.enqueue(this, at);
    return this;
  }

  /** Keeps an earlier setting if that fires first. */
  setNoLaterThan(at: number): void {
    if (!this.isSet || at < this.at) this.set(at);
  }

  cancel(): void {
    this.clock.dequeue(this);
  }
}

/** Virtual time, in whole milliseconds from 0. Events of one instant fire in the order queued. */
export class Clock {
  now = 0;
  /** How many queue events have fired. */
  fired = 0;

  readonly #queue = new EventQueue<Timer>();
  /** Ticks that come in order wait here instead. */
  readonly #ticks = new InOrderQueue<Timer>();
  #queued = 0;
  #cause: Cause = undefined;
  #lastRank = Infinity;

  /** @param epoch The wall-clock time of instant 0, in milliseconds since 1970. */
  constructor(readonly epoch = 0) {}

  /** The wall-clock time, in milliseconds since 1970. */
  get wallTime(): number {
    return this.epoch + this.now;
  }

  get cause(): Cause {
    return this.#cause;
  }

  /** Does some work that is put down to `cause`, and then goes on with the cause from before. */
  because<T>(cause: Cause, work: () => T): T {
    const outer = this.#cause;
    this.#cause = cause;
    try {
      return work();
    } finally {
      this.#cause = outer;
    }
  }

  /** The same for all the rest of the present work, where that cannot be wrapped: after a record, or in a coroutine. */
  continueBecause(cause: Cause): void {
    this.#cause = cause;
  }

  /** When the next event is due; `Infinity` if nothing is pending. */
  get nextAt(): number {
    return this.#first()?.at ?? Infinity;
  }

  timer(fire: () => void, rank?: number): Timer {
    return new Timer(this, fire, rank);
  }

  after(delay: number, fire: () => void): Timer {
    return this.timer(fire).set(this.now + delay);
  }

  /** Whether a tick of this rank has had its turn in the present instant. */
  hasTicked(rank: number): boolean {
    return rank <= this.#lastRank;
  }

  /** Fires the next event. */
  step(): void {
    const timer = this.#first();
    if (!timer) return;
    this.dequeue(timer);
    if (timer.at > this.now) this.#lastRank = timer.rank;
    else this.#lastRank = Math.max(this.#lastRank, timer.rank);
    this.now = timer.at;
    this.#cause = timer.cause;
    this.fired++;
    if (timer.owner?.alive !== false) timer.fire();
  }

  /** Moves to the end of the instant `at`. Nothing may be due until then. */
  restAt(at: number): void {
    this.now = at;
    this.#cause = undefined;
    this.#lastRank = Infinity;
  }

  enqueue(timer: Timer, at: number): void {
    this.dequeue(timer);
    if (at === Infinity) return;
    timer.at = Math.max(at, this.now);
    timer.order = this.#queued++;
    timer.cause = this.#cause;
    timer.isSet = true;
    if (timer.rank === ORDINARY || !this.#ticks.append(timer)) this.#queue.add(timer);
  }

  dequeue(timer: Timer): void {
    if (!timer.isSet) return;
    timer.isSet = false;
    if (this.#ticks.has(timer)) this.#ticks.remove(timer);
    else this.#queue.remove(timer);
  }

  #first(): Timer | undefined {
    const event = this.#queue.first;
    const tick = this.#ticks.first;
    return event && tick && precedes(tick, event) ? tick : (event ?? tick);
  }
}

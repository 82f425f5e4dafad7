import { Timer, type Clock } from "./clock";

/** Something that happens once, and that coroutines can wait for. */
export class Signal {
  fired = false;
  #waiters: (() => void)[] | undefined;

  fire(): void {
    if (this.fired) return;
    this.fired = true;
    for (const waiter of this.#waiters ?? []) waiter();
    this.#waiters = undefined;
  }

  /** Calls `waiter` when the signal fires, unless it has already. */
  subscribe(waiter: () => void): void {
    if (this.fired) return;
    // Most have one waiter, and a push onto an empty list makes room for 17.
    if (this.#waiters) this.#waiters.push(waiter);
    else this.#waiters = [waiter];
  }

  unsubscribe(waiter: () => void): void {
    const others = this.#waiters?.filter((other) => other !== waiter);
    this.#waiters = others?.length ? others : undefined;
  }
}

/** What a coroutine yields: a delay, a signal, or a signal that it gives up on after a delay. */
export type Wait = number | Signal | { readonly signal: Signal; readonly atMost: number };

/** A sequence that takes virtual time, written top to bottom. */
export type Coroutine<Result = void> = Generator<Wait, Result, void>;

/** A running coroutine. */
class Task {
  readonly done = new Signal();
  readonly #timer: Timer;
  #awaited: Signal | undefined;

  constructor(
    private readonly scope: Scope,
    private readonly coroutine: Coroutine<unknown>,
  ) {
    this.#timer = scope.timer(this.resume);
  }

  // Through the queue, so that whoever fires the signal finishes its own work first.
  readonly #wake = (): void => void this.#timer.set(this.scope.clock.now);

  readonly resume = (): void => {
    if (this.#awaited && !this.#awaited.fired) this.#awaited.unsubscribe(this.#wake);
    for (;;) {
      const next = this.coroutine.next();
      if (next.done) return this.done.fire();
      if (this.#suspend(next.value)) return;
    }
  };

  /** False if there is nothing to wait for. */
  #suspend(wait: Wait): boolean {
    const delay = typeof wait === "number" ? wait : wait instanceof Signal ? Infinity : wait.atMost;
    this.#awaited = typeof wait === "number" ? undefined : wait instanceof Signal ? wait : wait.signal;
    if (delay <= 0 || this.#awaited?.fired) return false;
    this.#awaited?.subscribe(this.#wake);
    this.#timer.set(this.scope.clock.now + delay);
    return true;
  }
}

/** The timers and coroutines of one program. When the program dies, none of them runs again. */
export class Scope {
  alive = true;

  constructor(readonly clock: Clock) {}

  timer(fire: () => void, rank?: number): Timer {
    return new Timer(this.clock, fire, rank, this);
  }

  after(delay: number, fire: () => void): Timer {
    return this.timer(fire).set(this.clock.now + delay);
  }

  /** Runs the coroutine up to its first wait, at once. The signal fires when it ends. */
  spawn(coroutine: Coroutine<unknown>): Signal {
    const task = new Task(this, coroutine);
    this.clock.because(this.clock.cause, task.resume);
    return task.done;
  }

  close(): void {
    this.alive = false;
  }
}

/** Fires once every one of the signals has. */
export function allOf(signals: readonly Signal[]): Signal {
  const all = new Signal();
  const pending = signals.filter((signal) => !signal.fired);
  let left = pending.length;
  for (const signal of pending) signal.subscribe(() => --left === 0 && all.fire());
  if (left === 0) all.fire();
  return all;
}

/** Fires once any one of the signals has. */
export function anyOf(signals: readonly Signal[]): Signal {
  const any = new Signal();
  const fire = (): void => any.fire();
  for (const signal of signals) signal.subscribe(fire);
  if (signals.some((signal) => signal.fired)) fire();
  return any;
}

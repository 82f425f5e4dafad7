import type { Arrivals, Share } from "./arrivals";
import type { Backend } from "./backend";
import type { Failure, FailureWindow, Fault } from "./outcomes";
import type { Span } from "./request-handling";

const MOST_WINDOWS = 10_000;

interface Entry {
  /** Orders the entries that begin in one millisecond. */
  readonly key: string;
  window: FailureWindow;
}

/** An unbroken time of failing for one cause. It has no entry until a request falls in it. */
interface FailingPeriod {
  readonly cause: string;
  to: number;
  entry?: Entry;
}

/** The failed requests: how many, and in which windows. How time is cut up for counting leaves no mark. */
export class Failures {
  readonly counts: Record<Failure, bigint> = { refused: 0n, errored: 0n, cut: 0n, timedOut: 0n, unrouted: 0n };
  #entries: Entry[] = [];
  /** By backend. That of unrouted requests is under `this`. */
  readonly #periods = new WeakMap<object, FailingPeriod>();

  constructor(private readonly arrivals: Arrivals) {}

  get total(): bigint {
    return Object.values(this.counts).reduce((sum, count) => sum + count);
  }

  get windows(): readonly FailureWindow[] {
    this.#keepLatest();
    return Object.freeze(this.#entries.map(({ window }) => window));
  }

  /** Those that arrived in the span failed at once. */
  onArrival(backend: Backend | undefined, fault: Fault, { from, to }: Span, share: Share | undefined): void {
    const last = this.#periods.get(backend ?? this);
    const period = last?.to === from && last.cause === fault.cause ? last : { cause: fault.cause, to };
    this.#periods.set(backend ?? this, period);
    period.to = to;
    if (share) period.entry = this.#add(backend, fault, share, this.arrivals.timeOf(share.last) + 1, period.entry);
  }

  inFlight(backend: Backend, fault: Fault, share: Share, at: number): void {
    this.#add(backend, fault, share, at);
  }

  #add(backend: Backend | undefined, fault: Fault, { count, first }: Share, to: number, entry?: Entry): Entry {
    const { outcome, cause, record } = fault;
    this.counts[outcome] += count;
    if (entry) {
      entry.window = Object.freeze({ ...entry.window, to, requests: entry.window.requests + Number(count) });
      return entry;
    }
    const window = { from: this.arrivals.timeOf(first), to, outcome, requests: Number(count), cause };
    const added = {
      key: backend?.key ?? "",
      window: Object.freeze({ ...window, ...backend?.sandbox.about, ...(record !== undefined && { record }) }),
    };
    if (this.#entries.push(added) > 2 * MOST_WINDOWS) this.#keepLatest();
    return added;
  }

  #keepLatest(): void {
    this.#entries.sort((a, b) => a.window.from - b.window.from || (a.key < b.key ? -1 : 1));
    this.#entries = this.#entries.slice(-MOST_WINDOWS);
  }
}

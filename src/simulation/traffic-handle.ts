import type { Assumption } from "../trace/assumptions";
import type { FailureWindow, TrafficCounts } from "../traffic/outcomes";
import type { RequestStream } from "../traffic/stream";
import type { Simulation } from "./simulation";

/** A live view of the requests sent to one Service or workload. */
export interface Traffic extends TrafficCounts {
  readonly simulation: Simulation;
  /** As in `service/web`. */
  readonly ref: string;
  /** When and why requests failed, oldest first. */
  readonly windows: readonly FailureWindow[];
  /** Its own, and those of every pod that it has routed to. */
  readonly assumptions: readonly Assumption[];
  /** No request arrives from now on. Those in flight go on. */
  stop(): void;
}

export class TrafficView implements Traffic {
  readonly #stream: RequestStream;

  constructor(
    readonly simulation: Simulation,
    readonly ref: string,
    stream: RequestStream,
  ) {
    this.#stream = stream;
  }

  get sent(): number {
    return Number(this.#stream.sent);
  }

  get served(): number {
    const { sent, failures, inFlight } = this.#stream;
    return Number(sent - failures.total - inFlight);
  }

  get refused(): number {
    return Number(this.#stream.failures.counts.refused);
  }

  get cut(): number {
    return Number(this.#stream.failures.counts.cut);
  }

  get timedOut(): number {
    return Number(this.#stream.failures.counts.timedOut);
  }

  get unrouted(): number {
    return Number(this.#stream.failures.counts.unrouted);
  }

  get inFlight(): number {
    return Number(this.#stream.inFlight);
  }

  get failed(): number {
    return Number(this.#stream.failures.total);
  }

  get windows(): readonly FailureWindow[] {
    return this.#stream.failures.windows;
  }

  get assumptions(): readonly Assumption[] {
    const ids = this.#stream.assumptionIds;
    return this.simulation.assumptions.filter(({ id }) => ids.has(id));
  }

  stop(): void {
    this.#stream.stop();
  }

  toString(): string {
    return `traffic to ${this.ref}`;
  }
}

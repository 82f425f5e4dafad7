import type { Backend } from "./backend";
import type { Span } from "./request-handling";

/** How much of a span none of the others covers. */
function uncovered({ from, to }: Span, covers: readonly Span[]): number {
  let total = 0;
  let reached = from;
  for (const cover of covers.toSorted((a, b) => a.from - b.from)) {
    total += Math.max(0, Math.min(cover.from, to) - reached);
    reached = Math.max(reached, cover.to);
  }
  return total + Math.max(0, to - reached);
}

/** What a stream with no routing lag shows of all lags, and of the times at which nothing was served. */
export class Availability {
  /** How long no backend in use took requests. */
  downtime = 0;
  /**
   * A lag keeps each backend in use for that much longer. So the longest that loses nothing is the shortest time from
   * when one was dropped to its last request that would still have been answered.
   */
  survivesLag = Infinity;

  #inUse: readonly Backend[] = [];
  readonly #droppedAt = new WeakMap<Backend, number>();

  onRouting(at: number, backends: readonly Backend[]): void {
    for (const backend of this.#inUse) this.#droppedAt.set(backend, at);
    for (const backend of backends) this.#droppedAt.delete(backend);
    this.#inUse = backends;
  }

  onTimePassed(span: Span): void {
    const servesThroughout = ({ handling: { accepts } }: Backend): unknown =>
      accepts && accepts.from <= span.from && accepts.to >= span.to;
    if (this.#inUse.some(servesThroughout)) return;
    const accepting = this.#inUse.flatMap(({ handling }) => handling.accepts ?? []);
    this.downtime += uncovered(span, accepting);
  }

  /** @param until The requests that arrived before this were answered. */
  onStoppedAnswering(backend: Backend, until: number): void {
    const droppedAt = this.#droppedAt.get(backend) ?? until;
    this.survivesLag = Math.min(this.survivesLag, Math.max(0, until - droppedAt));
  }
}

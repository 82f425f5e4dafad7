import type { Cause, Clock, Timer } from "../../clock/clock";
import { SECOND } from "../../clock/duration";
import type { Node } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import type { ControllerManagerConfig } from "../control-plane";

/** A zone counts as partly down only from this many nodes. */
const FEWEST_FOR_PARTIAL_DISRUPTION = 3;

export function zoneOf({ metadata: { labels = {} } }: Node): string {
  const label = (name: string): string =>
    labels[`failure-domain.beta.kubernetes.io/${name}`] ?? labels[`topology.kubernetes.io/${name}`] ?? "";
  return [label("region"), label("zone")].filter(Boolean).join("/");
}

/** A node that is left out still waits its turn in its zone, and loses its pods. */
export function countsForHealth({ metadata }: Node, rules: Rules): boolean {
  return !rules.nodeDisruptionExclusion || metadata.labels?.["node.kubernetes.io/exclude-disruption"] === undefined;
}

/** Nodes a second. Many failures at once look like a fault of the network, in which evicting would do harm. */
export function evictionRate(config: ControllerManagerConfig, size: number, notReady: number): number {
  const isPartlyDown =
    notReady < size && notReady >= FEWEST_FOR_PARTIAL_DISRUPTION && notReady / size >= config.unhealthyZoneThreshold;
  if (!isPartlyDown) return config.nodeEvictionRate;
  return size > config.largeClusterSizeThreshold ? config.secondaryNodeEvictionRate : 0;
}

/** The nodes of one zone, and the rate-limited queue in which the failed ones wait for their pods' eviction. */
export class Zone {
  members = 0;
  /** The members that count for its health. */
  size = 0;

  readonly #waiting = new Map<string, Cause>();
  readonly #timer: Timer;
  #rate: number;
  #nextTurn = -Infinity;

  constructor(
    private readonly clock: Clock,
    rate: number,
    private readonly evict: (node: string) => void,
  ) {
    this.#rate = rate;
    this.#timer = clock.timer(() => this.#takeTurn());
  }

  get rate(): number {
    return this.#rate;
  }

  /** A new limiter starts empty if the old one was, and one of rate 0 always is (rate_limited_queue.go). */
  set rate(rate: number) {
    if (rate === this.#rate) return;
    const isEmpty = this.#rate === 0 || this.#nextTurn > this.clock.now;
    this.#rate = rate;
    this.#nextTurn = this.clock.now + (isEmpty ? this.#interval : 0);
    this.#plan();
  }

  get #interval(): number {
    return Math.round(SECOND / this.#rate);
  }

  enqueue(node: string): void {
    if (this.#waiting.has(node)) return;
    this.#waiting.set(node, this.clock.cause);
    this.#plan();
  }

  dequeue(node: string): void {
    if (this.#waiting.delete(node)) this.#plan();
  }

  #plan(): void {
    this.#timer.set(this.#waiting.size > 0 && this.#rate > 0 ? this.#nextTurn : Infinity);
  }

  #takeTurn(): void {
    const [first] = this.#waiting;
    if (!first) return;
    const [node, cause] = first;
    this.#nextTurn = this.clock.now + this.#interval;
    this.dequeue(node);
    this.clock.because(cause, () => this.evict(node));
  }
}

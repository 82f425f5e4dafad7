import { SECOND } from "../clock/duration";

/** The requests numbered from `first` up to, but without, `end`. */
export interface Range {
  readonly first: bigint;
  readonly end: bigint;
}

/** Some of a range's requests: how many, and the numbers of the outermost. */
export interface Share {
  readonly count: bigint;
  readonly first: bigint;
  readonly last: bigint;
}

/** The fraction that was meant, so that `0.1` is a tenth and `1 / 60` a sixtieth: the first convergent that rounds to it. */
function fractionOf(value: number): [numerator: bigint, denominator: bigint] {
  let [scaled, divisor] = [value, 1n];
  while (!Number.isInteger(scaled)) [scaled, divisor] = [scaled * 2, divisor * 2n];
  let dividend = BigInt(scaled);
  let [numerator, denominator, lastNumerator, lastDenominator] = [1n, 0n, 0n, 1n];
  while (divisor > 0n && Number(numerator) / Number(denominator) !== value) {
    const term = dividend / divisor;
    [numerator, lastNumerator] = [term * numerator + lastNumerator, numerator];
    [denominator, lastDenominator] = [term * denominator + lastDenominator, denominator];
    [dividend, divisor] = [divisor, dividend % divisor];
  }
  return [numerator, denominator];
}

/** Those of the range that go to the endpoint at `place` among `endpoints`. */
export function shareOf({ first: from, end }: Range, place: number, endpoints: number): Share | undefined {
  const step = BigInt(endpoints);
  const first = from + ((BigInt(place) + step - (from % step)) % step);
  if (first >= end) return undefined;
  const further = (end - 1n - first) / step;
  return { count: further + 1n, first, last: first + further * step };
}

/** When each request arrives: request k, k / rate seconds after the start. Arrivals are exact, and fall between milliseconds. */
export class Arrivals {
  stoppedAt = Infinity;
  /** The rate is `requests` in every `period` milliseconds. */
  readonly #requests: bigint;
  readonly #period: bigint;

  constructor(
    private readonly startedAt: number,
    rate: number,
  ) {
    const [requests, seconds] = fractionOf(rate);
    [this.#requests, this.#period] = [requests, seconds * BigInt(SECOND)];
  }

  /** How many arrive before the instant. That is also the number of the next one. */
  before(instant: number): bigint {
    const elapsed = Math.max(0, Math.min(instant, this.stoppedAt) - this.startedAt);
    return (BigInt(elapsed) * this.#requests + this.#period - 1n) / this.#period;
  }

  /** How many arrive before the instant, or exactly at it. */
  upTo(instant: number): bigint {
    if (instant < this.startedAt || instant >= this.stoppedAt) return this.before(instant);
    return (BigInt(instant - this.startedAt) * this.#requests) / this.#period + 1n;
  }

  between(from: number, to: number): Range {
    return { first: this.before(from), end: this.before(to) };
  }

  /** How many connections one of so many endpoints needs, if each request takes that long. */
  connectionsNeeded(takes: number, endpoints: bigint): bigint {
    const divisor = this.#period * endpoints;
    return (BigInt(takes) * this.#requests + divisor - 1n) / divisor;
  }

  /** The millisecond in which a request arrives. */
  timeOf(request: bigint): number {
    return this.startedAt + Number((request * this.#period) / this.#requests);
  }
}

import type { AboutPod } from "../trace/records";

export type Failure = "refused" | "errored" | "cut" | "timedOut" | "unrouted";

/** A stretch of time in which requests to one pod failed for one reason. `unrouted` requests have no pod. */
export interface FailureWindow extends Partial<AboutPod> {
  /** The millisecond in which the first of its requests arrived. */
  readonly from: number;
  /** The millisecond after the one in which the last arrived; for requests that were in flight, when they failed. */
  readonly to: number;
  readonly outcome: Failure;
  readonly requests: number;
  /** One plain sentence. */
  readonly cause: string;
  /** The `id` of the trace record behind it. */
  readonly record?: number;
}

/** `sent` is always `served + failed + inFlight`. */
export interface TrafficCounts {
  readonly sent: number;
  readonly served: number;
  /** Reached a pod that was not listening (not yet, no longer, or gone), or that lacked what it needs. */
  readonly refused: number;
  /** Were answered with an error, by a process whose reaction has `failsRequests`. */
  readonly errored: number;
  /** Were in flight when their process ended, or lost what it needs. */
  readonly cut: number;
  /** Reached a hung process or a dead node, or were in flight when their process hung. */
  readonly timedOut: number;
  /** Found no endpoint. */
  readonly unrouted: number;
  readonly inFlight: number;
  /** `refused + errored + cut + timedOut + unrouted`. */
  readonly failed: number;
}

/** Why requests fail. */
export type Fault = Pick<FailureWindow, "outcome" | "cause" | "record">;

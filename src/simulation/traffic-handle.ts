import type { Assumption } from "../trace/assumptions";
import type { FailureWindow, TrafficCounts } from "../traffic/outcomes";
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

import type { Assumption } from "../trace/assumptions";
import type { FailureWindow, TrafficCounts } from "../traffic/outcomes";
import type { RequestStream } from "../traffic/stream";
import { asData } from "./handles";
import type { Simulation } from "./simulation";

/** A live view of the requests sent to one Service or workload. */
export interface Traffic extends TrafficCounts {
  readonly simulation: Simulation;
  /** As in `service/web`. */
  readonly ref: string;
  readonly namespace: string;
  /** When and why requests failed, oldest first. */
  readonly windows: readonly FailureWindow[];
  /** Its own, those of every pod that it has routed to, and those of the pods that it is meant for now. */
  readonly assumptions: readonly Assumption[];
  /** No request arrives from now on. Those in flight go on. */
  stop(): void;
}

export function trafficHandle(simulation: Simulation, ref: string, stream: RequestStream): Traffic {
  return asData({
    ref,
    namespace: stream.namespace,
    get simulation() {
      return simulation;
    },
    get sent() {
      return Number(stream.sent);
    },
    get served() {
      return Number(stream.sent - stream.failures.total - stream.inFlight);
    },
    get refused() {
      return Number(stream.failures.counts.refused);
    },
    get errored() {
      return Number(stream.failures.counts.errored);
    },
    get cut() {
      return Number(stream.failures.counts.cut);
    },
    get timedOut() {
      return Number(stream.failures.counts.timedOut);
    },
    get unrouted() {
      return Number(stream.failures.counts.unrouted);
    },
    get inFlight() {
      return Number(stream.inFlight);
    },
    get failed() {
      return Number(stream.failures.total);
    },
    get windows() {
      return stream.failures.windows;
    },
    get assumptions() {
      const ids = stream.assumptionIds;
      return simulation.assumptions.filter(({ id }) => ids.has(id));
    },
    stop: () => stream.stop(),
  });
}

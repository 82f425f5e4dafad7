import type { EventReport } from "../apiserver/events";
import type { Cluster } from "../apiserver/cluster";
import type { KubeObject } from "../objects/types";

/** As many as client-go's broadcaster holds. */
const MOST_UNSENT_EVENTS = 1000;

/** One kubelet's connection to the API server. */
export class ApiLink {
  isUp = false;
  readonly #unsent: (readonly [KubeObject, EventReport])[] = [];

  constructor(private readonly cluster: Cluster) {}

  connect(): void {
    this.isUp = true;
    for (const [object, report] of this.#unsent.splice(0)) this.cluster.api.events.record(object, report);
  }

  disconnect(): void {
    this.isUp = false;
  }

  recordEvent(object: KubeObject, report: EventReport): void {
    if (this.isUp) this.cluster.api.events.record(object, report);
    else if (this.#unsent.length < MOST_UNSENT_EVENTS) this.#unsent.push([object, report]);
  }
}

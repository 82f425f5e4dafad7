import { outermostOwner, type Cluster } from "../apiserver/cluster";
import type { ContainerRun } from "../host/container-run";
import type { KubeObject, Pod } from "../objects/types";
import type { Owner } from "../trace/assumptions";
import type { Assume } from "./assume";
import type { RoutingLag } from "./proxy";

/** Makes the assumptions of one stream of requests, and keeps their ids. Another stream may state what this one guesses. */
export class TrafficGuesses {
  readonly ids: string[] = [];
  readonly #owner: Owner;
  readonly #ref: string;

  constructor(
    private readonly cluster: Cluster,
    target: KubeObject,
  ) {
    this.#owner = outermostOwner(cluster, target);
    this.#ref = `${target.kind.toLowerCase()}/${target.metadata.name}`;
  }

  readonly assume: Assume = (kind, part, wording) =>
    this.cluster.assumptions.assume(kind, { owner: this.#owner, part }, wording, this.ids);

  /** What was not stated is 0. */
  lag(stated: number | Partial<RoutingLag> = {}): RoutingLag {
    const { add, remove } = typeof stated === "number" ? { add: stated, remove: stated } : stated;
    const guess = (part: string, change: string, lag: string): void =>
      this.assume("routingLag", part, () => ({
        message: `The proxy is assumed to learn at once of ${change}.`,
        declare: this.#call(`routingLag: ${lag}`),
      }));
    if (add === undefined && remove === undefined) guess("", "each change to the endpoints", '"1s"');
    else if (add === undefined) guess("add", "a new endpoint", `{ add: "1s", remove: ${remove} }`);
    else if (remove === undefined) guess("remove", "an endpoint that has gone", `{ add: ${add}, remove: "1s" }`);
    return { add: add ?? 0, remove: remove ?? 0 };
  }

  /** For traffic that goes by readiness, to which a gate is only a further delay. */
  noteGate({ spec }: Pod): void {
    const gate = spec.readinessGates?.[0]?.conditionType;
    if (!gate) return;
    const service = this.#owner.kind === "Service" ? this.#ref : "service/NAME";
    this.assume("readinessGate", "", () => ({
      message:
        `A pod has the readiness gate ${gate}, and this traffic goes through no load balancer. ` +
        "The routingLag starts when the pod is Ready, so it is added to the wait for the gate. The gate does not shorten it.",
      declare: `sim.loadBalancer("${service}", { readinessGate: "${gate}", registersAfter: "25s", deregistersAfter: "5s" })`,
    }));
  }

  instantRequests({ spec }: ContainerRun): void {
    this.assume("routing", "requestTakes", () => ({
      message: `Requests are assumed to be answered at once, so none was in flight when "${spec.container.name}" stopped answering.`,
      declare: this.#call('requestTakes: "1s"'),
    }));
  }

  evenArrivals({ spec }: ContainerRun): void {
    this.assume("routing", "keepAlive", () => ({
      message:
        `Requests are assumed to arrive evenly, which decides how many connections "${spec.container.name}" keeps as its port closes. ` +
        "A real app may keep fewer, and refuse the requests that the other connections would have carried.",
    }));
  }

  #call(option: string): string {
    return `sim.traffic("${this.#ref}", { ...options, ${option} })`;
  }
}

import { outermostOwner, type Cluster } from "../apiserver/cluster";
import type { ContainerRun } from "../host/container-run";
import type { KubeObject } from "../objects/types";
import type { Owner } from "../trace/assumptions";
import type { Assume } from "./proxy-endpoint";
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
        message: `The proxy is taken to learn at once of ${change}.`,
        declare: this.#call(`routingLag: ${lag}`),
      }));
    if (add === undefined && remove === undefined) guess("", "each change to the endpoints", '"1s"');
    else if (add === undefined) guess("add", "a new endpoint", `{ add: "1s", remove: ${remove} }`);
    else if (remove === undefined) guess("remove", "an endpoint that has gone", `{ add: ${add}, remove: "1s" }`);
    return { add: add ?? 0, remove: remove ?? 0 };
  }

  instantRequests({ spec }: ContainerRun): void {
    this.assume("routing", "requestTakes", () => ({
      message: `Requests are taken to be answered at once, so none was in flight when "${spec.container.name}" stopped answering.`,
      declare: this.#call('requestTakes: "1s"'),
    }));
  }

  #call(option: string): string {
    return `sim.traffic("${this.#ref}", { ...options, ${option} })`;
  }
}

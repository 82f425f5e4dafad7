import type { Cause } from "../clock/clock";
import type { Sandbox } from "../host/sandbox";
import type { KeptConnections } from "./kept-connections";
import type { ProxyEndpoint } from "./proxy-endpoint";
import { always, handlingOf, type RequestHandling } from "./request-handling";

/** A container at an address. It holds on to the pod's processes, which can outlive the pod in the API. */
export class Backend {
  /** Sorts by the pod's name. */
  readonly key: string;
  /** As of the last change, so that the time before a change can be counted after it. */
  handling: RequestHandling;
  #kept: KeptConnections | undefined;

  /** @param assumptions The live lists of the ids that bear on the pod and on its controllers. */
  constructor(
    private readonly endpoint: ProxyEndpoint,
    readonly assumptions: readonly (readonly string[])[],
  ) {
    this.key = keyOf(endpoint);
    this.handling = this.inspect(undefined);
  }

  get sandbox(): Sandbox {
    return this.endpoint.sandbox;
  }

  /** Set once its process has closed its port, and for as long as that serves them. */
  get kept(): KeptConnections | undefined {
    return this.#kept?.run === this.handling.keeper ? this.#kept : undefined;
  }

  set kept(connections: KeptConnections) {
    this.#kept = connections;
  }

  /** Whether a connection that a client has to it still carries requests. */
  holdsConnectionAt(instant: number): boolean {
    const { accepts } = this.handling;
    return accepts !== undefined && accepts.from <= instant && (instant < accepts.to || Boolean(this.kept?.count));
  }

  /** Nothing runs at its address any more. */
  get isGone(): boolean {
    const { ready, ip } = this.sandbox.status;
    return !ready || ip !== this.endpoint.address;
  }

  /** @param record What has just happened to the pod or its node. */
  inspect(record: Cause): RequestHandling {
    const { host, status } = this.sandbox;
    if (!host.powered) return always({ outcome: "timedOut", cause: `The node "${host.name}" had no power.`, record });
    if (status.ip === this.endpoint.address) return handlingOf(this.sandbox, this.endpoint);
    return always({ outcome: "refused", cause: "The pod lost its address when its node went down.", record });
  }
}

export function keyOf({ sandbox: { about }, address, container, port }: ProxyEndpoint): string {
  return `${about.pod} ${about.uid} ${address} ${container} ${port}`;
}

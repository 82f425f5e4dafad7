import type { ContainerRun } from "../host/container-run";
import type { Arrivals, Share } from "./arrivals";
import type { Backend } from "./backend";
import { KeptConnections } from "./kept-connections";
import type { Proxy } from "./proxy";
import type { RoutingHistory } from "./routing-history";

/**
 * `proxy`: it has a pool for each endpoint, and leaves that idle once it drops the endpoint.
 * `client`: each connection stays with its pod whatever the endpoints say, as through kube-proxy.
 */
export type ConnectionHolder = "proxy" | "client";

/** What its stream knows of the requests. */
export interface Requests {
  readonly arrivals: Arrivals;
  readonly routing: RoutingHistory;
  readonly proxy: Proxy;
  /** The backends that fail requests, or are predicted to. */
  readonly faulty: ReadonlySet<Backend>;
  takes(run: ContainerRun): number | undefined;
  inFlightAt(backend: Backend, instant: number): Share | undefined;
}

/** What changes for a stream of requests when its connections are kept alive. */
export class KeepAlive {
  constructor(
    readonly holder: ConnectionHolder,
    private readonly requests: Requests,
  ) {}

  /** Each process that has closed its port by then keeps the connections that had a request in flight. */
  keepConnections(instant: number): void {
    for (const backend of this.requests.faulty) {
      const { keeper } = backend.handling;
      if (!keeper || keeper.closesPortAt > instant || backend.kept) continue;
      const share = this.requests.inFlightAt(backend, keeper.closesPortAt);
      backend.kept = new KeptConnections(keeper, share?.count ?? 0n, share ? this.#endOf(share, keeper) : -Infinity);
    }
  }

  /** When a backend next stops taking new requests, which is when its connections close or are kept. */
  nextCloseAfter(instant: number): number {
    const closings = [...this.requests.faulty].map(({ handling }) => handling.accepts?.to ?? Infinity);
    return closings.reduce((next, at) => (at > instant ? Math.min(next, at) : next), Infinity);
  }

  /** Where clients are once a connection has closed, or `undefined` if they all stay. The proxy places those that move. */
  movedClients(instant: number): Backend[] | undefined {
    const { routing, proxy } = this.requests;
    const connected = routing.backends.filter((backend) => backend.holdsConnectionAt(instant));
    if (connected.length > 0 && connected.length === routing.backends.length) return undefined;
    return [...new Set([...connected, ...proxy.backends])].sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  /** Of the requests to a backend that has closed its port, those that no kept connection carries. */
  notCarried(backend: Backend, share: Share): Share | undefined {
    const { arrivals, routing, proxy, takes } = this.requests;
    const { kept } = backend;
    if (!kept?.count) return share;
    kept.busyUntil = this.#endOf(share, kept.run);
    // A client that needs another connection gets it from the proxy, and so to another pod.
    if (this.holder === "client" && !proxy.backends.includes(backend)) return undefined;
    const endpoints = BigInt(routing.backends.length);
    return kept.overflowOf(share, arrivals.connectionsNeeded(takes(kept.run) ?? 0, endpoints), endpoints);
  }

  #endOf({ last }: Share, run: ContainerRun): number {
    return this.requests.arrivals.timeOf(last) + (this.requests.takes(run) ?? 0);
  }
}

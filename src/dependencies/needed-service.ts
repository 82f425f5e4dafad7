import type { Subscription } from "../apiserver/audience";
import type { Timer } from "../clock/clock";
import { selectorOf } from "../controllers/endpoints/endpoint";
import type { ContainerRun } from "../host/container-run";
import { Dependency } from "../host/dependency";
import type { Hosts } from "../host/hosts";
import type { Sandbox } from "../host/sandbox";
import { getField } from "../objects/plain";
import type { Endpoint, EndpointSlice, Pod, Service } from "../objects/types";
import type { DownReason } from "../trace/records";
import { podsBehind } from "../traffic/follow-service";
import { processServing, serverAt } from "../traffic/ports";
import { conditionsOf } from "../traffic/proxy-endpoint";

interface Route {
  readonly endpoint: Endpoint;
  readonly slice: EndpointSlice;
}

/**
 * A Service that processes need. It is up while enough of the endpoints that it routes to listen on its first port.
 * It looks again only when the Service, its slices or one of those pods change, or when a port is due to open or close.
 */
export class NeededService extends Dependency {
  readonly #nextLook: Timer;
  /** The pods on which the last answer rests. */
  readonly #lookedAt: Subscription<Sandbox>;

  constructor(
    private readonly hosts: Hosts,
    private readonly namespace: string,
    private readonly name: string,
    private readonly atLeast: number,
  ) {
    super(hosts.cluster, { subject: `service/${name}`, namespace, atLeast });
    const { api, clock } = hosts.cluster;
    this.#nextLook = clock.timer(() => this.#look());
    // One look for all the changes of an event, so that a pod that moves between slices is never missed.
    const lookSoon = (): void => this.#nextLook.setNoLaterThan(clock.now);
    api.subscriptions.toService({ namespace, name }, lookSoon);
    api.subscriptions.toEndpoints({ namespace, name }, lookSoon);
    api.subscriptions.toSlicesOf({ namespace, name }, lookSoon);
    this.#lookedAt = hosts.watchers.subscribe(lookSoon);
    this.#look();
  }

  override providers(): Pod[] {
    const service = this.#service;
    return service ? podsBehind(this.hosts, service) : [];
  }

  get #service(): Service | undefined {
    return this.hosts.cluster.api.of("Service").get(this.namespace, this.name);
  }

  #owns({ metadata }: EndpointSlice): boolean {
    return metadata.namespace === this.namespace && metadata.labels?.["kubernetes.io/service-name"] === this.name;
  }

  #look(): void {
    this.#lookedAt.clear();
    this.setDown(this.#whyDown());
  }

  #whyDown(): DownReason | undefined {
    const service = this.#service;
    if (!service) return "NoService";
    if (service.spec.type === "ExternalName") return undefined;
    const routes = this.#routes();
    const listening = new Set(selectorOf(service) ? [] : this.#handWrittenAddresses());
    if (listening.size >= this.atLeast) return undefined;
    if (routes.length + listening.size === 0) return "NoEndpoint";

    for (const route of routes) {
      if (this.#listens(service, route)) listening.add(route.endpoint.addresses[0]);
      if (listening.size >= this.atLeast) return undefined;
    }
    return "TooFewListening";
  }

  /** Kubernetes copies these into slices, for a Service with no selector. Like all that is not a pod, they listen. */
  #handWrittenAddresses(): unknown[] {
    const listAt = (object: unknown, field: string): unknown[] => [getField(object, field) ?? []].flat();
    const endpoints = this.hosts.cluster.api.of("Endpoints").get(this.namespace, this.name);
    const addresses = listAt(endpoints, "subsets").flatMap((subset) => listAt(subset, "addresses"));
    return addresses.map((address) => getField(address, "ip"));
  }

  /** The ready endpoints or, only if there are none, those that still serve. */
  #routes(): Route[] {
    const { api, rules } = this.hosts.cluster;
    const slices = api.of("EndpointSlice").list(this.namespace);
    const all = slices
      .filter((slice) => this.#owns(slice))
      .flatMap((slice) => slice.endpoints.map((endpoint) => ({ endpoint, slice })));
    const ready = all.filter(({ endpoint }) => conditionsOf(endpoint, rules).ready);
    return ready.length > 0 ? ready : all.filter(({ endpoint }) => conditionsOf(endpoint, rules).usable);
  }

  #listens({ spec }: Service, { endpoint, slice }: Route): boolean {
    const { addresses, nodeName = "", targetRef } = endpoint;
    // What is not a pod is outside the simulation, and nothing can stop it.
    if (!targetRef?.uid) return true;
    const sandbox = this.hosts.byName.get(nodeName)?.sandboxes.get(targetRef.uid);
    if (!sandbox) return false;
    this.#lookedAt.add(sandbox);

    const [first] = spec.ports ?? [];
    const port = slice.ports?.find(({ name = "" }) => name === (first?.name ?? ""))?.port;
    if ((first && port === undefined) || sandbox.status.ip !== addresses[0]) return false;
    const server = serverAt(sandbox.pod.spec, port, (kind, part, wording) => sandbox.assume(kind, { part }, wording));
    const run = server && processServing(sandbox, server);
    if (run) this.#expectChangeOf(run);
    return run !== undefined && run.isListening && !run.hung;
  }

  #expectChangeOf({ listensAt, closesPortAt, exit }: ContainerRun): void {
    const next = [listensAt, closesPortAt].filter((at) => at > this.environment.clock.now);
    if (!exit) this.#nextLook.setNoLaterThan(Math.min(...next));
  }
}

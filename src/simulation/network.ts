import { InputError, UsageError } from "../errors";
import type { Hosts } from "../host/hosts";
import { findObject, parseReference } from "../kubectl/references";
import { OWNED_CONDITIONS } from "../kubelet/status/manager";
import { extend } from "../objects/plain";
import { isService } from "../objects/service";
import type { KubeObject, Service } from "../objects/types";
import { LoadBalancer } from "../traffic/load-balancer";
import { checkSelectsPods } from "../traffic/service-port";
import { RequestStream, type StreamSettings } from "../traffic/stream";
import type { LoadBalancerOptions } from "./arguments";

/** The load balancers that were declared, and the traffic that goes through them or past them. */
export class Network {
  readonly loadBalancers: LoadBalancer[] = [];
  readonly #toServices: { readonly service: Service; readonly stream: RequestStream }[] = [];

  constructor(private readonly hosts: Hosts) {}

  addLoadBalancer(reference: string, options: LoadBalancerOptions<number>): void {
    const { cluster } = this.hosts;
    const named = parseReference(cluster, reference);
    if (named.kinds[0] !== "Service") throw new InputError("reference", `${reference} is not a Service`);
    const service = findObject(cluster, named, options.namespace) as Service | undefined;
    if (service) checkSelectsPods(service);
    if (OWNED_CONDITIONS.has(options.readinessGate ?? ""))
      throw new InputError("options.readinessGate", `${options.readinessGate} is the kubelet's own condition`);

    const { name } = named;
    const { namespace = cluster.namespace } = options;
    const isSame = (other: { name: string; namespace?: string }): boolean =>
      other.name === name && other.namespace === namespace;
    if (this.loadBalancers.some(({ settings }) => isSame(settings)))
      throw new UsageError(`service/${name} has a load balancer already.`);
    if (this.#toServices.some((each) => isSame(each.service.metadata) && !each.stream.isStopped))
      throw new UsageError(`Declare the load balancer before the traffic to service/${name}, or stop that first.`);

    const balancer = new LoadBalancer(this.hosts, { ...options, name, namespace });
    this.loadBalancers.push(balancer);
    if (!service) this.#awaitService(balancer);
  }

  startTraffic(target: KubeObject, settings: StreamSettings): RequestStream {
    if (!isService(target)) return new RequestStream(this.hosts, target, settings);
    const loadBalancer = this.loadBalancers.find((each) => each.isFor(target));
    if (loadBalancer && settings.routingLag !== undefined)
      throw new InputError(
        "options.routingLag",
        `this traffic goes through ${loadBalancer.title}, which has its own delays. For traffic inside the cluster, name the workload`,
      );
    const stream = new RequestStream(this.hosts, target, extend(settings, { loadBalancer }));
    this.#toServices.push({ service: target, stream });
    return stream;
  }

  /** Until it comes, its name may be misspelt. */
  #awaitService(balancer: LoadBalancer): void {
    const { api, assumptions, namespace: usual } = this.hosts.cluster;
    const { name, namespace } = balancer.settings;
    const subject = { part: `loadBalancer/${namespace === usual ? "" : `${namespace}/`}${name}` };
    assumptions.assume("unmatched", subject, () => ({
      message: `A load balancer was declared for service/${name}, and the namespace "${namespace}" has never had such a Service.`,
    }));
    api.subscriptions.toService(balancer.settings, (previous) => {
      if (!previous) assumptions.retract("unmatched", subject);
    });
  }
}

import { portsOf } from "../controllers/endpoints/endpoint";
import type { Hosts } from "../host/hosts";
import type { IntOrString, Service } from "../objects/types";
import type { LoadBalancer, Target } from "./load-balancer";
import type { Follow } from "./proxy-endpoint";
import { ChosenPort } from "./service-port";

/** Follows the registered pods. No proxy is in the way, so the Service gives only the port. */
export function followLoadBalancer(
  { cluster: { api } }: Hosts,
  balancer: LoadBalancer,
  service: Service,
  wanted: IntOrString | undefined,
): Follow {
  const port = new ChosenPort(service, wanted);

  return (onEndpoint, assume) => {
    let latest = service;
    const onTarget = ({ id, isRegistered, sandbox, address }: Target): void => {
      const server = isRegistered && port.serverIn(portsOf(latest, sandbox.pod), sandbox.pod, assume);
      onEndpoint(id, server ? { ready: true, usable: true, sandbox, address, ...server } : undefined);
    };

    balancer.registered.forEach(onTarget);
    balancer.watchers.add(onTarget);
    const serviceWatch = api.subscriptions.toService(balancer.settings, (_, current) => {
      if (!current) return;
      latest = current;
      port.serviceChanged(current);
      balancer.registered.forEach(onTarget);
    });
    return () => {
      balancer.watchers.delete(onTarget);
      serviceWatch.clear();
    };
  };
}

import type { Cluster } from "../../apiserver/cluster";
import { isReady, isTerminal, isTerminating, regularThenSidecars } from "../../objects/pod";
import { matchesLabels } from "../../objects/selector";
import { snapshot } from "../../objects/snapshot";
import type { Endpoint, EndpointSlice, LabelSelector, Pod, Service, ServicePort } from "../../objects/types";

export type SlicePorts = NonNullable<EndpointSlice["ports"]>;

/** `undefined` for a Service whose endpoints are not the controller's to manage. */
export function selectorOf({ spec: { type, selector = {} } }: Service): LabelSelector | undefined {
  return type === "ExternalName" || Object.keys(selector).length === 0 ? undefined : { matchLabels: selector };
}

/** The pod's entry in the Service's slices, if it has one. */
export function endpointOf({ api, rules }: Cluster, service: Service, pod: Pod): Endpoint | undefined {
  const { podIP } = pod.status;
  if (!podIP || isTerminal(pod) || !matchesLabels(service.spec.selector, pod.metadata.labels)) return undefined;
  const { publishNotReadyAddresses = false } = service.spec;
  const [serving, terminating] = [isReady(pod), isTerminating(pod)];
  if (terminating && !rules.endpointsShowTerminating && !publishNotReadyAddresses) return undefined;

  const ready = publishNotReadyAddresses || (serving && !terminating);
  const { namespace, name, uid } = pod.metadata;
  const { nodeName = "", hostname, subdomain } = pod.spec;
  return snapshot({
    addresses: [podIP],
    conditions: rules.endpointsShowTerminating ? { ready, serving, terminating } : { ready },
    hostname: subdomain === service.metadata.name ? hostname : undefined,
    targetRef: { kind: "Pod", namespace, name, uid },
    nodeName,
    zone: api.nodes.get("", nodeName)?.metadata.labels?.["topology.kubernetes.io/zone"],
  });
}

function targetOf({ targetPort, protocol }: ServicePort, { spec }: Pod): number | undefined {
  if (typeof targetPort === "number") return targetPort;
  return regularThenSidecars(spec)
    .flatMap((container) => container.ports ?? [])
    .find((port) => port.name === targetPort && port.protocol === protocol)?.containerPort;
}

/** A named port that the pod lacks is left out, and the pod is an endpoint all the same. */
export function portsOf(service: Service, pod: Pod): SlicePorts {
  return (service.spec.ports ?? []).flatMap((servicePort) => {
    const port = targetOf(servicePort, pod);
    return port === undefined ? [] : { name: servicePort.name ?? "", protocol: servicePort.protocol, port };
  });
}

import { selectorOf } from "../controllers/endpoints/endpoint";
import type { Hosts } from "../host/hosts";
import type { EndpointSlice, IntOrString, Pod, Service } from "../objects/types";
import type { Assume } from "./assume";
import { proxyEndpointOf, type Follow } from "./proxy-endpoint";
import { ChosenPort } from "./service-port";

function noteUnmodelled({ metadata: { annotations = {} }, spec }: Service, assume: Assume): void {
  const topology = ["topology-mode", "topology-aware-hints"].map((key) => annotations[`service.kubernetes.io/${key}`]);
  const settings = {
    externalTrafficPolicy: spec.externalTrafficPolicy === "Local" && "Local",
    internalTrafficPolicy: spec.internalTrafficPolicy === "Local" && "Local",
    sessionAffinity: spec.sessionAffinity === "ClientIP" && "ClientIP",
    trafficDistribution: spec.trafficDistribution,
    clusterIP: spec.clusterIP === "None" && "None",
    "topology-mode": topology.find((mode) => mode?.toLowerCase() === "auto"),
  };
  for (const [field, value] of Object.entries(settings))
    if (value)
      assume("routing", field, () => ({
        message: `\`${field}: ${value}\` is not modelled: one proxy sends requests to all of the endpoints in turn.`,
      }));
}

/** The pods that a Service selects now, endpoints or not. */
export function podsBehind({ cluster: { api } }: Hosts, service: Service): Pod[] {
  const { name, namespace = "" } = service.metadata;
  const selector = selectorOf(api.of("Service").get(namespace, name) ?? service);
  return selector ? api.podsByLabel.matching(namespace, selector) : [];
}

/** Follows the slices by the Service's name, as kube-proxy does, and so outlasts the Service being made anew. */
export function followService(hosts: Hosts, service: Service, wanted: IntOrString | undefined): Follow {
  const { api } = hosts.cluster;
  const { name, namespace } = service.metadata;
  const port = new ChosenPort(service, wanted);

  return (onEndpoint, assume) => {
    /** By pod. A pod that moves can be written to its new slice before it leaves the old. */
    const sliceOf = new Map<string, string>();

    const onSlice = (previous: EndpointSlice | undefined, current: EndpointSlice | undefined): void => {
      const { metadata } = (current ?? previous) as EndpointSlice;
      if (metadata.labels?.["kubernetes.io/service-name"] !== name) return;
      const left = new Map(previous?.endpoints.map((endpoint) => [endpoint.targetRef?.uid ?? "", endpoint]));
      for (const endpoint of current?.endpoints ?? []) {
        const uid = endpoint.targetRef?.uid ?? "";
        const isSame = left.get(uid) === endpoint && previous?.ports === current?.ports;
        left.delete(uid);
        if (isSame) continue;
        if (!uid) assume("routing", "endpoints", () => ({ message: "Endpoints that are not pods get no requests." }));
        sliceOf.set(uid, metadata.uid);
        onEndpoint(
          uid,
          proxyEndpointOf(hosts, endpoint, (pod) => port.serverIn(current?.ports ?? [], pod, assume)),
        );
      }
      for (const uid of left.keys())
        if (sliceOf.get(uid) === metadata.uid && sliceOf.delete(uid)) onEndpoint(uid, undefined);
    };

    noteUnmodelled(service, assume);
    const serviceWatch = api.subscriptions.toService(service.metadata, (_, current) => {
      if (!current) return;
      noteUnmodelled(current, assume);
      port.serviceChanged(current);
    });
    for (const slice of api.of("EndpointSlice").list(namespace)) onSlice(undefined, slice);
    const sliceWatch = api.subscriptions.toSlicesOf(service.metadata, onSlice);
    return () => {
      serviceWatch.clear();
      sliceWatch.clear();
    };
  };
}

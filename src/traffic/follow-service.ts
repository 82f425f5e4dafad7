import { selectorOf } from "../controllers/endpoints/endpoint";
import { InputError } from "../errors";
import type { Hosts } from "../host/hosts";
import { show } from "../objects/manifest-error";
import { matchesSelector } from "../objects/selector";
import type { EndpointSlice, IntOrString, Pod, Service } from "../objects/types";
import { proxyEndpointOf, type Assume, type Follow } from "./proxy-endpoint";
import { describePorts, ownerOf, servingContainer } from "./ports";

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
  return selector ? api.pods.list(namespace).filter(({ metadata }) => matchesSelector(selector, metadata.labels)) : [];
}

/** Follows the slices by the Service's name, as kube-proxy does, and so outlasts the Service being made anew. */
export function followService(hosts: Hosts, service: Service, wanted: IntOrString | undefined): Follow {
  const { api } = hosts.cluster;
  const { name, namespace } = service.metadata;
  const { ports = [] } = service.spec;
  if (!selectorOf(service))
    throw new InputError("reference", `service/${name} selects no pods: it has no selector, or is an ExternalName`);
  const chosen = ports.find((port) => wanted === undefined || wanted === port.name || wanted === port.port);
  if (wanted !== undefined && !chosen)
    throw new InputError("options.port", `service/${name} has no port ${show(wanted)}. ${describePorts(ports)}`);

  return (onEndpoint, assume) => {
    let portName = chosen?.name ?? "";
    /** By pod. A pod that moves can be written to its new slice before it leaves the old. */
    const sliceOf = new Map<string, string>();

    const containerOf = ({ ports: targets = [] }: EndpointSlice, { spec }: Pod): string | undefined => {
      const target = targets.find((port) => (port.name ?? "") === portName)?.port;
      if (chosen && target === undefined) return undefined;
      const container = servingContainer(spec, target, assume);
      const leadsElsewhere = ({ port = 0 }): boolean => (ownerOf(spec, port)?.name ?? container) !== container;
      if (wanted === undefined && targets.some(leadsElsewhere))
        assume("routing", "port", () => ({
          message: `The Service's ports lead to different containers, and requests are taken to go to its first, ${chosen?.port}.`,
          declare: `sim.traffic("service/${name}", { ...options, port: ${chosen?.port} })`,
        }));
      return container;
    };

    const onSlice = (previous: EndpointSlice | undefined, current: EndpointSlice | undefined): void => {
      const { metadata } = (current ?? previous) as EndpointSlice;
      if (metadata.namespace !== namespace) return;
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
          proxyEndpointOf(hosts, endpoint, (pod) => containerOf(current as EndpointSlice, pod)),
        );
      }
      for (const uid of left.keys())
        if (sliceOf.get(uid) === metadata.uid && sliceOf.delete(uid)) onEndpoint(uid, undefined);
    };

    noteUnmodelled(service, assume);
    const endServiceWatch = api.of("Service").watch((_, current) => {
      if (current?.metadata.name !== name || current.metadata.namespace !== namespace) return;
      noteUnmodelled(current, assume);
      // Clients know the number, and slices only the name.
      const same = current.spec.ports?.find(
        ({ port, protocol }) => port === chosen?.port && protocol === chosen.protocol,
      );
      if (same) portName = same.name ?? "";
    });
    for (const slice of api.of("EndpointSlice").list(namespace)) onSlice(undefined, slice);
    const endSliceWatch = api.of("EndpointSlice").watch(onSlice);
    return () => {
      endServiceWatch();
      endSliceWatch();
    };
  };
}

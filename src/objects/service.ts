// What each type of Service needs allocated, and what becomes of that when the Service is updated.
import { groupKindOf } from "./kinds";
import type { Draft, Service, ServicePort } from "./types";

type Spec = Service["spec"];

export function isService(object: Draft): object is Service {
  return groupKindOf(object) === "Service";
}

export function needsClusterIP({ type }: Spec): boolean {
  return type !== "ExternalName";
}

export function hasNodePorts({ type }: Spec): boolean {
  return type === "NodePort" || type === "LoadBalancer";
}

export function needsHealthCheckPort({ type, externalTrafficPolicy }: Spec): boolean {
  return type === "LoadBalancer" && externalTrafficPolicy === "Local";
}

export function nodePortsOf({ ports = [], healthCheckNodePort }: Spec): number[] {
  return [...ports.map(({ nodePort }) => nodePort), healthCheckNodePort].filter((port) => port !== undefined);
}

function carryOverPorts(spec: Spec, previous: Spec): readonly ServicePort[] | undefined {
  if (!hasNodePorts(previous)) return spec.ports;
  const stated = nodePortsOf(spec);
  if (!hasNodePorts(spec)) {
    const areLeftOver = stated.every((port) => nodePortsOf(previous).includes(port));
    return areLeftOver ? spec.ports?.map((port) => ({ ...port, nodePort: undefined })) : spec.ports;
  }
  return spec.ports?.map((port) => {
    const kept = previous.ports?.find(({ name }) => name === port.name)?.nodePort;
    return port.nodePort || !kept || stated.includes(kept) ? port : { ...port, nodePort: kept };
  });
}

/**
 * An update that leaves out an allocated value keeps it. One that changes the type loses the values that only the old
 * type needed, unless it has changed those too (registry/core/service).
 */
export function carryOverAllocations(service: Service, { spec: previous }: Service): Service {
  const { spec } = service;
  const carry = <Field extends keyof Spec>(field: Field, isNeeded: (of: Spec) => boolean): Spec[Field] | undefined => {
    if (!isNeeded(previous)) return spec[field];
    if (isNeeded(spec)) return spec[field] ?? previous[field];
    return String(spec[field]) === String(previous[field]) ? undefined : spec[field];
  };
  const carried = {
    ...spec,
    ports: carryOverPorts(spec, previous),
    clusterIP: carry("clusterIP", needsClusterIP),
    clusterIPs: carry("clusterIPs", needsClusterIP),
    ipFamilies: carry("ipFamilies", needsClusterIP),
    ipFamilyPolicy: carry("ipFamilyPolicy", needsClusterIP),
    internalTrafficPolicy: carry("internalTrafficPolicy", needsClusterIP),
    externalTrafficPolicy: carry("externalTrafficPolicy", hasNodePorts),
    healthCheckNodePort: carry("healthCheckNodePort", needsHealthCheckPort),
    allocateLoadBalancerNodePorts: carry("allocateLoadBalancerNodePorts", ({ type }) => type === "LoadBalancer"),
  };
  return { ...service, spec: carried };
}

import type { EndpointSlice, KubeObject, Service, ServicePort } from "../../objects/types";
import { firstFew, formatLabels, listAt, loadBalancerAddresses, textAt } from "./cells";
import { AGE, type Column, NAME, NONE, text, UNSET, wide } from "./columns";

function externalAddresses(service: Service): string {
  const { type, externalName = "" } = service.spec;
  if (type === "ExternalName") return externalName;
  const given = listAt(service, "spec.externalIPs");
  if (type !== "LoadBalancer") return given.join(",") || NONE;
  return [...loadBalancerAddresses(service), ...given].join(",") || "<pending>";
}

function formatPort({ port, nodePort, protocol }: ServicePort): string {
  return nodePort ? `${port}:${nodePort}/${protocol}` : `${port}/${protocol}`;
}

export const SERVICE: readonly Column<Service>[] = [
  NAME,
  text("Type", ({ spec }) => spec.type),
  text("Cluster-IP", ({ spec }) => spec.clusterIP || NONE),
  text("External-IP", externalAddresses),
  text("Port(s)", ({ spec }) => spec.ports?.map(formatPort).join(",") || NONE),
  AGE,
  wide(text("Selector", ({ spec }) => formatLabels(spec.selector))),
];

function readyAddresses(subset: unknown): string[] {
  const ips = listAt(subset, "addresses").map((address) => textAt(address, "ip"));
  const ports = listAt(subset, "ports").map((port) => textAt(port, "port"));
  if (ports.length === 0) return ips;
  const hosts = ips.map((ip) => (ip.includes(":") ? `[${ip}]` : ip));
  return ports.flatMap((port) => hosts.map((host) => `${host}:${port}`));
}

function endpoints(object: KubeObject): string {
  const subsets = listAt(object, "subsets");
  return subsets.length > 0 ? firstFew(subsets.flatMap(readyAddresses)) : NONE;
}

export const ENDPOINTS: readonly Column[] = [NAME, text("Endpoints", endpoints), AGE];

export const ENDPOINT_SLICE: readonly Column<EndpointSlice>[] = [
  NAME,
  text("AddressType", ({ addressType }) => addressType),
  text("Ports", ({ ports = [] }) => firstFew(ports.map(({ port, name }) => String(port ?? name ?? "*"))) || UNSET),
  text("Endpoints", (slice) => firstFew(slice.endpoints.flatMap(({ addresses }) => addresses)) || UNSET),
  AGE,
];

function hosts(ingress: KubeObject): string {
  const names = listAt(ingress, "spec.rules").map((rule) => textAt(rule, "host"));
  // Once three hosts are shown, every other rule counts as more, whether it has a host or not.
  const shown = names.filter(Boolean).slice(0, 3);
  const hasMore = names.slice(0, -1).filter(Boolean).length >= 3;
  return hasMore ? `${shown.join(",")} + ${names.length - 3} more...` : shown.join(",") || "*";
}

export const INGRESS: readonly Column[] = [
  NAME,
  text("Class", (ingress) => textAt(ingress, "spec.ingressClassName") || NONE),
  text("Hosts", hosts),
  text("Address", (ingress) => loadBalancerAddresses(ingress).join(",")),
  text("Ports", (ingress) => (listAt(ingress, "spec.tls").length > 0 ? "80, 443" : "80")),
  AGE,
];

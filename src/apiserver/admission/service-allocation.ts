// Gives a Service its cluster IP and node ports. What is in use is read from the stored Services, so nothing is held.
import { hash } from "../../clock/random";
import { ApiError } from "../../errors";
import { hasNodePorts, isService, needsClusterIP, needsHealthCheckPort, nodePortsOf } from "../../objects/service";
import type { Service } from "../../objects/types";
import { refuseIfInvalid } from "../../objects/validate";
import { Causes } from "../../objects/validation/causes";
import type { Cluster } from "../cluster";
import type { AdmissionPlugin } from ".";

type Spec = Service["spec"];
/** Whether another Service has that address or node port. */
type IsTaken = (value: string | number) => boolean;

interface Range {
  readonly first: number;
  readonly size: number;
}

// As upstream, it leaves the start of each range to those who ask for a particular value.
/** Offsets in 10.96.0.0/12, which is kubeadm's range. */
const ADDRESSES: Range = { first: 257, size: 2 ** 20 - 258 };
const NODE_PORTS: Range = { first: 30086, size: 32768 - 30086 };

const NO_INGRESS = { loadBalancer: {} };

function addressAt(offset: number): string {
  return `10.${96 + (offset >>> 16)}.${(offset >>> 8) & 255}.${offset & 255}`;
}

/** The search begins at a place that depends on the name alone, so that an unrelated Service changes nothing. */
function firstFree(
  { first, size }: Range,
  { metadata }: Service,
  what: string,
  isFree: (n: number) => boolean,
): number {
  const start = hash(`${metadata.namespace}/${metadata.name}`);
  for (let tried = 0; tried < size; tried++) {
    const candidate = first + ((start + tried) % size);
    if (isFree(candidate)) return candidate;
  }
  throw new ApiError(500, "InternalError", `Internal error occurred: failed to allocate a ${what}: range is full`);
}

function refuseTaken(service: Service, isTaken: IsTaken): void {
  const { clusterIP, ports, healthCheckNodePort } = service.spec;
  const causes = new Causes();
  if (clusterIP && clusterIP !== "None" && isTaken(clusterIP)) {
    const detail = `failed to allocate IP ${clusterIP}: provided IP is already allocated`;
    causes.invalid("spec.clusterIPs", [clusterIP], detail);
  }
  const checkPort = (path: string, port: number | undefined): void => {
    if (port && isTaken(port)) causes.invalid(path, port, "provided port is already allocated");
  };
  ports?.forEach(({ nodePort }, i) => checkPort(`spec.ports[${i}].nodePort`, nodePort));
  checkPort("spec.healthCheckNodePort", healthCheckNodePort);
  refuseIfInvalid(service, causes);
}

function addressesFor({ rules }: Cluster, service: Service, isTaken: IsTaken): Partial<Spec> {
  const { spec } = service;
  if (!needsClusterIP(spec)) return {};
  const isFree = (offset: number): boolean => !isTaken(addressAt(offset));
  const clusterIP = spec.clusterIP ?? addressAt(firstFree(ADDRESSES, service, "serviceIP", isFree));
  if (!rules.dualStackServices) return { clusterIP };
  // With no address and no pods, nothing ties it to the cluster's one family.
  const isOfAnyFamily = clusterIP === "None" && !spec.selector;
  const ipFamilyPolicy = spec.ipFamilyPolicy ?? (isOfAnyFamily ? "RequireDualStack" : "SingleStack");
  const hasBoth = isOfAnyFamily && ipFamilyPolicy !== "SingleStack";
  const ipFamilies = spec.ipFamilies ?? (hasBoth ? ["IPv4", "IPv6"] : ["IPv4"]);
  return { clusterIP, clusterIPs: spec.clusterIPs ?? [clusterIP], ipFamilies, ipFamilyPolicy };
}

function nodePortsFor(service: Service, isTaken: IsTaken): Partial<Spec> {
  const { spec } = service;
  if (!hasNodePorts(spec)) return {};
  const own = new Set(nodePortsOf(spec));
  const allocate = (): number => {
    const port = firstFree(NODE_PORTS, service, "nodePort", (each) => !own.has(each) && !isTaken(each));
    own.add(port);
    return port;
  };
  const allocates = spec.allocateLoadBalancerNodePorts !== false;
  const ports = spec.ports?.map((port) => (port.nodePort || !allocates ? port : { ...port, nodePort: allocate() }));
  const healthCheckNodePort = spec.healthCheckNodePort ?? (needsHealthCheckPort(spec) ? allocate() : undefined);
  return { ports, healthCheckNodePort };
}

/** No cloud stands behind the cluster, so a load balancer gets no address until a client writes one. */
export function serviceAllocation(cluster: Cluster): AdmissionPlugin {
  const holders = cluster.api.of("Service").index(
    ({ spec }) => spec,
    ({ spec }) => [spec.clusterIP ?? "None", ...nodePortsOf(spec).map(String)],
  );
  return (object, previous) => {
    if (!isService(object)) return object;
    const isTaken: IsTaken = (value) =>
      holders.get(String(value)).some(({ metadata }) => metadata.uid !== object.metadata.uid);
    refuseTaken(object, isTaken);
    const spec = { ...object.spec, ...addressesFor(cluster, object, isTaken), ...nodePortsFor(object, isTaken) };
    return { ...object, spec, ...(!previous && { status: NO_INGRESS }) };
  };
}

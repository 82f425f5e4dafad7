// The older Endpoints objects. Nothing in the simulator reads them, so they are kept only for a server's clients.
import type { ApiServer } from "../../apiserver/api-server";
import type { Cluster } from "../../apiserver/cluster";
import { controllerOf } from "../../objects/pod";
import { snapshot } from "../../objects/snapshot";
import type { Endpoint, EndpointSlice, KubeObject, Service } from "../../objects/types";
import { WorkQueue } from "../work-queue";
import { attempt } from "../workloads/reconciler";
import { selectorOf } from "./endpoint";

interface Subset {
  addresses?: object[];
  notReadyAddresses?: object[];
  readonly ports: readonly object[] | undefined;
}

/** So that the versions of a large object share their addresses. */
const addresses = new WeakMap<Endpoint, object>();

function addressOf(endpoint: Endpoint): object {
  const { hostname, nodeName, targetRef } = endpoint;
  const address = addresses.get(endpoint) ?? snapshot({ ip: endpoint.addresses[0], hostname, nodeName, targetRef });
  addresses.set(endpoint, address);
  return address;
}

/** One subset for each set of ports. A terminating pod is in none, unless the Service counts it as ready. */
function subsetsOf(service: Service, slices: readonly EndpointSlice[]): Subset[] | undefined {
  const byPorts = new Map<string, Subset>();
  for (const slice of slices) {
    if (service.spec.ports?.length && !slice.ports?.length) continue;
    const ports = slice.ports?.map(({ name, port, protocol }) => ({ name: name || undefined, port, protocol }));
    const key = JSON.stringify(ports ?? []);
    const subset = byPorts.get(key) ?? { ports: ports?.length ? ports : undefined };
    for (const endpoint of slice.endpoints) {
      if (endpoint.conditions.ready) (subset.addresses ??= []).push(addressOf(endpoint));
      else if (!endpoint.conditions.terminating) (subset.notReadyAddresses ??= []).push(addressOf(endpoint));
    }
    if (subset.addresses ?? subset.notReadyAddresses) byPorts.set(key, subset);
  }
  return byPorts.size > 0 ? [...byPorts.values()] : undefined;
}

function isSlice(object: KubeObject): object is EndpointSlice {
  return object.kind === "EndpointSlice";
}

/** @param key A Service's `namespace/name`. */
function sync(api: ApiServer, key: string): void {
  const [namespace = "", name = ""] = key.split("/");
  const service = api.of("Service").get(namespace, name);
  const stored = api.of("Endpoints").get(namespace, name);
  if (!service) return void (stored && api.delete(stored));
  if (!selectorOf(service)) return;

  const headless = service.spec.clusterIP === "None" && { "service.kubernetes.io/headless": "" };
  const labels = {
    ...service.metadata.labels,
    ...headless,
    "endpoints.kubernetes.io/managed-by": "endpoint-controller",
  };
  const subsets = subsetsOf(service, api.dependentsOf(service.metadata.uid).filter(isSlice));
  const draft = { apiVersion: "v1", kind: "Endpoints", metadata: { name, namespace, labels }, subsets };
  if (stored) api.update({ ...stored, metadata: { ...stored.metadata, labels }, subsets });
  else attempt(() => api.create(draft));
}

/** Keeps an Endpoints object in step with each Service's slices. Returns the function that stops that. */
export function startEndpointsController({ api, clock }: Cluster): () => void {
  const keyOf = ({ metadata }: KubeObject, name = metadata.name): string => `${metadata.namespace}/${name}`;
  for (const service of api.of("Service").list()) sync(api, keyOf(service));

  const queue = new WorkQueue(clock, (key) => sync(api, key));
  const endWatches = [
    api.of("Service").watch((previous, current) => queue.add(keyOf((current ?? previous) as Service))),
    api.of("EndpointSlice").watch((previous, current) => {
      const slice = (current ?? previous) as EndpointSlice;
      const owner = controllerOf(slice);
      if (owner?.kind === "Service" && api.byUid(owner.uid)) queue.add(keyOf(slice, owner.name));
    }),
    api.of("Endpoints").watch((previous, current) => {
      if (previous && !current) queue.add(keyOf(previous));
    }),
  ];
  return () => endWatches.forEach((endWatch) => endWatch());
}

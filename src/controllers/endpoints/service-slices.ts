import type { ApiServer } from "../../apiserver/api-server";
import { isEqual } from "../../objects/plain";
import { controllerReference } from "../../objects/pod";
import type { Endpoint, EndpointSlice, Labels, Service } from "../../objects/types";
import type { SlicePorts } from "./endpoint";

const ENDPOINTS_PER_SLICE = 100;

interface Slice {
  /** As last written. */
  stored?: EndpointSlice;
  ports?: SlicePorts;
  /** By the pod's UID. */
  readonly endpoints: Map<string, Endpoint>;
}

function labelsFor({ metadata, spec }: Service): Labels {
  return {
    ...metadata.labels,
    ...(spec.clusterIP === "None" && { "service.kubernetes.io/headless": "" }),
    "endpointslice.kubernetes.io/managed-by": "endpointslice-controller.k8s.io",
    "kubernetes.io/service-name": metadata.name,
  };
}

/** How one Service's endpoints are packed into slices. An endpoint stays in its slice while its ports do. */
export class ServiceSlices {
  readonly #slices = new Set<Slice>();
  readonly #withRoom = new Set<Slice>();
  readonly #unwritten = new Set<Slice>();
  readonly #byPod = new Map<string, Slice>();

  get podUids(): Iterable<string> {
    return this.#byPod.keys();
  }

  put(uid: string, endpoint: Endpoint, ports: SlicePorts): void {
    let slice = this.#byPod.get(uid);
    if (!slice || !isEqual(slice.ports, ports)) {
      this.remove(uid);
      slice = this.#roomFor(ports);
      this.#byPod.set(uid, slice);
    }
    slice.endpoints.set(uid, endpoint);
    if (slice.endpoints.size === ENDPOINTS_PER_SLICE) this.#withRoom.delete(slice);
    this.#unwritten.add(slice);
  }

  remove(uid: string): void {
    const slice = this.#byPod.get(uid);
    if (!slice) return;
    this.#byPod.delete(uid);
    slice.endpoints.delete(uid);
    this.#withRoom.add(slice);
    this.#unwritten.add(slice);
  }

  /** Has the next `write` go over every slice. */
  touchAll(): void {
    for (const slice of this.#slices) this.#unwritten.add(slice);
  }

  /** Whether this object is one of the slices, and not one that was deleted for being empty. */
  includes({ metadata }: EndpointSlice): boolean {
    return [...this.#slices].some(({ stored }) => stored?.metadata.uid === metadata.uid);
  }

  /** A Service with no endpoints keeps one empty slice, as a placeholder. */
  write(api: ApiServer, service: Service): void {
    if (this.#slices.size === 0) this.#unwritten.add(this.#add());
    for (const slice of this.#unwritten) {
      const stored = slice.stored && api.latest(slice.stored);
      if (slice.endpoints.size === 0 && this.#slices.size > 1) {
        this.#slices.delete(slice);
        this.#withRoom.delete(slice);
        if (stored) api.delete(stored);
        continue;
      }
      if (!stored && !api.namespaces.accepts(service.metadata.namespace)) continue;
      const endpoints = [...slice.endpoints.values()];
      const content = { endpoints, ports: endpoints.length > 0 ? slice.ports : undefined };
      const labels = labelsFor(service);
      const { namespace, name } = service.metadata;
      slice.stored = stored
        ? api.update({ ...stored, metadata: { ...stored.metadata, labels }, ...content })
        : api.create<EndpointSlice>({
            apiVersion: "discovery.k8s.io/v1",
            kind: "EndpointSlice",
            metadata: { generateName: `${name}-`, namespace, labels, ownerReferences: [controllerReference(service)] },
            addressType: "IPv4",
            ...content,
          });
    }
    this.#unwritten.clear();
  }

  #roomFor(ports: SlicePorts): Slice {
    for (const slice of this.#withRoom) {
      if (slice.endpoints.size === 0) slice.ports = ports;
      if (isEqual(slice.ports, ports)) return slice;
    }
    return this.#add(ports);
  }

  #add(ports?: SlicePorts): Slice {
    const slice: Slice = { ports, endpoints: new Map() };
    this.#slices.add(slice);
    this.#withRoom.add(slice);
    return slice;
  }
}

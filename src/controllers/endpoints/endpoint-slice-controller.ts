import type { Cluster } from "../../apiserver/cluster";
import { SelectorIndex } from "../../apiserver/labels";
import { controllerOf, isReady, isTerminal, isTerminating } from "../../objects/pod";
import type { EndpointSlice, Pod, Service } from "../../objects/types";
import { WorkQueue } from "../work-queue";
import { endpointOf, portsOf, selectorOf } from "./endpoint";
import { ServiceSlices } from "./service-slices";

interface Tracked {
  readonly uid: string;
  readonly slices: ServiceSlices;
  /** The UIDs of the pods to look at in the next sync. */
  readonly changedPods: Set<string>;
  /** The next sync looks at every pod and slice. */
  isStale: boolean;
}

function isSameEndpoint(a: Pod, b: Pod): boolean {
  if (a.metadata.labels !== b.metadata.labels || isTerminating(a) !== isTerminating(b)) return false;
  if (a.status === b.status) return true;
  return a.status.podIP === b.status.podIP && isTerminal(a) === isTerminal(b) && isReady(a) === isReady(b);
}

/** The controller does not watch the phase, so a pod that ends after it turned unready stays listed (controller_utils.go). */
function wakesController(a: Pod, b: Pod): boolean {
  if (a.metadata.labels !== b.metadata.labels || isTerminating(b)) return true;
  return a.status.podIP !== b.status.podIP || isReady(a) !== isReady(b);
}

/** Keeps each Service's EndpointSlices. Those of a deleted Service go with their owner. */
export class EndpointSliceController {
  readonly #tracked = new Map<string, Tracked>();
  readonly #services: SelectorIndex<Service>;
  readonly #queue: WorkQueue<Tracked>;

  constructor(private readonly cluster: Cluster) {
    const { api, clock } = cluster;
    this.#services = new SelectorIndex(
      api.of("Service"),
      ({ spec }) => spec.selector && { matchLabels: spec.selector },
    );
    this.#queue = new WorkQueue(clock, (tracked) => this.#sync(tracked));
    api.of("Service").watch((previous, current) => {
      if (current) this.#onService(current);
      else if (previous) this.#tracked.delete(previous.metadata.uid);
    });
    api.of("EndpointSlice").watch((previous, current) => {
      if (previous && !current) this.#onSliceRemoved(previous);
    });
    api.pods.watch((previous, current) => {
      if (this.#tracked.size === 0 || (previous && current && isSameEndpoint(previous, current))) return;
      if (current?.status.podIP) this.#onPod(current, !previous || wakesController(previous, current));
      if (previous?.status.podIP && (!current?.status.podIP || previous.metadata.labels !== current.metadata.labels))
        this.#onPod(previous);
    });
  }

  #onService({ metadata: { uid } }: Service): void {
    const tracked = this.#tracked.get(uid) ?? {
      uid,
      slices: new ServiceSlices(),
      changedPods: new Set(),
      isStale: true,
    };
    this.#tracked.set(uid, tracked);
    tracked.isStale = true;
    this.#queue.add(tracked);
  }

  #onSliceRemoved(slice: EndpointSlice): void {
    const tracked = this.#tracked.get(controllerOf(slice)?.uid ?? "");
    if (!tracked?.slices.includes(slice)) return;
    tracked.isStale = true;
    this.#queue.add(tracked);
  }

  #onPod(pod: Pod, wakes: boolean = true): void {
    for (const service of this.#services.selecting(pod)) {
      const tracked = this.#tracked.get(service.metadata.uid);
      if (!tracked) continue;
      tracked.changedPods.add(pod.metadata.uid);
      if (wakes) this.#queue.add(tracked);
    }
  }

  #sync(tracked: Tracked): void {
    const { api } = this.cluster;
    const { slices, changedPods } = tracked;
    const service = api.byUid<Service>(tracked.uid);
    const selector = service && selectorOf(service);
    // As upstream, a Service that loses its selector keeps the slices that it had.
    if (!selector || isTerminating(service)) return changedPods.clear();

    if (tracked.isStale) {
      tracked.isStale = false;
      slices.touchAll();
      for (const uid of slices.podUids) changedPods.add(uid);
      for (const pod of api.podsByLabel.matching(service.metadata.namespace ?? "", selector))
        changedPods.add(pod.metadata.uid);
    }
    for (const uid of changedPods) {
      const pod = api.byUid<Pod>(uid);
      const endpoint = pod && endpointOf(this.cluster, service, pod);
      if (endpoint) slices.put(uid, endpoint, portsOf(service, pod));
      else slices.remove(uid);
    }
    changedPods.clear();
    slices.write(api, service);
  }
}

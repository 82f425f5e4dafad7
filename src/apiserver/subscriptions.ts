import { groupKindOf } from "../objects/kinds";
import type { EndpointSlice, KubeObject, Pod, Service } from "../objects/types";
import type { ApiServer } from "./api-server";
import type { Subscription } from "./audience";
import type { Watcher } from "./collection";
import { SelectorIndex } from "./labels";

interface Named {
  readonly namespace?: string;
  readonly name?: string;
}

function serviceTopic({ namespace, name }: Named): string {
  return `Service/${namespace}/${name}`;
}

function topicOf(object: KubeObject): string {
  return `${groupKindOf(object)}/${object.metadata.namespace}/${object.metadata.name}`;
}

function topicsOfService({ metadata }: KubeObject): string[] {
  return [serviceTopic(metadata)];
}

function topicsOfSlice({ metadata: { namespace, labels } }: EndpointSlice): string[] {
  return [serviceTopic({ namespace, name: labels?.["kubernetes.io/service-name"] })];
}

/** Watches of what belongs to one Service or workload. They go by name, and so outlast its being made anew. */
export class Subscriptions {
  #services: SelectorIndex<Service> | undefined;

  constructor(private readonly api: ApiServer) {}

  toService(service: Named, watcher: Watcher<Service>): Subscription {
    return this.api.of("Service").subscribe(topicsOfService, serviceTopic(service), watcher);
  }

  toEndpoints(service: Named, watcher: Watcher<KubeObject>): Subscription {
    return this.api.of("Endpoints").subscribe(topicsOfService, serviceTopic(service), watcher);
  }

  toSlicesOf(service: Named, watcher: Watcher<EndpointSlice>): Subscription {
    return this.api.of("EndpointSlice").subscribe(topicsOfSlice, serviceTopic(service), watcher);
  }

  toPodsBehind(service: Named, watcher: Watcher<Pod>): Subscription {
    return this.api.pods.subscribe(this.#servicesOf, serviceTopic(service), watcher);
  }

  /** To hear of a pod even after its tie to the workload is cut, add its UID as a topic. */
  toPodsOf(workload: KubeObject, watcher: Watcher<Pod>): Subscription {
    return this.api.pods.subscribe(this.#lineageOf, topicOf(workload), watcher);
  }

  readonly #servicesOf = (pod: Pod): string[] => {
    this.#services ??= new SelectorIndex(
      this.api.of("Service"),
      ({ spec }) => spec.selector && { matchLabels: spec.selector },
    );
    return this.#services.selecting(pod).flatMap(topicsOfService);
  };

  readonly #lineageOf = (pod: Pod): string[] => [pod.metadata.uid, ...this.api.lineage(pod).map(topicOf)];
}

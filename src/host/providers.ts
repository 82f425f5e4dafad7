import type { Pod } from "../objects/types";
import type { NeededFor } from "../process/behavior";
import type { Dependency } from "./dependency";
import type { Hosts } from "./hosts";

/** The needs that can keep a pod from being an endpoint that listens. */
export const TO_LISTEN: readonly NeededFor[] = ["start", "startup", "readiness", "liveness"];

function dependenciesOf(hosts: Hosts, pod: Pod, uses: readonly NeededFor[]): Dependency[] {
  const containers = hosts.sandboxOf(pod)?.status.containers ?? [];
  return containers.flatMap(({ run }) => uses.flatMap((use) => run.spec.needs.for(use)));
}

/** The pods behind the Services that some pods need, those that these need in turn, and so on. */
export function providersOf(hosts: Hosts, pods: readonly Pod[], uses: readonly NeededFor[]): Pod[] {
  const dependencies = new Set(pods.flatMap((pod) => dependenciesOf(hosts, pod, uses)));
  const providers = new Set<Pod>();
  for (const dependency of dependencies) {
    for (const provider of dependency.providers()) {
      providers.add(provider);
      for (const further of dependenciesOf(hosts, provider, TO_LISTEN)) dependencies.add(further);
    }
  }
  return [...providers];
}

/** The ids of the assumptions that bear on the pods and on their controllers. */
export function assumptionsAbout({ cluster: { api, assumptions } }: Hosts, pods: readonly Pod[]): string[] {
  return pods.flatMap((pod) => api.lineage(pod).flatMap(({ metadata }) => assumptions.about(metadata.uid)));
}

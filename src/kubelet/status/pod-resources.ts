// The size of a whole pod, as its status shows it.
import { allContainers } from "../../objects/pod";
import { formatResourceList, type Resources } from "../../objects/quantity";
import type { Pod, PodSpec, PodStatus, ResourceList } from "../../objects/types";
import { podLimits, podRequests } from "../../objects/usage";

const CGROUP_RESOURCES = ["cpu", "memory"];

function listOf(resources: Resources, isShown: (name: string) => boolean = () => true): ResourceList | undefined {
  const shown = [...resources].filter(([name]) => isShown(name));
  return shown.length > 0 ? formatResourceList(new Map(shown)) : undefined;
}

/** A pod's cgroup has a limit only if the pod states one, or every container does. */
function isLimited(spec: PodSpec, name: string): boolean {
  if (spec.resources?.limits?.[name]) return true;
  return allContainers(spec).every((container) => container.resources.limits?.[name]);
}

/** A running pod shows what its cgroup has, and any other what its spec adds up to (kubelet_pods.go). */
export function podResources({ spec, status }: Pod, previous: PodStatus): Partial<PodStatus> {
  const requested = podRequests(spec);
  const allocatedResources = listOf(requested);
  if (status.phase !== "Running")
    return { allocatedResources, resources: { limits: listOf(podLimits(spec)), requests: allocatedResources } };

  const limits = listOf(podLimits(spec), (name) => CGROUP_RESOURCES.includes(name) && isLimited(spec, name));
  const requests = listOf(requested, (name) => CGROUP_RESOURCES.includes(name));
  // What the cgroup does not hold stays as it was shown: a memory request, and a limit that only some containers have.
  const shown = previous.phase === "Running" ? previous.resources : undefined;
  const memory = shown?.requests?.memory;
  const resources = {
    limits: shown?.limits ? { ...shown.limits, ...limits } : limits,
    requests: memory ? { ...requests, memory } : requests,
  };
  return { allocatedResources, resources };
}

// A pod's resources are desired (its spec), allocated (granted by the kubelet) and actuated (set on the container).
import type { ContainerRun } from "../../host/container-run";
import { isEqual } from "../../objects/plain";
import { allContainers } from "../../objects/pod";
import type { Container, Pod, PodSpec } from "../../objects/types";

export function hasSameResources(a: PodSpec, b: PodSpec): boolean {
  if (a.containers === b.containers && a.initContainers === b.initContainers && a.resources === b.resources)
    return true;
  const resourcesOf = (spec: PodSpec): unknown[] => [spec, ...allContainers(spec)].map(({ resources }) => resources);
  return isEqual(resourcesOf(a), resourcesOf(b));
}

/** The pod as the kubelet runs it: with the resources that it was granted, whatever it has asked for since. */
export function withAllocation(pod: Pod, allocated: PodSpec): Pod {
  const { spec } = pod;
  if (hasSameResources(spec, allocated)) return pod;
  const granted = (container: Container): Container => {
    const { resources } = allContainers(allocated).find(({ name }) => name === container.name) ?? container;
    return { ...container, resources };
  };
  const containers = { initContainers: spec.initContainers?.map(granted), containers: spec.containers.map(granted) };
  return { ...pod, spec: { ...spec, ...containers, resources: allocated.resources } };
}

/** What it takes to give a running container its allocated resources. */
export function resizeOf(container: Container, run: ContainerRun): "inPlace" | "restart" | undefined {
  const [wanted, actual] = [container.resources, run.resources];
  if (wanted === actual) return undefined;
  const changed = ["cpu", "memory"].filter(
    (name) => wanted.requests?.[name] !== actual.requests?.[name] || wanted.limits?.[name] !== actual.limits?.[name],
  );
  if (changed.length === 0) return undefined;
  const needsRestart = container.resizePolicy?.some(
    ({ resourceName, restartPolicy }) => changed.includes(resourceName) && restartPolicy === "RestartContainer",
  );
  return needsRestart ? "restart" : "inPlace";
}

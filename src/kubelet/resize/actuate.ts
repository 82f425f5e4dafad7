import { SECOND } from "../../clock/duration";
import { Grid } from "../../clock/grid";
import type { Sandbox } from "../../host/sandbox";
import { podMemoryBytes } from "../../objects/memory-limit";
import { isEqual } from "../../objects/plain";
import { allContainers } from "../../objects/pod";
import { bytesOf } from "../../objects/quantity";
import type { Container, PodSpec } from "../../objects/types";
import { usedAt } from "../../process/usage";
import type { PodContext } from "../context";
import { hasSameResources, resizeOf } from "./allocation";

/** cAdvisor measures a container when it starts, and then every 10 to 20 s. */
const MEASUREMENT_PERIOD = 15 * SECOND;

/** A container that does not run is given its resources when it starts. */
function needs(sandbox: Sandbox, container: Container): ReturnType<typeof resizeOf> {
  const run = sandbox.run(container.name);
  return run && !run.exit ? resizeOf(container, run) : undefined;
}

function hasNewPodResources({ allocated, cgroup }: Sandbox): boolean {
  return !isEqual(allocated.resources, cgroup.resources);
}

export function isResizing(sandbox: Sandbox): boolean {
  return hasNewPodResources(sandbox) || allContainers(sandbox.allocated).some((container) => needs(sandbox, container));
}

/** What the container used when it was last measured. */
function measuredUse({ kubelet, sandbox }: PodContext, name: string): number {
  const run = sandbox.run(name);
  if (!run || run.exit) return 0;
  const measuredAt = new Grid(run.startedAt, MEASUREMENT_PERIOD).atOrBefore(kubelet.clock.now);
  return Math.round(usedAt(run.uses("memory"), measuredAt));
}

/** The kubelet does not lower a limit into what is in use, as that would call the OOM killer. */
function whyUnsafe(context: PodContext, spec: PodSpec, containers: readonly Container[]): string[] {
  const { sandbox } = context;
  const total = allContainers(spec).reduce((sum, { name }) => sum + measuredUse(context, name), 0);
  // For a container too, the message gives the use of the whole pod (kuberuntime_manager.go).
  const refusal = (whose: string, limit: number): string =>
    `attempting to set ${whose} memory limit (${limit}) below current usage (${total})`;

  const ofPod = podMemoryBytes(spec);
  const faults = ofPod < podMemoryBytes(sandbox.cgroup) && total >= ofPod ? [refusal("pod", ofPod)] : [];
  for (const { name, resources } of containers) {
    const limit = bytesOf(resources.limits?.memory ?? 0);
    if (limit > 0 && measuredUse(context, name) >= limit) faults.push(refusal(`container "${name}"`, limit));
  }
  return faults;
}

/**
 * Gives the pod's cgroup and the running containers their allocated resources. Returns why it cannot, if it cannot.
 * @param restartsForResize This sync has stopped a container, to start it with other resources.
 */
export function resizeInPlace(context: PodContext, spec: PodSpec, restartsForResize: boolean): string | undefined {
  const { sandbox } = context;
  const containers = allContainers(spec).filter((container) => needs(sandbox, container) === "inPlace");
  // Older kubelets leave the pod's cgroup as it was if no resized container runs (kubernetes#138760).
  const resizesCgroup = context.kubelet.rules.stoppedResizeReachesPod
    ? !hasSameResources(spec, sandbox.cgroup)
    : restartsForResize || hasNewPodResources(sandbox);
  if (containers.length === 0 && !resizesCgroup) return undefined;

  const faults = whyUnsafe(context, spec, containers);
  if (faults.length > 0)
    return `cannot decrease memory limits: ${faults.length > 1 ? `[${faults.join(", ")}]` : faults[0]}`;
  sandbox.resizeCgroup(spec);
  for (const container of containers) sandbox.resize(container);
  return undefined;
}

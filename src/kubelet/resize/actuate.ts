import type { Sandbox } from "../../host/sandbox";
import { podMemoryLimit } from "../../objects/memory-limit";
import { allContainers } from "../../objects/pod";
import { bytesOf, NANOS_PER_UNIT } from "../../objects/quantity";
import type { Container, PodSpec } from "../../objects/types";
import { usedAt } from "../../process/usage";
import type { PodContext } from "../context";
import { resizeOf } from "./allocation";

/** A container that does not run is given its resources when it starts. */
function needs(sandbox: Sandbox, container: Container): ReturnType<typeof resizeOf> {
  const run = sandbox.run(container.name);
  return run && !run.exit ? resizeOf(container, run) : undefined;
}

export function isResizing(sandbox: Sandbox): boolean {
  return allContainers(sandbox.allocated).some((container) => needs(sandbox, container));
}

/** The kubelet does not lower a limit into what is in use, as that would call the OOM killer. */
function whyUnsafe({ kubelet, sandbox }: PodContext, spec: PodSpec, containers: readonly Container[]): string[] {
  const usedBy = (name: string): number => {
    const run = sandbox.run(name);
    return run && !run.exit ? Math.round(usedAt(run.uses("memory"), kubelet.clock.now)) : 0;
  };
  const total = allContainers(spec).reduce((sum, { name }) => sum + usedBy(name), 0);
  // For a container too, the message gives the use of the whole pod (kuberuntime_manager.go).
  const refusal = (whose: string, limit: number): string =>
    `attempting to set ${whose} memory limit (${limit}) below current usage (${total})`;

  const ofPod = Number((podMemoryLimit(spec)?.nanos ?? 0n) / NANOS_PER_UNIT);
  const faults = ofPod > 0 && total >= ofPod ? [refusal("pod", ofPod)] : [];
  for (const { name, resources } of containers) {
    const limit = bytesOf(resources.limits?.memory ?? 0);
    if (limit > 0 && usedBy(name) >= limit) faults.push(refusal(`container "${name}"`, limit));
  }
  return faults;
}

/** Gives the running containers their allocated resources. Returns why it cannot, if it cannot. */
export function resizeInPlace(context: PodContext, spec: PodSpec): string | undefined {
  const containers = allContainers(spec).filter((container) => needs(context.sandbox, container) === "inPlace");
  const faults = whyUnsafe(context, spec, containers);
  if (faults.length > 0)
    return `cannot decrease memory limits: ${faults.length > 1 ? `[${faults.join(", ")}]` : faults[0]}`;
  for (const container of containers) context.sandbox.resize(container);
  return undefined;
}

// A memory limit in which no process can start. Most are a slip: `128m` is 0.128 bytes.
import { allContainers } from "./pod";
import { formatQuantity, NANOS_PER_UNIT, parseQuantity, type Quantity } from "./quantity";
import type { Container, PodSpec, ResourceRequirements } from "./types";
import { podLimits } from "./usage";

/** What runc itself needs: 3Mi fails and 4Mi runs (the recording start-memory-limit-millibytes has one case). */
const FLOOR = parseQuantity("4Mi");

/** A limit of 0 is no limit. */
function limitIn(resources: ResourceRequirements | undefined): Quantity | undefined {
  const text = resources?.limits?.memory;
  const limit = text === undefined ? undefined : parseQuantity(text);
  return limit?.nanos ? limit : undefined;
}

function whyTooSmall(limit: Quantity | undefined): string | undefined {
  if (!limit || limit.nanos >= FLOOR.nanos) return undefined;
  const text = formatQuantity(limit);
  const slip = text.endsWith("m") ? ` ("m" is a thousandth of a byte, and "Mi" a mebibyte)` : "";
  return `its memory limit of ${text} is too small for a container to start${slip}`;
}

/** As a clause, if the limit is too small. */
export function containerMemoryFault({ resources }: Container): string | undefined {
  return whyTooSmall(limitIn(resources));
}

/** The pod's own cgroup, which holds its sandbox, has a limit only if every container has one (cm/helpers_linux.go). */
export function podMemoryLimit(spec: PodSpec): Quantity | undefined {
  const isLimited = limitIn(spec.resources) ?? allContainers(spec).every(({ resources }) => limitIn(resources));
  return isLimited ? podLimits(spec).get("memory") : undefined;
}

/** `Infinity` if it has none. */
export function podMemoryBytes(spec: PodSpec): number {
  return Number((podMemoryLimit(spec)?.nanos ?? 0n) / NANOS_PER_UNIT) || Infinity;
}

export function podMemoryFault(spec: PodSpec): string | undefined {
  return whyTooSmall(podMemoryLimit(spec));
}

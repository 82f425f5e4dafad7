import type { Sandbox } from "../../host/sandbox";
import { priorityOf } from "../../objects/pod";
import { NANOS_PER_UNIT } from "../../objects/quantity";
import { podRequests } from "../../objects/usage";
import { usedAt, type UsedResource } from "../../process/usage";
import { RESOURCE_NAMES } from "./thresholds";

/** What a pod uses of one resource, and what it asked for, in bytes. */
export interface PodStats {
  readonly sandbox: Sandbox;
  /** By name, those that run. */
  readonly containers: ReadonlyMap<string, number>;
  readonly used: number;
  readonly requested: number;
}

const PAGE = 4096;

/** @param at When the figures were taken. */
export function statsOf(sandbox: Sandbox, resource: UsedResource, at: number): PodStats {
  const containers = new Map<string, number>();
  let used = 0;
  for (const run of sandbox.running) {
    const bytes = run.startedAt > at ? 0 : Math.ceil(usedAt(run.uses(resource), at) / PAGE) * PAGE;
    containers.set(run.spec.container.name, bytes);
    used += bytes;
  }
  const nanos = podRequests(sandbox.allocated).get(RESOURCE_NAMES[resource])?.nanos ?? 0n;
  return { sandbox, containers, used, requested: Number(nanos / NANOS_PER_UNIT) };
}

/** Even a pod that declares nothing has a sandbox, which uses more than a request of nothing. */
export function exceedsRequest({ used, requested }: PodStats): boolean {
  return used > requested || requested === 0;
}

/**
 * Those that have not started, then those above their request. Within each, the lowest priority goes first, and then
 * the pod that is furthest above its request (eviction/helpers.go). The QoS class has no part in it.
 */
export function byEvictionOrder(a: PodStats, b: PodStats): number {
  const hasStarted = ({ sandbox }: PodStats): number => Number(sandbox.status.ready);
  const priority = ({ sandbox }: PodStats): number => priorityOf(sandbox.pod);
  const excess = ({ used, requested }: PodStats): number => used - requested;
  return (
    hasStarted(a) - hasStarted(b) ||
    Number(exceedsRequest(b)) - Number(exceedsRequest(a)) ||
    priority(a) - priority(b) ||
    excess(b) - excess(a)
  );
}

import type { Cluster } from "../../apiserver/cluster";
import { findCondition, isConditionTrue } from "../../objects/conditions";
import { formatTime } from "../../objects/time";
import type { ConditionStatus, Node, Taint, TaintEffect } from "../../objects/types";
import { WorkQueue } from "../work-queue";

const NOT_READY = "node.kubernetes.io/not-ready";
const UNREACHABLE = "node.kubernetes.io/unreachable";
const UNSCHEDULABLE = "node.kubernetes.io/unschedulable";
const BY_CONDITION = new Map([
  ["MemoryPressure", "node.kubernetes.io/memory-pressure"],
  ["DiskPressure", "node.kubernetes.io/disk-pressure"],
  ["PIDPressure", "node.kubernetes.io/pid-pressure"],
  ["NetworkUnavailable", "node.kubernetes.io/network-unavailable"],
]);

/** The keys that the controller adds and removes as it sees fit, whoever put them there. */
const MANAGED: Partial<Record<TaintEffect, readonly string[]>> = {
  NoSchedule: [NOT_READY, UNREACHABLE, UNSCHEDULABLE, ...BY_CONDITION.values()],
  NoExecute: [NOT_READY, UNREACHABLE],
};

export function readiness({ status }: Node): ConditionStatus {
  return findCondition(status, "Ready")?.status ?? "Unknown";
}

/** The taint keys that stand for the node's Ready condition: one, or none. */
export function readinessKeys(node: Node): string[] {
  return { True: [], False: [NOT_READY], Unknown: [UNREACHABLE] }[readiness(node)];
}

export function managedTaints({ spec }: Node, effect: TaintEffect): Taint[] {
  return spec.taints?.filter((taint) => taint.effect === effect && MANAGED[effect]?.includes(taint.key)) ?? [];
}

/** Makes `keys` the node's only managed taints of this effect. */
export function setManagedTaints({ api, clock }: Cluster, node: Node, effect: TaintEffect, keys: string[]): void {
  const present = managedTaints(node, effect);
  const stale = present.filter(({ key }) => !keys.includes(key));
  const missing = keys.filter((key) => !present.some((taint) => taint.key === key));
  if (stale.length + missing.length === 0) return;
  const taints = [
    ...(node.spec.taints ?? []).filter((taint) => !stale.includes(taint)),
    ...missing.map((key) => ({ key, effect, timeAdded: formatTime(clock.wallTime) })),
  ];
  api.update({ ...node, spec: { ...node.spec, taints: taints.length > 0 ? taints : undefined } });
}

function noScheduleKeys(node: Node): string[] {
  const keys = readinessKeys(node);
  for (const [type, key] of BY_CONDITION) if (isConditionTrue(node.status, type)) keys.push(key);
  return node.spec.unschedulable ? [...keys, UNSCHEDULABLE] : keys;
}

/** Mirrors each node's conditions and cordon in NoSchedule taints, at once and with no rate limit. */
export function taintNodesByCondition(cluster: Cluster): void {
  const { api, clock } = cluster;
  const queue = new WorkQueue(clock, (name: string) => {
    const node = api.nodes.get("", name);
    if (node) setManagedTaints(cluster, node, "NoSchedule", noScheduleKeys(node));
  });
  api.nodes.watch((_, node) => {
    if (node && (node.spec.taints || noScheduleKeys(node).length > 0)) queue.add(node.metadata.name);
  });
}

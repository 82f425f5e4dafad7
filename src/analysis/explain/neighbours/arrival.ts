// The other pods on which it depends whether, where and when a pod starts.
import { costOf, scopeExcluding } from "../../../apiserver/admission/quota-usage";
import { MINUTE } from "../../../clock/duration";
import { termsOf } from "../../../controllers/scheduler/affinity-terms";
import { ordinalOf } from "../../../controllers/workloads/stateful-set/pods";
import { hostPortsOf } from "../../../objects/host-ports";
import { controllerOf } from "../../../objects/pod";
import { parseResourceList } from "../../../objects/quantity";
import { claimsOf } from "../../../objects/references";
import type { Deployment, ResourceQuota, StatefulSet } from "../../../objects/types";
import { worldOf } from "../../../simulation/simulation";
import { selects, spareBeside } from "./conflicts";
import { tiesTo, type Neighbourhood, type Tie } from "./neighbourhood";
import { priorityTies } from "./priority";
import type { Contest } from "./room";
import { revisionOf, searchedUntil, type Stay } from "./stay";

/** More than it takes to detach a volume. */
const DETACHING = MINUTE;

function delayedBy(stays: readonly Stay[]): Tie[] {
  return stays.map((to) => ({ to, by: "stopTime", onlyDelays: true }));
}

/** Room on a node, a host port, or a domain that anti-affinity keeps to one pod. */
export function roomTies(all: Neighbourhood, stay: Stay, { rivals }: Contest): Tie[] {
  return [...delayedBy(rivals), ...tiesTo(rivals, "lifetime", "place", "replicas"), ...priorityTies(all, stay, rivals)];
}

/** The pods that it must be near, and those that count towards its spread. Only the first count while they stop. */
export function topologyTies(all: Neighbourhood, stay: Stay): Tie[] {
  const { metadata, spec } = stay.pod;
  const near = termsOf(stay.pod).filter(({ kind }) => kind === "near");
  const spread = spec.topologySpreadConstraints?.filter((each) => each.whenUnsatisfiable === "DoNotSchedule") ?? [];
  if (near.length + spread.length === 0) return [];
  const wasThere = (other: Stay): boolean =>
    other !== stay && all.mayBeThere(other, stay.createdAt, searchedUntil(stay));
  const selectors = spread.map(({ labelSelector }) => labelSelector);
  const counted = all.stays.matching(metadata.namespace, selectors).filter(({ owner }) => owner !== stay.owner);
  const isAwaited = ({ pod }: Stay): boolean => near.some((term) => selects(term, pod));
  const awaited = near.length > 0 ? all.stays.all.filter(isAwaited).filter(wasThere) : [];
  const wasLeaving = awaited.filter(({ stoppedAt }) => stoppedAt <= searchedUntil(stay));
  return [
    ...tiesTo(awaited, "place", "lifetime"),
    ...tiesTo(wasLeaving, "stopTime"),
    ...tiesTo(counted.filter(wasThere), "place", "lifetime", "replicas"),
  ];
}

/** The pods that held a claim of its own, where only one pod or one node can. */
export function claimTies(all: Neighbourhood, stay: Stay): Tie[] {
  const { api } = worldOf(all.evidence.simulation).cluster;
  const { namespace } = stay.pod.metadata;
  const holders = claimsOf(stay.pod).flatMap((name) => {
    const claim = api.of("PersistentVolumeClaim").get(namespace, name);
    const modes = claim?.spec.accessModes ?? [];
    if (!claim || modes.some((mode) => mode.endsWith("Many"))) return [];
    return all.stays
      .using(namespace, name)
      .filter(({ pod }) => pod !== stay.pod)
      .filter(({ node }) => node !== stay.node || modes.includes("ReadWriteOncePod"))
      .filter((other) => all.mayBeThere(other, stay.createdAt - DETACHING, searchedUntil(stay)));
  });
  return [...delayedBy(holders), ...tiesTo(holders, "lifetime", "place")];
}

function isChargedTo(quota: ResourceQuota, { pod }: Stay): boolean {
  return pod.metadata.namespace === quota.metadata.namespace && !scopeExcluding(quota, pod);
}

/** Whether the pods may cost more than the quota allows, of something that the first of them needs. */
function mayExceed(all: Neighbourhood, quota: ResourceQuota, stay: Stay, others: readonly Stay[]): boolean {
  return [...parseResourceList(quota.spec.hard)].some(([name, { nanos: hard }]) => {
    const cost = ({ pod }: Stay): bigint => costOf(quota, pod).get(name)?.nanos ?? 0n;
    const scaled = new Map(others.filter(({ owner }) => owner !== stay.owner).map((other) => [other.owner, other]));
    const further = [...scaled.values()].reduce(
      (sum, each) => sum + cost(each) * BigInt(all.furtherReplicas(each)),
      0n,
    );
    return cost(stay) > 0n && others.reduce((sum, other) => sum + cost(other), cost(stay) + further) > hard;
  });
}

/** The pods whose share of a quota it may have needed. A refusal is retried ever later, so it is no mere delay. */
export function quotaTies(all: Neighbourhood, stay: Stay): Tie[] {
  const quotas = all.evidence.simulation.list("resourcequota", { namespace: stay.pod.metadata.namespace });
  return quotas
    .filter((quota) => isChargedTo(quota, stay))
    .flatMap((quota) => {
      const others = all.stays.all.filter(
        (other) => other !== stay && isChargedTo(quota, other) && all.mayBeThere(other, stay.createdAt, stay.createdAt),
      );
      return mayExceed(all, quota, stay, others) ? tiesTo(others, "stopTime", "lifetime", "replicas") : [];
    });
}

/** For a workload that a quota refused a pod then: the pods that had it. */
export function refusalTies(all: Neighbourhood, namespace: string | undefined, from: number, to: number): Tie[] {
  const quotas = all.evidence.simulation.list("resourcequota", { namespace });
  const holders = all.stays.all.filter(
    (other) => quotas.some((quota) => isChargedTo(quota, other)) && all.mayBeThere(other, from, to),
  );
  return tiesTo(holders, "stopTime", "lifetime", "replicas");
}

/** Whether any other pod at all could stand in its way. */
export function canBeKeptOut(all: Neighbourhood, stay: Stay): boolean {
  const { spec, metadata } = stay.pod;
  return (
    all.nodes.some((node) => spareBeside(stay.pod, node).some(([resource]) => resource !== "pods")) ||
    hostPortsOf(spec).length > 0 ||
    termsOf(stay.pod).some(({ kind }) => kind === "apart") ||
    claimsOf(stay.pod).length > 0 ||
    all.evidence.simulation.list("resourcequota", { namespace: metadata.namespace }).length > 0
  );
}

/** The pods of its own workload for which its controller waited before it created this one. */
export function orderTies(all: Neighbourhood, stay: Stay): Tie[] {
  const { owner, pod, createdAt } = stay;
  const earlier = all.stays.siblingsOf(stay).filter((other) => other.createdAt <= createdAt);
  const present = earlier.filter((other) => other.createdAt < createdAt && other.stoppedAt > createdAt);
  const leaving = earlier.filter((other) => other.stoppedAt <= createdAt && all.latestEnd(other) >= createdAt);
  const replacing = (old: readonly Stay[]): Tie[] => [...delayedBy(old), ...tiesTo(old, "lifetime")];

  if (controllerOf(pod)?.kind === "Job") {
    const ofJob = leaving.filter((other) => controllerOf(other.pod)?.uid === controllerOf(pod)?.uid);
    return tiesTo(ofJob, "lifetime");
  }
  if (owner.kind === "StatefulSet") {
    const isOrdered = (owner as StatefulSet).spec.podManagementPolicy === "OrderedReady";
    const precedes = (other: Stay): boolean =>
      isOrdered && (ordinalOf(owner, other.pod) ?? 0) < (ordinalOf(owner, pod) ?? 0);
    const namesakes = leaving.filter((other) => other.pod.metadata.name === pod.metadata.name || precedes(other));
    return [...tiesTo(present.filter(precedes), "readiness"), ...replacing(namesakes)];
  }
  const isOld = (other: Stay): boolean => revisionOf(other) !== revisionOf(stay);
  if (owner.kind === "DaemonSet") return replacing(leaving.filter(({ node }) => node === stay.node));
  if (owner.kind !== "Deployment") return [];
  if ((owner as Deployment).spec.strategy.type === "Recreate") return replacing(leaving.filter(isOld));
  const isRolling = earlier.some((other) => isOld(other) && other.stoppedAt >= createdAt);
  const newer = present.filter((other) => !isOld(other));
  return isRolling ? tiesTo(newer, "readiness") : [];
}

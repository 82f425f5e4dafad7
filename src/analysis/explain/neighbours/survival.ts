// The other pods on which it depends whether and when a pod is told to stop.
import { SECOND } from "../../../clock/duration";
import { isConditionTrue } from "../../../objects/conditions";
import { controllerOf } from "../../../objects/pod";
import { matchesSelector } from "../../../objects/selector";
import type { Node } from "../../../objects/types";
import { worldOf } from "../../../simulation/simulation";
import { tiesTo, type Neighbourhood, type Tie } from "./neighbourhood";
import { mayOutrank, priorityTies } from "./priority";
import type { Room } from "./room";
import { searchedUntil, type Stay } from "./stay";

/** The budgets that cover the pod weigh the readiness of these. */
function budgetPeers(all: Neighbourhood, stay: Stay): Stay[] {
  const { api } = worldOf(all.evidence.simulation).cluster;
  const { namespace, labels } = stay.pod.metadata;
  const budgets = api
    .of("PodDisruptionBudget")
    .list(namespace)
    .filter(({ spec }) => matchesSelector(spec.selector, labels));
  if (budgets.length === 0) return [];
  return all.stays.filter(
    (other) =>
      other !== stay &&
      other.pod.metadata.namespace === namespace &&
      all.mayBeThere(other, stay.createdAt, stay.stoppedAt) &&
      budgets.some(({ spec }) => matchesSelector(spec.selector, other.pod.metadata.labels)),
  );
}

/** For a pod that someone has tried to evict. */
export function budgetTies(all: Neighbourhood, stay: Stay): Tie[] {
  const { name, namespace } = stay.pod.metadata;
  const wasAsked = all.steps.some(
    (step) =>
      step.at >= stay.createdAt &&
      step.at <= stay.stoppedAt &&
      (step.verb === "drain"
        ? step.target === `node/${stay.node}`
        : step.verb === "evict" && step.target === `pod/${name}` && step.namespace === namespace),
  );
  const isUntraced = all.evidence.gapFor(stay.pod) !== undefined;
  return wasAsked || isUntraced ? tiesTo(budgetPeers(all, stay), "readiness", "replicas") : [];
}

/** The pods that may have found no room and taken this one's, and those that the scheduler may have picked instead. */
export function preemptionTies(all: Neighbourhood, room: Room, stay: Stay): Tie[] {
  const { node, placedAt, stoppedAt, endedAt } = stay;
  if (!node) return [];
  const until = Math.min(stoppedAt, endedAt);
  const contenders = all.stays.filter(
    (other) => other.createdAt <= until && other.pod.spec.preemptionPolicy !== "Never" && mayOutrank(all, other, stay),
  );
  return contenders.flatMap((contender): Tie[] => {
    const contests = [
      ...(searchedUntil(contender) >= placedAt ? [room.contestOf(contender)] : []),
      ...(all.furtherReplicas(contender) > 0
        ? [room.contestOfReplicas(contender, Math.min(until, all.evidence.simulation.now))]
        : []),
    ].filter(({ nodes, rivals }) => nodes.includes(node) && rivals.includes(stay));
    if (contests.length === 0) return [];

    const rivals = [...new Set(contests.flatMap((contest) => contest.rivals))].filter((other) => other !== stay);
    // A pod preempts no more while its own victims stop, however long they take.
    const leaving = rivals.filter((other) => other.stoppedAt < contender.createdAt);
    const victims = [stay, ...rivals.filter((other) => mayOutrank(all, contender, other))];
    return [
      ...priorityTies(all, stay, [contender, ...rivals]),
      ...tiesTo([contender], "scheduler", "replicas"),
      ...tiesTo(rivals, "lifetime", "place", "replicas"),
      ...tiesTo(leaving, "stopTime"),
      ...(victims.length > 1 ? victims.flatMap((victim) => tiesTo(budgetPeers(all, victim), "readiness")) : []),
    ];
  });
}

/** The pods of its own workload that its controller heeds before it deletes this one. */
export function siblingTies(all: Neighbourhood, stay: Stay): Tie[] {
  const { pod, owner, createdAt, stoppedAt, deletedBy } = stay;
  const controller = controllerOf(pod);
  const meanwhile = all.siblingsOf(stay).filter((other) => all.mayBeThere(other, createdAt, stoppedAt));
  // The end of any of a Job's pods can end the Job.
  if (controller?.kind === "Job")
    return tiesTo(
      meanwhile.filter((other) => controllerOf(other.pod)?.uid === controller.uid),
      "lifetime",
    );
  // The guesses make pods Ready, and stop them, as early as can be. What did not delete this one even so, would not.
  if (deletedBy !== "cluster") return [];
  const goesInTurn = owner.kind === "StatefulSet" || owner.kind === "DaemonSet";
  const before = goesInTurn ? meanwhile.filter((other) => other.stoppedAt < stoppedAt) : [];
  return [...tiesTo(all.successorsOf(stay), "readiness"), ...tiesTo(before, "stopTime")];
}

function isUnderPressure({ status }: Node): boolean {
  return isConditionTrue(status, "MemoryPressure") || isConditionTrue(status, "DiskPressure");
}

/** When the node's last pressure ended; `-Infinity` if it has had none. */
function pressureEnd(all: Neighbourhood, node: Node): number {
  if (isUnderPressure(node)) return Infinity;
  const versions = all.evidence.versionsOf(node);
  const last = versions.findLastIndex(({ object }) => isUnderPressure(object));
  if (last >= 0) return versions[last + 1]?.at ?? Infinity;
  // That guess is made only under pressure, which the node has then been too brief or too cut off to report.
  return all.onNode(node.metadata.name).some((other) => all.isUnknown(other, "memory")) ? Infinity : -Infinity;
}

/** The pods that share a node under pressure with it or, while it has none, those whose node may be keeping it out. */
export function pressureTies(all: Neighbourhood, stay: Stay): Tie[] {
  const hasWaited = stay.placedAt - stay.createdAt > SECOND;
  const nodes = all.nodes.filter(({ metadata }) => hasWaited || metadata.name === stay.node);
  return nodes
    .filter((node) => pressureEnd(all, node) >= stay.createdAt)
    .flatMap(({ metadata: { name } }) => {
      const until = name === stay.node ? stay.endedAt : searchedUntil(stay);
      const others = all.onNode(name).filter((other) => other !== stay && other.createdAt <= until);
      const meanwhile = others.filter((other) => all.latestEnd(other) >= stay.createdAt);
      return [
        ...tiesTo(name === stay.node ? meanwhile : others, "memory"),
        ...tiesTo(meanwhile, "lifetime", "place"),
        ...(name === stay.node ? priorityTies(all, stay, meanwhile) : []),
      ];
    });
}

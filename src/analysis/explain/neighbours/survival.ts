// The other pods on which it depends whether and when a pod is told to stop.
import { referenceTo } from "../../../kubectl/references";
import { controllerOf } from "../../../objects/pod";
import { matchesSelector } from "../../../objects/selector";
import { worldOf } from "../../../simulation/simulation";
import { ofType } from "../evidence";
import { tiesTo, type Neighbourhood, type Tie } from "./neighbourhood";
import { mayOutrank, priorityTies } from "./priority";
import type { Room } from "./room";
import { searchedUntil, succeeds, type Stay } from "./stay";

/** The budgets that cover the pod weigh the readiness of these. */
function budgetPeers(all: Neighbourhood, stay: Stay): Stay[] {
  const { api } = worldOf(all.evidence.simulation).cluster;
  const { namespace, labels } = stay.pod.metadata;
  const budgets = api
    .of("PodDisruptionBudget")
    .list(namespace)
    .filter(({ spec }) => matchesSelector(spec.selector, labels));
  const selectors = budgets.map(({ spec }) => spec.selector);
  return all.stays
    .matching(namespace, selectors)
    .filter((other) => other !== stay && all.mayBeThere(other, stay.createdAt, stay.stoppedAt));
}

/** For a pod that someone has tried to evict. */
export function budgetTies(all: Neighbourhood, stay: Stay): Tie[] {
  const { pod, node, createdAt, stoppedAt } = stay;
  const wasMet = (verb: string, ref: string, namespace?: string): boolean =>
    ofType(all.evidence.naming(ref, namespace), "request.made").some(
      (step) => step.verb === verb && step.at >= createdAt && step.at <= stoppedAt,
    );
  const wasAsked = wasMet("drain", `node/${node}`) || wasMet("evict", referenceTo(pod), pod.metadata.namespace);
  const isUntraced = all.evidence.gapFor(pod) !== undefined;
  return wasAsked || isUntraced ? tiesTo(budgetPeers(all, stay), "readiness", "replicas") : [];
}

/** The pods that may have found no room and taken this one's, and those that the scheduler may have picked instead. */
export function preemptionTies(all: Neighbourhood, room: Room, stay: Stay): Tie[] {
  const { node, placedAt, stoppedAt, endedAt } = stay;
  if (!node) return [];
  const until = Math.min(stoppedAt, endedAt);
  const contenders = room.contendersAbove(stay).filter(({ createdAt }) => createdAt <= until);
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
  const meanwhile = (): Stay[] =>
    all.stays.siblingsOf(stay).filter((other) => all.mayBeThere(other, createdAt, stoppedAt));
  // The end of any of a Job's pods can end the Job.
  if (controller?.kind === "Job")
    return tiesTo(
      meanwhile().filter((other) => controllerOf(other.pod)?.uid === controller.uid),
      "lifetime",
    );
  // The guesses make pods Ready, and stop them, as early as can be. What did not delete this one even so, would not.
  if (deletedBy !== "cluster") return [];
  const goesInTurn = owner.kind === "StatefulSet" || owner.kind === "DaemonSet";
  const before = goesInTurn ? meanwhile().filter((other) => other.stoppedAt < stoppedAt) : [];
  const successors = all.stays.siblingsOf(stay).filter((other) => succeeds(other, stay));
  return [...tiesTo(successors, "readiness"), ...tiesTo(before, "stopTime")];
}

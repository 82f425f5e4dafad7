import { SECOND } from "../../../clock/duration";
import { findCondition } from "../../../objects/conditions";
import { controllerOf, isTerminal, isTerminating } from "../../../objects/pod";
import { parseTime } from "../../../objects/time";
import type { KubeObject, Pod } from "../../../objects/types";
import type { PodState } from "../../../simulation/histories";
import { worldOf } from "../../../simulation/simulation";
import { ofType, type Evidence } from "../evidence";
import { stepBehind } from "../origin";

/** A process gets 2 s after a hook that used up its grace, and the kubelet takes a moment to report. */
export const AFTER_GRACE = 5 * SECOND;
const DELETING_STEPS = new Set(["delete", "evict", "drain"]);

/** One pod's time in the cluster, as the simulation had it. What has not happened is at `Infinity`. */
export interface Stay {
  /** Its last version. */
  readonly pod: Pod;
  /** Its outermost controller, or the pod itself. */
  readonly owner: KubeObject;
  readonly node: string | undefined;
  readonly createdAt: number;
  readonly placedAt: number;
  /** When it was deleted, or its kubelet began to stop it. */
  readonly stoppedAt: number;
  /** When it gave up its place. */
  readonly endedAt: number;
  /** The longest that it could take to stop. */
  readonly longestStop: number;
  readonly deletedBy: "step" | "cluster" | undefined;
  readonly changedAt: number;
}

/** @param objects The last version of each object that there has been, by UID. */
export function stayOf(evidence: Evidence, pod: Pod, objects: ReadonlyMap<string, KubeObject>): Stay {
  const { cluster, histories, departures } = worldOf(evidence.simulation);
  const { api, clock } = cluster;
  const history = api.latest(pod) ? histories.of(pod) : (departures.of(pod)?.history ?? []);
  const versions = evidence.versionsOf(pod);
  const changedAt = versions.at(-1)?.at ?? history.at(-1)?.at ?? clock.now;
  const goneAt = api.latest(pod) ? Infinity : changedAt;
  /** Where neither the trace nor its history tells, it happened at some time up to now. */
  const since = (holds: (version: Pod) => unknown, shows?: (state: PodState) => boolean): number => {
    if (!holds(pod)) return Infinity;
    const first = versions.find(({ object }) => holds(object)) ?? (shows && history.find(shows));
    return first?.at ?? Math.min(clock.now, goneAt);
  };

  const deletion = versions.find(({ object, type }) => isTerminating(object) || type === "object.deleted");
  const step = deletion && stepBehind(evidence, deletion);
  const isByStep = step && DELETING_STEPS.has(step.verb) && (step.verb === "drain" || step.at === deletion.at);
  const [stopping] = ofType(evidence.about(pod), "pod.stopping");
  const grace = stopping?.gracePeriodSeconds ?? pod.spec.terminationGracePeriodSeconds;
  return {
    pod,
    owner: outermostOf(pod, objects),
    node: pod.spec.nodeName,
    createdAt:
      versions[0]?.type === "object.added" ? versions[0].at : parseTime(pod.metadata.creationTimestamp) - clock.epoch,
    placedAt: Math.min(
      since(({ spec }) => spec.nodeName),
      scheduledBy(pod) - clock.epoch,
    ),
    stoppedAt: Math.min(
      since(isTerminating, ({ terminating }) => terminating),
      stopping?.at ?? Infinity,
      goneAt,
    ),
    endedAt: Math.min(
      since(isTerminal, ({ phase }) => phase === "Succeeded" || phase === "Failed"),
      goneAt,
    ),
    longestStop: grace * SECOND + AFTER_GRACE,
    deletedBy: isByStep ? "step" : deletion || isTerminating(pod) ? "cluster" : undefined,
    changedAt,
  };
}

/** In wall-clock time. A condition's time is cut to the second. */
function scheduledBy({ status }: Pod): number {
  const { status: isScheduled, lastTransitionTime } = findCondition(status, "PodScheduled") ?? {};
  return isScheduled === "True" && lastTransitionTime ? parseTime(lastTransitionTime) + SECOND : Infinity;
}

function outermostOf(pod: Pod, objects: ReadonlyMap<string, KubeObject>): KubeObject {
  const chain = new Set<KubeObject>([pod]);
  for (const each of chain) {
    const owner = objects.get(controllerOf(each)?.uid ?? "");
    if (owner) chain.add(owner);
  }
  return [...chain].at(-1) ?? pod;
}

/** Until when it looked for a node. */
export function searchedUntil({ placedAt, endedAt }: Stay): number {
  return Math.min(placedAt, endedAt);
}

/** Whether the one is of another revision, and came while the other was still wanted. */
export function succeeds(next: Stay, stay: Stay): boolean {
  const isMeanwhile = next.createdAt >= stay.createdAt && next.createdAt < stay.stoppedAt;
  return isMeanwhile && revisionOf(next) !== revisionOf(stay);
}

export function revisionOf({ pod: { metadata } }: Stay): string | undefined {
  return metadata.labels?.["pod-template-hash"] ?? metadata.labels?.["controller-revision-hash"];
}

import type { ApiServer } from "../../apiserver/api-server";
import { controllerOf, isActive, isPod, isReady, roleOf } from "../../objects/pod";
import { parseTime } from "../../objects/time";
import type { ContainerStatus, KubeObject, Pod } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import { readySince } from "./availability";

const DELETION_COST = "controller.kubernetes.io/pod-deletion-cost";
/** Up to this many related pods, each scale-down ranks them afresh. Beyond it, a tenth are picked at a time. */
const ALWAYS_RANKED = 100;

/** How far a pod has come: unscheduled, Pending, Unknown, Running, Ready. */
function stageOf(pod: Pod): number {
  if (!pod.spec.nodeName) return 0;
  const { phase } = pod.status;
  return 2 * (phase === "Pending" ? 1 : phase === "Unknown" ? 2 : 3) + Number(isReady(pod));
}

function costOf({ metadata }: Pod): number {
  return Number(metadata.annotations?.[DELETION_COST]) || 0;
}

function mostRestarts(statuses: readonly ContainerStatus[] = []): number {
  return Math.max(0, ...statuses.map(({ restartCount }) => restartCount));
}

function sidecarStatuses({ spec, status }: Pod): ContainerStatus[] | undefined {
  return status.initContainerStatuses?.filter(({ name }) => roleOf(spec, name) === "sidecar");
}

/** The order in which a controller gives up its pods (controller_utils.go). */
export function inDeletionOrder(
  pods: readonly Pod[],
  /** Without it, the plain order of Jobs and of old releases: no cost, and exact ages. */
  bucketsAt?: number,
  /** How many related pods share a pod's node. It is asked once for each pod, in order. */
  crowdingOf: (pod: Pod) => number = () => 0,
): Pod[] {
  // Ages are in nanoseconds upstream, which places the bounds of the buckets.
  const moment = (time: number): { time: number; bucket: number } => ({
    time,
    bucket: bucketsAt === undefined ? -time : Math.floor(Math.log2(Math.max(1, (bucketsAt - time) * 1e6))),
  });
  const ranked = pods.map((pod) => ({
    pod,
    stage: stageOf(pod),
    cost: bucketsAt === undefined ? 0 : costOf(pod),
    crowding: crowdingOf(pod),
    ready: moment(isReady(pod) ? readySince(pod) : 0),
    restarts: mostRestarts(pod.status.containerStatuses),
    sidecarRestarts: mostRestarts(sidecarStatuses(pod)),
    created: moment(parseTime(pod.metadata.creationTimestamp)),
  }));
  ranked.sort((a, b) => {
    const byUid = a.pod.metadata.uid < b.pod.metadata.uid ? -1 : 1;
    return (
      a.stage - b.stage ||
      a.cost - b.cost ||
      b.crowding - a.crowding ||
      (a.ready.time === b.ready.time ? 0 : a.ready.bucket - b.ready.bucket || byUid) ||
      b.restarts - a.restarts ||
      b.sidecarRestarts - a.sidecarRestarts ||
      a.created.bucket - b.created.bucket ||
      byUid
    );
  });
  return ranked.map(({ pod }) => pod);
}

/** Picks the pods that one ReplicaSet deletes. */
export class ScaleDown {
  /** Picked ahead, last first, so that a large rollout does not sort every pod at every step. */
  #next: Pod[] = [];

  constructor(
    private readonly api: ApiServer,
    private readonly rules: Rules,
  ) {}

  podChanged(previous: Pod | undefined, current: Pod | undefined): void {
    if (this.#next.length === 0 || !current || !isActive(current)) return;
    if (!previous || stageOf(previous) !== stageOf(current) || costOf(previous) !== costOf(current)) this.#next = [];
  }

  pick(replicaSet: KubeObject, count: number, wallTime: number): Pod[] {
    const ahead = this.#next
      .splice(-count)
      .flatMap((pod) => this.api.latest(pod) ?? [])
      .filter((pod) => isActive(pod) && controllerOf(pod)?.uid === replicaSet.metadata.uid);
    if (ahead.length === count) return ahead.reverse();

    const owner = controllerOf(replicaSet);
    const related = (owner ? this.api.dependentsOf(owner.uid) : []).flatMap((set) => this.#activePods(set));
    const crowding = new Map<string | undefined, number>();
    for (const { spec } of related) crowding.set(spec.nodeName, (crowding.get(spec.nodeName) ?? 0) + 1);

    const bucketsAt = this.rules.podDeletionCost ? wallTime : undefined;
    const pods = inDeletionOrder(
      this.#activePods(replicaSet),
      bucketsAt,
      ({ spec }) => crowding.get(spec.nodeName) ?? 0,
    );
    this.#next = [];
    const size = Math.max(related.length, pods.length);
    if (size > ALWAYS_RANKED) {
      // As if they went one by one, each leaving its node less crowded for the next.
      const leave = ({ spec }: Pod): number => {
        const before = crowding.get(spec.nodeName) ?? 0;
        if (before > 0) crowding.set(spec.nodeName, before - 1);
        return before;
      };
      pods.slice(0, count).forEach(leave);
      this.#next = inDeletionOrder(pods.slice(count), bucketsAt, leave)
        .slice(0, size / 10)
        .reverse();
    }
    return pods.slice(0, count);
  }

  #activePods({ metadata: { uid } }: KubeObject): Pod[] {
    const pods = this.api.dependentsOf(uid).filter(isPod);
    return pods.filter((pod) => isActive(pod) && controllerOf(pod)?.uid === uid);
  }
}

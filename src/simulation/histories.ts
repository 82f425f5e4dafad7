import type { Cluster } from "../apiserver/cluster";
import { allContainerStatuses, isReady, isTerminating } from "../objects/pod";
import type { Pod, PodPhase } from "../objects/types";

/** A pod as the API showed it, from `at` until the next entry. */
export interface PodState {
  readonly at: number;
  readonly phase: PodPhase;
  readonly ready: boolean;
  readonly terminating: boolean;
  readonly restarts: number;
  /** The object has gone. */
  readonly deleted: boolean;
}

const MOST_ENTRIES = 200;

export function restartsOf({ status }: Pod): number {
  let restarts = 0;
  for (const { restartCount } of allContainerStatuses(status)) restarts += restartCount;
  return restarts;
}

function stateOf(pod: Pod, at: number, deleted: boolean): PodState {
  const [ready, terminating] = [!deleted && isReady(pod), isTerminating(pod)];
  return { at, phase: pod.status.phase, ready, terminating, restarts: restartsOf(pod), deleted };
}

function isSameState(a: PodState, b: PodState | undefined): boolean {
  return (
    a.phase === b?.phase &&
    a.ready === b.ready &&
    a.terminating === b.terminating &&
    a.restarts === b.restarts &&
    a.deleted === b.deleted
  );
}

/** The latest changes of each pod, kept whether or not the trace is. */
export class Histories {
  readonly #byUid = new Map<string, PodState[]>();

  constructor({ api, clock }: Cluster) {
    // Replicas change together, and then share an entry.
    let latest: PodState | undefined;
    api.pods.watch((previous, current) => {
      const pod = (current ?? previous) as Pod;
      const history = this.of(pod);
      const entry = stateOf(pod, clock.now, !current);
      if (!current) this.#byUid.delete(pod.metadata.uid);
      if (isSameState(entry, history.at(-1))) return;
      if (entry.at !== latest?.at || !isSameState(entry, latest)) latest = Object.freeze(entry);
      if (history.push(latest) > MOST_ENTRIES) history.shift();
    });
  }

  /** The live list. Whoever holds it keeps it after the pod has gone. */
  of({ metadata: { uid } }: Pod): PodState[] {
    let history = this.#byUid.get(uid);
    if (!history) this.#byUid.set(uid, (history = []));
    return history;
  }
}

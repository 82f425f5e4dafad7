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
const FIELDS = ["phase", "ready", "terminating", "restarts", "deleted"] as const;

export function restartsOf({ status }: Pod): number {
  return allContainerStatuses(status).reduce((sum, { restartCount }) => sum + restartCount, 0);
}

/** The latest changes of each pod, kept whether or not the trace is. */
export class Histories {
  readonly #byUid = new Map<string, PodState[]>();

  constructor({ api, clock }: Cluster) {
    api.pods.watch((previous, current) => {
      const pod = (current ?? previous) as Pod;
      const history = this.of(pod);
      const deleted = !current;
      const state = { phase: pod.status.phase, ready: !deleted && isReady(pod), terminating: isTerminating(pod) };
      const entry = { at: clock.now, ...state, restarts: restartsOf(pod), deleted };
      if (deleted) this.#byUid.delete(pod.metadata.uid);
      if (FIELDS.every((field) => entry[field] === history.at(-1)?.[field])) return;
      if (history.push(Object.freeze(entry)) > MOST_ENTRIES) history.shift();
    });
  }

  /** The live list. Whoever holds it keeps it after the pod has gone. */
  of({ metadata: { uid } }: Pod): PodState[] {
    let history = this.#byUid.get(uid);
    if (!history) this.#byUid.set(uid, (history = []));
    return history;
  }
}

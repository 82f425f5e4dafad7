import type { Cluster } from "../apiserver/cluster";
import { SECOND } from "../clock/duration";
import type { KubeObject, Pod } from "../objects/types";
import type { Histories, PodState } from "./histories";

/** A pod that has left the API. */
export interface Departure {
  /** Its last version. */
  readonly pod: Pod;
  /** Its controllers when it was created, since they can go before it does. */
  readonly owners: readonly KubeObject[];
  readonly history: readonly PodState[];
}

const MOST_KEPT = 1000;

/** The last pods to have gone. With no trace, only this tells a matcher whether they were in another's way. */
export class Departures {
  readonly #present = new Map<string, Omit<Departure, "pod">>();
  readonly #gone = new Map<string, Departure>();
  #forgottenUntil = -Infinity;

  follow({ api }: Cluster, histories: Histories): void {
    api.pods.watch((previous, current) => {
      if (previous && !current) this.#remember(previous);
      if (previous || !current) return;
      const owners = api.lineage(current).slice(1);
      this.#present.set(current.metadata.uid, { owners, history: histories.of(current) });
    });
  }

  /** Oldest first. */
  get all(): Departure[] {
    return [...this.#gone.values()];
  }

  /** When the last grace period ran out, of the pods that are no longer kept. */
  get forgottenUntil(): number {
    return this.#forgottenUntil;
  }

  of({ metadata }: Pod): Departure | undefined {
    return this.#gone.get(metadata.uid);
  }

  #remember(pod: Pod): void {
    const { uid } = pod.metadata;
    const known = this.#present.get(uid);
    this.#present.delete(uid);
    if (known) this.#gone.set(uid, { pod, ...known });
    const [oldest] = this.#gone.values();
    if (oldest && this.#gone.size > MOST_KEPT) this.#forget(oldest);
  }

  #forget({ pod, history }: Departure): void {
    const goneAt = history.at(-1)?.at ?? Infinity;
    this.#forgottenUntil = Math.max(this.#forgottenUntil, goneAt + pod.spec.terminationGracePeriodSeconds * SECOND);
    this.#gone.delete(pod.metadata.uid);
  }
}

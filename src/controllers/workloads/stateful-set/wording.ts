import type { Rules } from "../../../versions/rules";
import type { PodEventWording } from "../pod-owner";

/** The messages of one StatefulSet's Events (stateful_pod_control.go). */
export class StatefulSetWording implements PodEventWording {
  constructor(
    private readonly set: string,
    private readonly rules: Rules,
  ) {}

  created(pod: string): string {
    return `${this.#verb("Create")} ${this.#inSet(pod)} successful`;
  }

  updated(pod: string): string {
    return `${this.#verb("Update")} ${this.#inSet(pod)} successful`;
  }

  deleted(pod: string): string {
    return `${this.#verb("Delete")} ${this.#inSet(pod)} successful`;
  }

  refused(error: string, pod = ""): string {
    return `${this.#verb("Create")} ${this.#inSet(pod)} failed error: ${error}`;
  }

  claimCreated(claim: string, pod: string): string {
    return `${this.#verb("Create")} Claim ${claim} ${this.#inSet(pod)} success`;
  }

  claimRefused(error: string, claim: string, pod: string): string {
    return `${this.#verb("Create")} Claim ${claim} for ${this.#inSet(pod)} failed error: ${error}`;
  }

  #verb(verb: string): string {
    return this.rules.statefulSetEventsAreCapitalized ? verb : verb.toLowerCase();
  }

  #inSet(pod: string): string {
    return `Pod ${pod} in StatefulSet ${this.set}`;
  }
}

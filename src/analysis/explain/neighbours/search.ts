// Follows the ways in which a guess about one pod reaches another, and from that one a third.
import { providersOf, TO_LISTEN } from "../../../host/providers";
import { getOrCreate } from "../../../objects/plain";
import { lazily } from "../../../objects/settings";
import type { Deployment, KubeObject, Pod } from "../../../objects/types";
import { worldOf } from "../../../simulation/simulation";
import type { Assumption } from "../../../trace/assumptions";
import { claimTies, orderTies, quotaTies, roomTies, topologyTies } from "./arrival";
import type { Influence } from "./influences";
import { tiesTo, type Neighbourhood, type Tie } from "./neighbourhood";
import { pressureTies, shortagesOf } from "./pressure";
import { Room } from "./room";
import type { Stay } from "./stay";
import { budgetTies, preemptionTies, siblingTies } from "./survival";

/** The parts of a pod's life that other pods can decide. `node` is which node it gets, and not only that it gets one. */
export type Part = "arrival" | "node" | "survival" | "pressure";

export const BEHIND_READINESS: readonly Part[] = ["arrival", "survival", "pressure"];

const BEHIND_INFLUENCE: Readonly<Record<Influence, readonly Part[]>> = {
  readiness: BEHIND_READINESS,
  lifetime: ["survival"],
  place: ["node"],
  scheduler: [],
  stopTime: [],
  replicas: [],
  priority: [],
  memory: [],
};

export interface Findings {
  readonly guesses: readonly Assumption[];
  /** The pods that can only put off a start, by taking an unknown time to stop. */
  readonly delayers: readonly Stay[];
  /** The pods that are needed by those whose readiness matters. */
  readonly providers: readonly Pod[];
}

function isEmpty({ guesses, delayers, providers }: Findings): boolean {
  return guesses.length + delayers.length + providers.length === 0;
}

/** All that `orderTies` and `siblingTies` can find to tie a workload's pods to one another. */
function amongSiblings(owner: KubeObject): Influence[] {
  const rolls = owner.kind === "Deployment" && (owner as Deployment).spec.strategy.type !== "Recreate";
  return rolls ? ["readiness"] : ["readiness", "lifetime", "stopTime"];
}

/** Searches one neighbourhood. It remembers what leads to no guess, so that a search from each pod does not go there again. */
export class Search {
  readonly #room = lazily(() => new Room(this.all));
  readonly #shortages = lazily(() => shortagesOf(this.all));
  /** The parts of pods' lives. */
  readonly #deadEnds = new Set<string>();
  /** By workload, whether the ties among its pods lead anywhere. */
  readonly #siblingsMatter = new Map<KubeObject, boolean>();

  constructor(private readonly all: Neighbourhood) {}

  fromPods(stays: readonly Stay[], parts: readonly Part[]): Findings {
    const passesSiblings = parts.includes("arrival") || parts.includes("survival");
    if (passesSiblings) for (const { owner } of stays) this.#weighSiblings(owner);
    return this.#follow(stays, parts, [], new Set());
  }

  /** What a workload's pods do to one another is its own affair. */
  fromWorkload(stays: readonly Stay[], parts: readonly Part[], ties: readonly Tie[]): Findings {
    return this.#follow(stays, parts, ties, new Set(stays));
  }

  #weighSiblings(owner: KubeObject): void {
    getOrCreate(this.#siblingsMatter, owner, () => {
      const pods = this.all.stays.ofWorkload(owner);
      return pods.length > 1 && !isEmpty(this.#follow([], [], tiesTo(pods, ...amongSiblings(owner)), new Set(pods)));
    });
  }

  /** @param own The pods whose ties to their siblings are left out. */
  #follow(stays: readonly Stay[], parts: readonly Part[], ties: readonly Tie[], own: ReadonlySet<Stay>): Findings {
    const { all } = this;
    const followed = new Set<string>();
    const pending: [Stay, Part][] = [];
    const follow = (stay: Stay, part: Part): void => {
      const key = `${stay.pod.metadata.uid} ${part}`;
      if (!followed.has(key) && !this.#deadEnds.has(key)) pending.push([stay, part]);
      followed.add(key);
    };

    const [guesses, delayers, awaited] = [new Set<Assumption>(), new Set<Stay>(), new Set<Pod>()];
    const heed = ({ to, by, onlyDelays }: Tie): void => {
      if (!onlyDelays) for (const guess of all.guessesOn(to, by)) guesses.add(guess);
      else if (all.isUnknown(to, by)) delayers.add(to);
      if (by === "readiness") awaited.add(to.pod);
      for (const part of BEHIND_INFLUENCE[by]) follow(to, part);
    };
    for (const stay of stays) for (const part of parts) follow(stay, part);
    ties.forEach(heed);
    for (const [stay, part] of pending) {
      const withSiblings = !own.has(stay) && this.#siblingsMatter.get(stay.owner) !== false;
      this.#tiesOf(stay, part, withSiblings).forEach(heed);
    }

    const providers = providersOf(worldOf(all.evidence.simulation).hosts, [...awaited], TO_LISTEN);
    const findings = { guesses: [...guesses], delayers: [...delayers], providers };
    if (own.size === 0 && isEmpty(findings)) for (const key of followed) this.#deadEnds.add(key);
    return findings;
  }

  #tiesOf(stay: Stay, part: Part, withSiblings: boolean): Tie[] {
    const { all } = this;
    switch (part) {
      case "node":
        return [...roomTies(all, stay, this.#room().contestForItsNode(stay)), ...topologyTies(all, stay)];
      case "arrival":
        return [
          ...roomTies(all, stay, this.#room().contestOf(stay)),
          ...topologyTies(all, stay),
          ...claimTies(all, stay),
          ...quotaTies(all, stay),
          ...(withSiblings ? orderTies(all, stay) : []),
        ];
      case "survival":
        return [
          ...preemptionTies(all, this.#room(), stay),
          ...budgetTies(all, stay),
          ...(withSiblings ? siblingTies(all, stay) : []),
        ];
      case "pressure":
        return pressureTies(all, this.#shortages(), stay);
    }
  }
}

// Follows the ways in which a guess about one pod reaches another, and from that one a third.
import { providersOf, TO_LISTEN } from "../../../host/providers";
import { isReady, isTerminal } from "../../../objects/pod";
import { lazily } from "../../../objects/settings";
import type { KubeObject, Pod } from "../../../objects/types";
import { worldOf } from "../../../simulation/simulation";
import type { Assumption } from "../../../trace/assumptions";
import type { Evidence } from "../evidence";
import type { Question } from "../guess-table";
import { canBeKeptOut, claimTies, orderTies, quotaTies, refusalTies, roomTies, topologyTies } from "./arrival";
import type { Influence } from "./influences";
import { Neighbourhood, type Tie } from "./neighbourhood";
import { pressureTies, shortagesOf } from "./pressure";
import { Room } from "./room";
import type { Stay } from "./stay";
import { budgetTies, preemptionTies, siblingTies } from "./survival";

/** The parts of a pod's life that other pods can decide. `node` is which node it gets, and not only that it gets one. */
type Part = "arrival" | "node" | "survival" | "pressure";

const BEHIND_QUESTION: Readonly<Record<Question, readonly Part[]>> = {
  placement: ["arrival"],
  readiness: ["arrival", "survival", "pressure"],
  survival: ["survival", "pressure"],
  restarts: ["pressure"],
  stop: ["pressure"],
  rollout: ["arrival", "survival", "pressure"],
};

const BEHIND_INFLUENCE: Readonly<Record<Influence, readonly Part[]>> = {
  readiness: BEHIND_QUESTION.readiness,
  lifetime: ["survival"],
  place: ["node"],
  scheduler: [],
  stopTime: [],
  replicas: [],
  priority: [],
  memory: [],
};

export interface Inquiry {
  /** The pods that the question is about. */
  readonly stays: readonly Stay[];
  /** Their controllers, if it is about those too. What such pods do to one another is then the workload's own affair. */
  readonly owners: readonly KubeObject[];
  readonly questions: readonly Question[];
  /** Nothing before this instant is asked about. */
  readonly from: number;
}

export interface Reach {
  readonly guesses: readonly Assumption[];
  /** The pods that are needed by those whose readiness matters. */
  readonly providers: readonly Pod[];
}

/** A pod that a quota refused is not there to have ties of its own. */
function tiesOfRefusals(all: Neighbourhood, owner: KubeObject): Tie[] {
  const refusals = all.evidence
    .eventsOf(owner)
    .filter(({ object }) => object.reason === "FailedCreate" && object.message.includes("exceeded quota"));
  const [first, last] = [refusals[0], refusals.at(-1)];
  return first && last ? refusalTies(all, owner.metadata.namespace, first.at, last.at) : [];
}

/** Whether the pods had been at rest for longer than all the delays together, before the time that is asked about. */
function haveOutlasted({ stays, from }: Inquiry, delayers: readonly Stay[]): boolean {
  const isAtRest = ({ pod, stoppedAt, endedAt }: Stay): boolean =>
    endedAt < Infinity || isTerminal(pod) || (isReady(pod) && stoppedAt === Infinity);
  const lastChange = stays.reduce((last, { changedAt }) => Math.max(last, changedAt), 0);
  const delay = delayers.reduce((sum, { longestStop }) => sum + longestStop, 0);
  return stays.every(isAtRest) && lastChange + delay <= from;
}

/** The guesses about pods that may have kept these out, and of which nothing is left. */
function guessesOnUntraced(all: Neighbourhood, { stays }: Inquiry): Assumption[] {
  const untraced = stays.filter((stay) => all.evidence.gapFor(stay.pod) !== undefined && canBeKeptOut(all, stay));
  const firstCame = untraced.reduce((first, { createdAt }) => Math.min(first, createdAt), Infinity);
  return untraced.length > 0 ? all.guessesOnForgotten(firstCame) : [];
}

/** Answers inquiries about one state of a simulation. What it works out for one of them serves the next. */
export class Neighbours {
  readonly all: Neighbourhood;
  readonly #state: string;
  readonly #room = lazily(() => new Room(this.all));
  readonly #shortages = lazily(() => shortagesOf(this.all));
  /** The parts of pods' lives that are known to lead to no guess. */
  readonly #deadEnds = new Set<string>();

  static of(evidence: Evidence): Neighbours {
    const world = worldOf(evidence.simulation);
    const kept = world.neighbourhood;
    if (kept instanceof Neighbours && kept.#state === kept.#presentState()) return kept;
    return (world.neighbourhood = new Neighbours(evidence));
  }

  private constructor(evidence: Evidence) {
    this.all = new Neighbourhood(evidence);
    this.#state = this.#presentState();
  }

  reachOf(inquiry: Inquiry): Reach {
    const { all } = this;
    const own = new Set(inquiry.owners.length > 0 ? inquiry.stays : []);
    const followed = new Set<string>();
    const pending: [Stay, Part][] = [];
    const follow = (stay: Stay, parts: readonly Part[]): void => {
      for (const part of parts) {
        const key = `${stay.pod.metadata.uid} ${part}`;
        if (!followed.has(key) && !this.#deadEnds.has(key)) pending.push([stay, part]);
        followed.add(key);
      }
    };

    const [guesses, delayers, awaited] = [new Set<Assumption>(), new Set<Stay>(), new Set<Pod>()];
    const heed = ({ to, by, onlyDelays }: Tie): void => {
      if (!onlyDelays) for (const guess of all.guessesOn(to, by)) guesses.add(guess);
      else if (all.isUnknown(to, by)) delayers.add(to);
      if (by === "readiness") awaited.add(to.pod);
      follow(to, BEHIND_INFLUENCE[by]);
    };
    const parts = inquiry.questions.flatMap((question) => BEHIND_QUESTION[question]);
    for (const stay of inquiry.stays) follow(stay, parts);
    if (parts.includes("arrival")) inquiry.owners.flatMap((owner) => tiesOfRefusals(all, owner)).forEach(heed);
    for (const [stay, part] of pending) this.#tiesOf(stay, part, !own.has(stay)).forEach(heed);

    const providers = providersOf(worldOf(all.evidence.simulation).hosts, [...awaited], TO_LISTEN);
    const foundNothing = guesses.size + delayers.size + providers.length === 0;
    if (foundNothing && own.size === 0) for (const key of followed) this.#deadEnds.add(key);

    const delaying = haveOutlasted(inquiry, [...delayers]) ? [] : [...delayers];
    for (const guess of delaying.flatMap((stay) => all.guessesOn(stay, "stopTime"))) guesses.add(guess);
    if (parts.includes("arrival")) for (const guess of guessesOnUntraced(all, inquiry)) guesses.add(guess);
    return { guesses: [...guesses], providers };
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

  /** Time alone changes nothing, unless it stands in for what the trace lacks, or an autoscaler might act now. */
  #presentState(): string {
    const { evidence } = this.all;
    const { api, assumptions, clock } = worldOf(evidence.simulation).cluster;
    const time = evidence.hasGap || this.all.hasOpenGuess("autoscaler") ? [clock.now, clock.fired] : [];
    return [api.revision, assumptions.revision, evidence.index.size, ...time].join();
  }
}

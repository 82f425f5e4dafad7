// Which guesses about other pods can decide a question.
import { isReady, isTerminal } from "../../../objects/pod";
import type { KubeObject } from "../../../objects/types";
import { worldOf } from "../../../simulation/simulation";
import type { Assumption } from "../../../trace/assumptions";
import type { Evidence } from "../evidence";
import type { Question } from "../guess-table";
import { canBeKeptOut, refusalTies } from "./arrival";
import { Neighbourhood, type Tie } from "./neighbourhood";
import { BEHIND_READINESS, Search, type Findings, type Part } from "./search";
import type { Stay } from "./stay";

const BEHIND_QUESTION: Readonly<Record<Question, readonly Part[]>> = {
  placement: ["arrival"],
  readiness: BEHIND_READINESS,
  survival: ["survival", "pressure"],
  restarts: ["pressure"],
  stop: ["pressure"],
  rollout: BEHIND_READINESS,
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

export type Reach = Pick<Findings, "guesses" | "providers">;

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
  readonly #search: Search;

  static of(evidence: Evidence): Neighbours {
    const world = worldOf(evidence.simulation);
    const kept = world.neighbourhood;
    if (kept instanceof Neighbours && kept.#state === kept.#presentState()) return kept;
    return (world.neighbourhood = new Neighbours(evidence));
  }

  private constructor(evidence: Evidence) {
    this.all = new Neighbourhood(evidence);
    this.#search = new Search(this.all);
    this.#state = this.#presentState();
  }

  reachOf(inquiry: Inquiry): Reach {
    const { all } = this;
    const { stays, owners, questions } = inquiry;
    const parts = questions.flatMap((question) => BEHIND_QUESTION[question]);
    const isAboutArrival = parts.includes("arrival");
    const refusals = isAboutArrival ? owners.flatMap((owner) => tiesOfRefusals(all, owner)) : [];
    const { guesses, delayers, providers } =
      owners.length > 0 ? this.#search.fromWorkload(stays, parts, refusals) : this.#search.fromPods(stays, parts);

    const delaying = haveOutlasted(inquiry, delayers) ? [] : delayers;
    const ofDelays = delaying.flatMap((stay) => all.guessesOn(stay, "stopTime"));
    const ofUntraced = isAboutArrival ? guessesOnUntraced(all, inquiry) : [];
    return { guesses: [...guesses, ...ofDelays, ...ofUntraced], providers };
  }

  /** Time alone changes nothing, unless it stands in for what the trace lacks, or an autoscaler might act now. */
  #presentState(): string {
    const { evidence } = this.all;
    const { api, assumptions, clock } = worldOf(evidence.simulation).cluster;
    const time = evidence.hasGap || this.all.hasOpenGuess("autoscaler") ? [clock.now, clock.fired] : [];
    return [api.revision, assumptions.revision, evidence.index.size, ...time].join();
  }
}

import { SECOND } from "../../../clock/duration";
import type { KubeObject } from "../../../objects/types";
import { worldOf } from "../../../simulation/simulation";
import { Availability } from "../../../traffic/availability";
import type { RequestStream } from "../../../traffic/stream";
import type { Disruption, Figure } from "../report";
import { figure, type Findings, type Trial, type TrialResult } from "../trial";
import { judgeLosses, totalOf } from "./failed-requests";
import { TIMING } from "./full-size";
import { ReadyCount } from "./ready-count";
import { routesOf, type Route } from "./routes";

/** Each of a thousand pods then gets a request in every millisecond. */
const RATE = 1_000_000;

interface Watched {
  readonly route: Route;
  readonly stream: RequestStream;
  readonly availability: Availability;
}

export interface Circumstances {
  /** The workload asks for a time with no pod, or cannot avoid one. */
  readonly isDownByDesign: boolean;
  /** Whether all its pods came back. */
  readonly recovers: boolean;
}

/** What a rollout or a drain costs: Ready pods, and requests. It watches from when it is made. */
export class Cost {
  readonly #ready: ReadyCount;
  readonly #watched: readonly Watched[];
  readonly #oldPods: ReadonlySet<string>;

  constructor(
    private readonly trial: Trial,
    private readonly disruption: Disruption,
  ) {
    const { sim, subject } = trial;
    const watched = routesOf(subject).map((route) => this.#watch(route));
    sim.advance(SECOND);
    // A port that fails anyway has a finding of its own.
    this.#watched = watched.filter(({ stream }) => stream.failures.total === 0n);
    this.#ready = new ReadyCount(trial);
    this.#oldPods = new Set(sim.list("pod").map(({ metadata }) => metadata.uid));
  }

  /** Ends the watch. */
  judge(circumstances: Circumstances): TrialResult {
    const fewest = this.#ready.stop(circumstances.recovers);
    const guesses = this.trial.guesses(["autoscaler", "scheduling"]);
    const figures = [
      { ...figure(`${this.disruption}FewestReady`, fewest.lasts, guesses), pods: fewest.pods },
      ...this.#trafficFigures(fewest.pods === 0 && !circumstances.recovers),
    ];
    const findings = circumstances.isDownByDesign ? [] : this.#findings(fewest.pods === 0);
    for (const { stream } of this.#watched) stream.stop();
    return { figures, findings };
  }

  #watch(route: Route): Watched {
    const { sim, subject } = this.trial;
    const { ref, namespace } = route.service ?? subject.workload;
    const availability = new Availability();
    const settings = { rate: RATE, routingLag: 0, port: route.port?.port, availability };
    const stream = worldOf(sim).network.startTraffic(sim.get(ref, { namespace }) as KubeObject, settings);
    return { route, stream, availability };
  }

  #findings(ranOutOfPods: boolean): Findings {
    const { trial, disruption } = this;
    return this.#watched.flatMap(({ route, stream: { failures } }) =>
      judgeLosses(trial, route, { disruption, windows: failures.windows, oldPods: this.#oldPods, ranOutOfPods }),
    );
  }

  /** The worst among the ports. */
  #trafficFigures(staysDown: boolean): Figure[] {
    const { trial, disruption } = this;
    if (this.#watched.length === 0) return [];
    const failsFor = Math.max(...this.#watched.map(({ stream }) => totalOf(stream.failures.windows)));
    const downtime = Math.max(...this.#watched.map(({ availability }) => availability.downtime));
    const survivesLag = Math.min(...this.#watched.map(({ availability }) => availability.survivesLag));
    const guesses = trial.guesses(TIMING);
    const ofStop = trial.guesses(["sigterm", "hook", "shell", "args"]);
    return [
      figure(`${disruption}Downtime`, staysDown ? Infinity : downtime, guesses),
      figure(`${disruption}FailsRequestsFor`, staysDown ? Infinity : failsFor, guesses),
      ...(failsFor === 0 ? [figure(`${disruption}SurvivesLag`, survivesLag, ofStop)] : []),
    ];
  }
}

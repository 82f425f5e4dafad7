// The matchers of what must hold throughout a stretch of time. They advance the clock.
import { Evidence, when } from "../analysis/explain/evidence";
import { decidingGuesses } from "../analysis/explain/guesses";
import { formatDuration, parseDuration, type Duration } from "../clock/duration";
import { InputError } from "../errors";
import { counted } from "../render/words";
import { checkFunction } from "../simulation/arguments";
import type { WorkloadHandle } from "../simulation/handles";
import { Simulation, worldOf } from "../simulation/simulation";
import { describeWaiting } from "../simulation/waiting";
import { isOpen } from "../trace/assumptions";
import { abandonIfPromise } from "../trace/user-code";
import { asHandleOrSimulation, asWorkload } from "./subjects";
import { conclude, type MatcherResult, type MatcherState, type Verdict } from "./verdict";
import { judge, wait } from "./waits";

type Answer = Pick<Verdict, "holds" | "found">;

function parseStretch(duration: Duration): number {
  const time = parseDuration(duration);
  if (time === 0) throw new InputError("duration", "must be more than 0, or no time would be tested");
  return time;
}

/** @param describe A clause for the present state, as in `it had 1 Ready pod`. */
function watch(simulation: Simulation, time: number, holds: () => boolean, describe: () => string): Answer {
  if (!holds()) return { holds: undefined, found: `${describe()} to begin with` };
  const took = wait(simulation, () => !holds(), time) ?? time;
  // Nothing need happen at the very end, and yet a predicate can read the clock or the traffic.
  if (took === time && holds()) return { holds: true, found: "it did so throughout" };
  return { holds: false, found: `${describe()} after ${formatDuration(took)}, ${when({ at: simulation.now })}` };
}

/** A terminating pod can be Ready, but neither its controller nor a Service counts it. */
function readyPods({ pods }: WorkloadHandle): number {
  return pods.filter(({ ready, terminating }) => ready && !terminating).length;
}

export function toKeepReady(this: MatcherState, received: unknown, atLeast: number, duration: Duration): MatcherResult {
  const workload = asWorkload("toKeepReady", received);
  if (!Number.isInteger(atLeast) || atLeast < 1)
    throw new InputError("atLeast", 'must be a whole number of pods, 1 or more, as in toKeepReady(2, "5m")');
  const time = parseStretch(duration);

  const hasEnough = (): boolean => readyPods(workload) >= atLeast;
  const describe = (): string => `it had ${counted(readyPods(workload), "Ready pod")}`;
  const from = workload.simulation.now;
  const answer = watch(workload.simulation, time, hasEnough, describe);
  const expected = `to keep at least ${counted(atLeast, "pod")} Ready for ${formatDuration(time)}`;
  return judge(this, workload, "rollout", { expected, ...answer }, from);
}

/** Were a forgotten `return` taken for false, the negation would pass. */
function asBoolean(returned: unknown): boolean {
  if (typeof returned === "boolean") return returned;
  if (abandonIfPromise(returned)) {
    throw new InputError("predicate", "returned a promise, but the simulation is synchronous: leave out `async`");
  }
  throw new InputError("predicate", `must return true or false, not ${returned === null ? "null" : typeof returned}`);
}

export function toSatisfyFor(
  this: MatcherState,
  received: unknown,
  predicate: (subject: never) => boolean,
  duration: Duration,
): MatcherResult {
  const subject = asHandleOrSimulation("toSatisfyFor", received);
  checkFunction(predicate, "predicate");
  const time = parseStretch(duration);

  const simulation = subject instanceof Simulation ? subject : subject.simulation;
  const holds = (): boolean => asBoolean(predicate(subject as never));
  const from = simulation.now;
  const answer = watch(simulation, time, holds, () => "the predicate was false");
  const claim = { expected: `to satisfy the predicate for ${formatDuration(time)}`, ...answer };

  // Nobody knows what the predicate asks, so a guess blocks if it can decide any question about the subject.
  const evidence = new Evidence(simulation);
  if (subject instanceof Simulation)
    return conclude(this, evidence, {
      ...claim,
      subject: { ref: "the simulation", simulation },
      guesses: simulation.assumptions.filter(isOpen),
      causes: describeWaiting(worldOf(simulation).cluster),
    });
  const guesses = decidingGuesses(evidence, subject, ["readiness", "restarts", "stop", "rollout"], from);
  return conclude(this, evidence, { ...claim, subject, guesses });
}

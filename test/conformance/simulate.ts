import { runScenario } from "../../src/index";
import { mismatches, type Recording } from "./compare";
import { factsOf } from "./facts";

/** The phases of Kubernetes' timers are chance, so a recording may be matched under any of this many seeds. */
export const SEEDS = 24;

export interface Verdict {
  seed: number;
  problems: string[];
}

/** The first of the seeds 1 to `seeds` that matches the recording, or else the one that comes closest. */
export function closestSeed(scenario: string, recording: Recording, seeds: number = SEEDS): Verdict {
  const play = (seed: number): Verdict => ({
    seed,
    problems: mismatches(factsOf(runScenario(scenario, { seed }).trace), recording),
  });
  let best = play(1);
  for (let seed = 2; seed <= seeds && best.problems.length > 0; seed++) {
    const verdict = play(seed);
    if (verdict.problems.length < best.problems.length) best = verdict;
  }
  return best;
}

import { runScenario } from "../../src/index";
import { podTable } from "../../src/kubectl/pod-table";
import type { Pod } from "../../src/objects/types";
import { worldOf } from "../../src/simulation/simulation";
import { mismatches, type Recording } from "./compare";
import { factsOf } from "./facts";
import { linesOfTable, wordingOf } from "./wording";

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

/** The lines of a real cluster's wording that the simulator has under none of the seeds. */
export function unsaid(scenario: string, lines: string[]): string[] {
  for (let seed = 1; seed <= SEEDS && lines.length > 0; seed++) {
    const sim = runScenario(scenario, { seed });
    const pods = sim.trace.flatMap((record) =>
      "object" in record && record.object.kind === "Pod" ? [record.object as Pod] : [],
    );
    const table = podTable(pods, sim.date.getTime(), worldOf(sim).cluster.rules);
    const said = new Set([...wordingOf(sim.trace), ...linesOfTable(table)]);
    lines = lines.filter((line) => !said.has(line));
  }
  return lines;
}

import { runScenario, type ScenarioOptions, type Simulation } from "../../src/index";
import { podTable } from "../../src/kubectl/pod-table";
import type { Pod } from "../../src/objects/types";
import { worldOf } from "../../src/simulation/simulation";
import { mismatches, type Recording } from "./compare";
import { factsOf } from "./facts";
import type { Folder } from "./folder";
import { linesOfTable, wordingOf } from "./wording";

/** The phases of Kubernetes' timers are random, so a search for a matching seed tries this many. */
export const SEEDS = 24;

export interface Verdict {
  seed: number;
  problems: string[];
}

/** The first of the seeds 1 to `seeds` that matches the recording, or else the one that comes closest. */
export function closestSeed(scenario: string, recording: Recording, seeds: number = SEEDS): Verdict {
  const play = (seed: number): Verdict => ({
    seed,
    problems: mismatches(factsOf(runScenario(scenario, { seed }).trace, recording.topics), recording),
  });
  let best = play(1);
  for (let seed = 2; seed <= seeds && best.problems.length > 0; seed++) {
    const verdict = play(seed);
    if (verdict.problems.length < best.problems.length) best = verdict;
  }
  return best;
}

/** The simulation's wording, with a row of the pod table for every version of every pod. */
function saidBy(sim: Simulation): Set<string> {
  const pods = sim.trace.flatMap((record) =>
    "object" in record && record.object.kind === "Pod" ? [record.object as Pod] : [],
  );
  const table = podTable(pods, sim.date.getTime(), worldOf(sim).cluster.rules);
  return new Set([...wordingOf(sim.trace), ...linesOfTable(table)]);
}

/** How one run of a scenario departs from its recording and its wording, a sentence each. */
export function disagreements(folder: Folder, name: string, options: ScenarioOptions): string[] {
  const sim = runScenario(folder.readScenario(name), options);
  const said = saidBy(sim);
  const unsaid = folder.readWording(name).filter((line) => !said.has(line));
  const recording = folder.readRecording(name);
  return [
    ...mismatches(factsOf(sim.trace, recording.topics), recording),
    ...unsaid.map((line) => `never says: ${line}`),
  ];
}

import { runScenario, type ScenarioOptions, type Simulation } from "../../src/index";
import { podTable } from "../../src/kubectl/pod-table";
import type { Pod } from "../../src/objects/types";
import { worldOf } from "../../src/simulation/simulation";
import type { Folder } from "./folder";
import { departures } from "./verdict";

/** The phases of Kubernetes' timers are random, so a search for a matching seed tries this many. */
export const SEEDS = 24;

/** The pod table, with a row for every version of every pod. */
function tableOf(sim: Simulation) {
  const pods = sim.trace.flatMap((record) =>
    "object" in record && record.object.kind === "Pod" ? [record.object as Pod] : [],
  );
  return { at: 0, type: "kubectl.pods", text: podTable(pods, sim.date.getTime(), worldOf(sim).cluster.rules) };
}

/** How one run of a scenario departs from its recording and its wording, a sentence each. */
export function disagreements(folder: Folder, name: string, options: ScenarioOptions): string[] {
  const sim = runScenario(folder.readScenario(name), options);
  return departures([...sim.trace, tableOf(sim)], folder, name);
}

/** The first of the seeds 1 to `seeds` that matches the recording, or else the one that comes closest. */
export function closestSeed(folder: Folder, name: string, seeds: number): { seed: number; problems: string[] } {
  const play = (seed: number) => ({ seed, problems: disagreements(folder, name, { seed }) });
  let best = play(1);
  for (let seed = 2; seed <= seeds && best.problems.length > 0; seed++) {
    const next = play(seed);
    if (next.problems.length < best.problems.length) best = next;
  }
  return best;
}

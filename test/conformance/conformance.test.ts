import { describe, expect, it } from "vitest";
import { Folder } from "./folder";
import { DEFAULT_SEED, PINNED_SEEDS, seedOf } from "./seeds";
import { disagreements, SEEDS } from "./simulate";

const folder = new Folder();
const scenarios = folder.namesIn("scenarios").sort();

/** Tells a change of luck, under which some seeds still match, from a change of mechanism. */
function otherSeedsOf(name: string): string {
  const seeds = Array.from({ length: SEEDS }, (_, index) => index + 1);
  const matching = seeds.filter((seed) => disagreements(folder, name, { seed }).length === 0);
  if (matching.length === 0) return `none of the seeds 1 to ${SEEDS} matches`;
  return `seed ${seedOf(name)} does not match, but these do: ${matching.join(", ")}`;
}

it("has a recording of every scenario, and a scenario for every wording", () => {
  expect(folder.namesIn("recordings").sort()).toEqual(scenarios);
  expect(folder.namesIn("wording").filter((name) => !scenarios.includes(name))).toEqual([]);
});

describe("the simulator tells the same story as a real cluster, in the same words,", () => {
  it.for(scenarios)("in %s", (name) => {
    const problems = disagreements(folder, name, { seed: seedOf(name) });
    const hint = problems.length > 0 ? otherSeedsOf(name) : undefined;
    expect(problems, hint).toEqual([]);
  });
});

it.for(Object.keys(PINNED_SEEDS))("needs the seed that is pinned for %s", (name) => {
  expect(scenarios.includes(name), "there is no such scenario: remove the pin").toBe(true);
  const problems = disagreements(folder, name, { seed: DEFAULT_SEED });
  expect(problems, "the default seed matches: remove the pin").not.toEqual([]);
});

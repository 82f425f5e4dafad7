import { expect, it } from "vitest";
import { ENDING_NAMES, generateScenarios, INGREDIENT_NAMES, ingredientsOf } from "./index";

const ingredientsOn = (version: string) =>
  new Set([...generateScenarios(1, 1000, version).values()].flatMap(ingredientsOf));
const lackingOn = (version: string) => {
  const used = ingredientsOn(version);
  return INGREDIENT_NAMES.filter((name) => !used.has(name));
};

it("uses every ingredient that the version has, and no other", () => {
  expect(lackingOn("1.34.3")).toEqual([]);
  expect(lackingOn("1.29.4")).toEqual(["sleep action", ...ENDING_NAMES]);
  expect(lackingOn("1.25.3")).toEqual(["sidecar", "sleep action", ...ENDING_NAMES]);
});

it("puts an ending in every scenario of that theme", () => {
  const hasEnding = (scenario) => ingredientsOf(scenario).some((name) => ENDING_NAMES.includes(name));
  expect([...generateScenarios(1, 300, "1.34.3", "endings").values()].filter((one) => !hasEnding(one))).toEqual([]);
});

it("gives the same first scenarios for a seed, whatever the count", () => {
  expect([...generateScenarios(7, 10, "1.34.3")].slice(0, 4)).toEqual([...generateScenarios(7, 4, "1.34.3")]);
});

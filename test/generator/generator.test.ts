import { runScenario } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { readPlayable } from "../../lab/refusals";
import { needsOwnCluster } from "../../lab/sharing";
import { recordsOf } from "../fixtures";
import {
  ENDING_NAMES,
  generateScenarios,
  INGREDIENT_NAMES,
  ingredientsOf,
  RESTART_RULE_NAMES,
  WORKLOAD_NAMES,
} from "./index";

const ingredientsOn = (version: string) =>
  new Set([...generateScenarios(1, 2000, version).values()].flatMap(ingredientsOf));
const lackingOn = (version: string) => {
  const used = ingredientsOn(version);
  return INGREDIENT_NAMES.filter((name) => !used.has(name));
};

it("uses every ingredient that the version has, and no other", () => {
  const newer = [...ENDING_NAMES, ...WORKLOAD_NAMES, ...RESTART_RULE_NAMES];
  expect(lackingOn("1.36.3")).toEqual([]);
  expect(lackingOn("1.35.6")).toEqual(["RestartAllContainers"]);
  expect(lackingOn("1.34.3")).toEqual(RESTART_RULE_NAMES);
  expect(lackingOn("1.29.4")).toEqual(["sleep action", ...newer]);
  expect(lackingOn("1.25.3")).toEqual(["sidecar", "sleep action", ...newer]);
});

it("puts an ending in every scenario of that theme", () => {
  const hasEnding = (scenario) => ingredientsOf(scenario).some((name) => ENDING_NAMES.includes(name));
  expect([...generateScenarios(1, 300, "1.34.3", "endings").values()].filter((one) => !hasEnding(one))).toEqual([]);
});

it("gives the same first scenarios for a seed, whatever the count", () => {
  expect([...generateScenarios(7, 10, "1.34.3")].slice(0, 4)).toEqual([...generateScenarios(7, 4, "1.34.3")]);
});

describe.each(["1.34.3", "1.36.3"])("the workloads on %s", (version) => {
  const scenarios = [...generateScenarios(1, 200, version, "workloads")];

  it("can all be played in the lab, nearly all on one cluster", () => {
    const playable = scenarios.map(([name, scenario]) => readPlayable(name, JSON.stringify(scenario)));
    expect(playable.filter(needsOwnCluster).length).toBeLessThan(scenarios.length / 25);
  });

  it("have no step refused, but by a budget or a LimitRange", () => {
    const isGuard = ({ kind }) => kind === "PodDisruptionBudget" || kind === "LimitRange";
    const unguarded = scenarios.filter(([, { manifests }]) => !manifests.some(isGuard));
    const refusals = unguarded.flatMap(([name, scenario]) =>
      recordsOf(runScenario(scenario), "request.refused").map(({ message }) => `${name}: ${message}`),
    );
    expect(refusals).toEqual([]);
  });
});

// The first line of each file in cases/ has its verdict in words.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { folder, kubeletSim } from "../cli/command";

const pathOf = (name) => join(import.meta.dirname, "cases", `${name}.yaml`);
const slowBoot = () => pathOf("slow-boot.behaviors");
const slowStop = () => pathOf("slow-stop.behaviors");
const given = (text) => () => join(folder({ "b.yaml": text }), "b.yaml");

async function check(name, behaviors, ...flags) {
  const file = behaviors ? ["--behaviors", behaviors()] : [];
  const { code, stdout } = await kubeletSim(["check", pathOf(name), "-o", "json", ...file, ...flags]);
  return { code, ...JSON.parse(stdout) };
}

const figureOf = ({ workloads }, name) => workloads[0].figures.find((figure) => figure.name === name);

const VERDICTS = [
  ["budget-selects-nothing", undefined, ["warning budget-selects-nothing"]],
  ["claim-blocks-rollout", undefined, ["finding rollout-stalls"]],
  ["grace-of-one-second", slowStop, ["finding killed-while-stopping"]],
  ["helm-test-pod", undefined, []],
  ["no-readiness-probe", slowBoot, ["finding requests-fail"]],
  ["prestop-sends-signal", undefined, []],
  ["probe-by-pgrep", undefined, []],
  ["progress-deadline", undefined, ["finding progress-deadline-exceeded"]],
  ["recreate", slowBoot, []],
  ["recreate", given("expect: [{ minReady: 1 }]"), ["finding too-few-ready"]],
  ["service-port-name", undefined, ["finding service-port-missing"]],
  ["shell-function", undefined, ["warning probe-timeout-not-held", "warning probe-timeout-not-held"]],
  ["unchecked-kind", undefined, ["warning nothing-checked"]],
  ["undeclared-ports", undefined, []],
  ["undeclared-ports", given("- ports: [8080]"), ["finding killed-while-starting", "finding service-port-missing"]],
];

it.each(VERDICTS)("%s gets its verdict (%#)", async (name, behaviors, expected) => {
  const { code, findings } = await check(name, behaviors, "--strict");
  expect(findings.map(({ level, id }) => `${level} ${id}`)).toEqual(expected);
  expect(code).toBe(expected.length > 0 ? 1 : 0);
});

it("has a verdict for every case", () => {
  const files = readdirSync(join(import.meta.dirname, "cases")).filter((file) => !file.includes(".behaviors."));
  expect([...new Set(VERDICTS.map(([name]) => `${name}.yaml`))]).toEqual(files.sort());
});

it("gives a Recreate's downtime as a figure", async () => {
  const report = await check("recreate", slowBoot);
  expect(figureOf(report, "rolloutFewestReady").pods).toBe(0);
  expect(figureOf(report, "rolloutDowntime").milliseconds).toBeGreaterThan(65_000);
  expect(figureOf(report, "rolloutDowntime").milliseconds).toBeLessThan(78_000);
});

it("never restarts a hung container that pgrep probes", async () => {
  expect(figureOf(await check("probe-by-pgrep"), "hungRestartsAfter")).toMatchObject({
    milliseconds: null,
    guesses: [],
  });
});

it("gives a probe in a shell function the figures of the same probe without", async () => {
  const { workloads } = await check("shell-function");
  const [inFunction, inline] = workloads.map(({ figures }) =>
    figures.map(({ name, milliseconds }) => [name, milliseconds]),
  );
  expect(inFunction).toEqual(inline);
});

it("notes the undeclared ports, which fails only --strict-all", async () => {
  const { code, notes } = await check("undeclared-ports", undefined, "--strict-all");
  expect([code, notes.map(({ id }) => id)]).toEqual([1, ["port-undeclared", "port-undeclared"]]);
});

import { stripVTControlCharacters } from "node:util";
import { InputError, runScenario, Simulation, timeline } from "kubelet-sim";
import { expect, test } from "vitest";
import { printable } from "../../src/escape";
import { play, podNamed, quoting, rollout } from "./fixtures";

test("a run of the same probe result is one line", () => {
  const lines = timeline(play("probe-liveness-restart")).split("\n");
  expect(lines.filter((line) => line.includes("probe fails"))).toEqual([
    expect.stringMatching(/pod\/test\/app {2}liveness probe fails: .*503 \(3 times, until 25\.\d+s\)$/),
  ]);
});

test("the example's hook is too short, and its failed requests are all told", () => {
  const sim = runScenario(rollout);
  const counts = [...timeline(sim).matchAll(/(\d+) requests to service\/web refused/g)].map(([, n]) => Number(n));
  expect(sim.traffics[0].failed).toBeGreaterThan(0);
  expect(counts.reduce((sum, count) => sum + count)).toBe(sim.traffics[0].failed);
  expect(timeline(sim)).not.toContain("guess");
  expect(runScenario(rollout.replace("seconds: 3", "seconds: 6")).traffics[0].failed).toBe(0);
});

test("a workload's timeline has the pods that have gone, and a pod's has no other pod", () => {
  const web = runScenario(rollout).workload("deployment/web");
  const podsIn = (text) => [...new Set(text.match(/pod\/[\w-]+/g))];
  expect(podsIn(timeline(web))).toHaveLength(4);
  expect(timeline(web)).toContain("refused");
  expect(podsIn(timeline(web.pods[0]))).toEqual([web.pods[0].ref]);
  expect(timeline(web.pods[0])).toContain("Ready; joins service/web");
  expect(timeline(web.pods[0])).not.toContain("refused, until");
});

test("node conditions, taints, quota use and Warnings are told", () => {
  const text = timeline(play("quota-node-lost"));
  for (const words of ["Ready=Unknown", "unreachable:NoExecute", "uses pods 2 of 2", "FailedScheduling: "])
    expect(text).toContain(words);
});

test("it ends with the open guesses, until they are accepted", () => {
  const sim = play("probe-liveness-restart");
  expect(timeline(sim)).toMatch(/sim\.accept\("boot:test\/app"\)$/);
  sim.accept("*");
  expect(timeline(sim)).not.toContain("guess");
});

test("it says when the trace is off, and when nothing happened", () => {
  expect(timeline(new Simulation({ trace: "off" }))).toContain("The trace is off");
  expect(timeline(runScenario(rollout), { from: "7s", to: "7.5s" })).toBe("Nothing happened from 7s to 7.5s.");
});

test("it says when the trace is truncated", () => {
  const sim = new Simulation({ trace: "full" });
  sim.apply(podNamed("web", { readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 1 } }));
  sim.advance("6d");
  expect(timeline(sim)).toMatch(/^The trace is truncated: [\d,]+ records up to/);
});

test("colour adds nothing but colour", () => {
  const sim = runScenario(rollout);
  expect(timeline(sim, { color: true })).not.toBe(timeline(sim));
  expect(stripVTControlCharacters(timeline(sim, { color: true }))).toBe(timeline(sim));
});

test("users' text stays text", () => {
  expect(printable("é\x1b[2J\u202e\x9b\n日本")).toBe("é\\u{1b}[2J\\u{202e}\\u{9b}\\n日本");
  const sim = quoting("a\x1b[2J\u202eb");
  const text = timeline(sim);
  expect(text).toContain("a\\u{1b}[2J\\u{202e}b");
  expect(text.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\p{Cf}]/u);
});

test.each([
  [{ from: "soon" }, "is not a duration"],
  [{ form: "1s" }, "form"],
  [{ from: "1s" }, "1s is after the present, 0s"],
  [{ color: "yes" }, "must be true or false"],
])("the options %j are refused", (options, message) => {
  expect(() => timeline(new Simulation(), options)).toThrow(InputError);
  expect(() => timeline(new Simulation(), options)).toThrow(message);
});

test("a reference is not a subject", () => {
  expect(() => timeline("pod/web")).toThrow("sim.pod()");
});

import { AssumptionError, findBoundary, InputError, Simulation, sweep, UsageError } from "kubelet-sim";
import "kubelet-sim/vitest";
import { chai, describe, expect, it } from "vitest";
import { http, podOf } from "./fixtures";

function survivesBoot(sim, listensAfter) {
  sim.behave({ listensAfter, onSigterm: { exitAfter: "0s" } });
  sim.apply(podOf({ livenessProbe: http }));
  sim.advance("2m");
  expect(sim.pod("web")).not.toHaveRestarted();
}

describe("sweep", () => {
  it("gives a table, and the first failing case ready to replay", () => {
    const result = sweep((sim) => survivesBoot(sim, "25s"), {
      kubernetesVersions: ["1.20", "1.34"],
      runtimes: ["containerd", "cri-o"],
    });
    expect(result.outcomes).toHaveLength(40);
    expect(String(result)).toMatch(/^VERSION +RUNTIME +PASSED +FAILING SEEDS\n1\.20 +containerd 2\.1 +[1-9]\/10 +\d/);
    expect(() => result.throwIfFailed()).toThrow("Expected pod/web not to have restarted");
    expect(result.firstFailure.replay().pod("web").restarts).toBeGreaterThan(0);
    expect(() => survivesBoot(new Simulation(result.firstFailure.options), "25s")).toThrow("restarted");
  });

  it("tries a seed once, and takes the chain that an assertion returns", () => {
    expect(sweep((sim) => expect(sim.now).toBe(0), { seeds: [1, 1] }).outcomes).toMatchObject([{ passed: true }]);
  });

  it.each([
    ["chai's expect", () => chai.expect(1).to.equal(1)],
    ["a property of chai's", () => chai.expect(true).to.be.true],
    ["a negation", () => expect(1).not.toBe(2)],
    ["a soft assertion", () => expect.soft(1).toBe(1)],
    ["one of these matchers", (sim) => expect(sim).toSatisfyFor(() => true, "1s")],
  ])("takes what %s returns", (_, test) => {
    expect(sweep(test, { seeds: 1 }).passed).toBe(true);
  });

  it.each([
    ["returns", (inner) => inner],
    ["has throw", (inner) => inner.throwIfFailed()],
  ])("fails with an inner sweep that the test %s", (_, use) => {
    const upTo = (most) => use(sweep((sim) => sim.settings.seed <= most, { seeds: 3 }));
    expect(sweep(() => upTo(3), { seeds: 1 }).passed).toBe(true);
    expect(sweep(() => upTo(2), { seeds: 1 }).firstFailure.failure).toContain("2/3");
    const boundary = findBoundary((_, most) => upTo(most), { from: 0, to: 5, seeds: 1 });
    expect(boundary).toMatchObject({ passes: "atOrAbove", value: 3 });
  });

  it("lists the guesses of an inner sweep that is returned", () => {
    const boots = (sim) => (sim.apply(podOf({ readinessProbe: http })), sim.advance("1m"));
    expect(sweep(() => sweep(boots, { seeds: 1 }), { seeds: 1 }).assumptions).toMatchObject([{ id: "boot:web/app" }]);
  });

  it("counts false and a timeout as failures", () => {
    expect(sweep((sim) => sim.settings.seed !== 7, { seeds: [3, 7] }).firstFailure.seed).toBe(7);
    expect(sweep((sim) => void sim.runUntil(() => false)).passed).toBe(false);
    expect(sweep(() => true).passed).toBe(true);
  });

  it.each([
    [InputError, (sim) => sim.advance("5")],
    [UsageError, (sim) => sim.boot("node-1")],
    [TypeError, (sim) => sim.nothing()],
    [InputError, async () => true],
    [InputError, async () => Promise.reject(new Error("late"))],
    [InputError, () => ({ then() {} })],
    [InputError, (sim) => sim.list("pod")],
    [InputError, () => 0],
    [InputError, () => ({ ok: false })],
    [InputError, () => new Error("returned, not thrown")],
    [InputError, (sim) => (sim.apply(podOf()), sim.pod("web"))],
    [InputError, () => findBoundary(() => false, { from: 0, to: 1, seeds: 1 })],
    [
      AssumptionError,
      (sim) => (sim.apply(podOf({ readinessProbe: http })), expect(sim.pod("web")).toBecomeReadyWithin("1m")),
    ],
  ])("stops at a mistake in the test (%#)", (type, test) => {
    expect(() => sweep(test)).toThrow(type);
    expect(() => findBoundary(test, { from: 0, to: 9 })).toThrow(type);
  });

  it.each([{ seeds: 0 }, { seeds: [] }, { runtimes: [] }, { seed: 3 }, { simulation: { seed: 3 } }])(
    "refuses %j",
    (options) => {
      expect(() => sweep(() => true, options)).toThrow(InputError);
    },
  );
});

describe("findBoundary", () => {
  it("finds the slowest boot that survives every seed", () => {
    const boundary = findBoundary(survivesBoot, { from: "0s", to: "1m", seeds: 5 });
    expect(boundary).toMatchObject({ passes: "atOrBelow", monotonic: true, seeds: 5 });
    expect(sweep((sim) => survivesBoot(sim, boundary.value), { seeds: 5 }).passed).toBe(true);
    expect(sweep((sim) => survivesBoot(sim, boundary.value + 1000), { seeds: 5 }).passed).toBe(false);
    expect(String(boundary)).toContain("the worst of 5 seeds");
  });

  it("finds a least value, at the worst seed", () => {
    const boundary = findBoundary((sim, value) => value >= 30 + sim.settings.seed, { from: 0, to: 100, seeds: 3 });
    expect(boundary).toMatchObject({ passes: "atOrAbove", value: 33, failure: { value: 32, seed: 3 } });
  });

  it("says when the outcome is not monotonic", () => {
    const boundary = findBoundary((_, value) => value < 20 || (value > 45 && value < 70), {
      from: 0,
      to: 100,
      seeds: 1,
    });
    expect(boundary).toMatchObject({ value: 19, monotonic: false });
    expect(String(boundary)).toContain("not monotonic: it passes at 0, fails at 20, passes at 50, fails at 75");
  });

  it("does not claim that a stretch between two failures goes on", () => {
    const boundary = findBoundary((_, value) => value > 30 && value < 70, { from: 0, to: 100, seeds: 1 });
    expect(String(boundary)).toMatch(/^It passes from 31 to at least 63, and fails at 30/);
  });

  it("says when the range holds no boundary", () => {
    expect(findBoundary(() => true, { from: 0, to: 5, seeds: 1 })).toMatchObject({
      passes: "always",
      value: undefined,
    });
    expect(findBoundary(() => false, { from: 0, to: 5 })).toMatchObject({ passes: "never", failure: { value: 0 } });
  });

  it.each([
    { from: 5, to: 5 },
    { from: "1m", to: "0s" },
    { from: 5, to: "1m" },
    { from: 0, to: 5, step: 0 },
    undefined,
  ])("refuses %j", (options) => {
    expect(() => findBoundary(() => true, options)).toThrow(InputError);
  });
});

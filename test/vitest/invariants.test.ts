import { AssumptionError, InputError, UsageError } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";
import { http, podOf, withDeployment } from "../analysis/fixtures";
import { thrownBy } from "../fixtures";

const declared = { listensAfter: "20s", onSigterm: { exitAfter: "10s" } };

function threePods(maxUnavailable = 1, behavior = declared) {
  const strategy = { rollingUpdate: { maxSurge: 0, maxUnavailable } };
  const { sim, web } = withDeployment({ readinessProbe: http }, behavior, { replicas: 3, strategy });
  sim.advance("1m");
  return { sim, web };
}

function rolling(...args) {
  const { sim, web } = threePods(...args);
  sim.rolloutRestart(web);
  return web;
}

describe("toKeepReady", () => {
  it("passes through a rollout that keeps enough, and advances the whole time", () => {
    const web = rolling(1);
    expect(web).toKeepReady(2, "5m");
    expect(web.simulation.now).toBe(360_000);
    expect(web.rolledOut).toBe(true);
    expect(() => expect(rolling(1)).not.toKeepReady(2, "5m")).toThrow("not to keep at least 2 pods Ready for 5m");
  });

  it("does not count a terminating pod, though it is Ready", () => {
    const web = rolling(2);
    expect(web).not.toKeepReady(2, "5m");
    expect(web.simulation.now).toBe(60_000);
    expect(web.pods.filter(({ ready }) => ready)).toHaveLength(3);
  });

  it("fails at a dip that is over by the end, with its instant, why and the timeline", () => {
    const { sim, web } = threePods();
    sim.after("90s", () => sim.delete(web.pods[0]));
    const { message } = thrownBy(() => expect(web).toKeepReady(3, "1h"));
    expect(message).toContain("to keep at least 3 pods Ready for 1h, but it had 2 Ready pods after 1m30s, at 2m30s.");
    expect(message).toMatch(/\nWhy:\n[^]+was deleted at 2m30s[^]+\nTimeline:\n[^]+seed 1\.$/);
  });

  it("passes neither way if there are too few from the start", () => {
    const { sim, web } = threePods();
    expect(() => expect(web).toKeepReady(4, "1m")).toThrow("it had 3 Ready pods to begin with");
    expect(() => expect(web).not.toKeepReady(4, "1m")).toThrow(UsageError);
    expect(sim.now).toBe(60_000);
  });

  it("is blocked by the boot time, and not by how the old pods stop", () => {
    expect(() => expect(rolling(1, {})).toKeepReady(2, "5m")).toThrow("boot:web/app");
    expect(() => expect(rolling(2, {})).not.toKeepReady(2, "5m")).toThrow(AssumptionError);
    expect(rolling(1, { listensAfter: "20s" })).toKeepReady(2, "5m");
  });

  it("costs nothing while nothing happens", () => {
    const { sim, web } = threePods();
    sim.advance("10m");
    const fired = sim.eventsFired;
    expect(web).toKeepReady(3, "1000h");
    expect(sim.eventsFired).toBe(fired);
  });

  it.each([[0, "1m"], [1.5, "1m"], ["1m", 2], ["2", "1m"], [2, "0s"], [2, "5"], [2], []])(
    "refuses %j, %j",
    (...args) => {
      const { sim, web } = threePods();
      expect(() => expect(web).not.toKeepReady(...args)).toThrow(InputError);
      expect(sim.now).toBe(60_000);
    },
  );

  it("refuses a pod", () => {
    expect(() => expect(threePods().web.pods[0]).not.toKeepReady(1, "1m")).toThrow(UsageError);
  });
});

describe("toSatisfyFor", () => {
  it("gives the predicate a pod, a workload or the simulation", () => {
    const { sim, web } = threePods();
    expect(web.pods[0]).toSatisfyFor(({ restarts }) => restarts === 0, "1m");
    expect(web).toSatisfyFor(({ available }) => available === 3, "1m");
    expect(sim).toSatisfyFor((each) => each.list("pod").length === 3, "1m");
    expect(sim.now).toBe(240_000);
  });

  it.each([
    ["deployment/web", ({ web }) => web],
    ["the simulation", ({ sim }) => sim],
  ])("fails for %s at the first instant at which it is false", (ref, subjectOf) => {
    const { sim, web } = threePods();
    sim.after("7s", () => sim.delete(web.pods[0]));
    const { message } = thrownBy(() => expect(subjectOf({ sim, web })).toSatisfyFor(() => web.pods.length <= 3, "1h"));
    expect(message).toContain(`${ref} to satisfy the predicate for 1h, but the predicate was false after 7s, at 1m7s.`);
    expect(message).toMatch(/\nWhy:\n[^]+terminating[^]+\nTimeline:\n/);
  });

  it("tests the very end, though nothing happens then", () => {
    const { sim } = threePods();
    sim.advance("9m");
    expect(sim).not.toSatisfyFor(({ now }) => now < 630_000, "1m");
  });

  it("passes neither way if it is false from the start", () => {
    const { web } = threePods();
    expect(() => expect(web).toSatisfyFor(() => false, "1m")).toThrow("false to begin with");
    expect(() => expect(web).not.toSatisfyFor(() => false, "1m")).toThrow(UsageError);
  });

  it("is blocked by any guess about its subject, and by no other", () => {
    expect(() => expect(rolling(1, { listensAfter: "20s" })).toSatisfyFor(() => true, "5m")).toThrow("sigterm:web/app");
    const { sim, web } = threePods(1, { match: { workload: "web" }, ...declared });
    sim.apply(podOf({ readinessProbe: http }, "other"));
    expect(web).toSatisfyFor(() => true, "1m");
    expect(() => expect(sim).toSatisfyFor(() => true, "1m")).toThrow("boot:other/app");
  });

  it.each([
    ["returned a promise", async () => true, "1m"],
    ["returned a promise", () => Promise.reject(new Error("late")), "1m"],
    ["true or false, not undefined", () => {}, "1m"],
    ["true or false, not number", ({ available }) => available, "1m"],
    ["must be a function", true, "1m"],
    ["must be a function", "1m", () => true],
    ["must be more than 0", () => true, 0],
  ])("refuses what %s (%#)", (problem, ...args) => {
    const error = thrownBy(() => expect(threePods().web).not.toSatisfyFor(...args));
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(problem);
  });

  it("does not take a mistake in the predicate for an answer", () => {
    const web = rolling(1);
    const predicate = ({ pods }) => pods.length === 3 || pods[9].ready;
    expect(() => expect(web).not.toSatisfyFor(predicate, "5m")).toThrow(TypeError);
  });

  it("refuses traffic, which puts nothing on the clock", () => {
    const { sim, web } = threePods();
    expect(() => expect(sim.traffic(web, { rate: 1 })).toSatisfyFor(() => true, "1m")).toThrow(UsageError);
  });
});

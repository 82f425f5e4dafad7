import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { budget, conditionOf, container, deployment, pod } from "./manifests";

const REFUSAL = "Cannot evict pod as it would violate the pod's disruption budget.";
const PROBED = container({ readinessProbe: { httpGet: { port: 8080 }, periodSeconds: 1 } });
const pods = (sim) => sim.list("pod").map(({ metadata }) => `pod/${metadata.name}`);

describe("the disruption controller warns", () => {
  function warningsAbout(manifests, kubernetesVersion = "1.34") {
    const sim = new Simulation({ kubernetesVersion });
    sim.apply(manifests);
    sim.advance("5s");
    return sim
      .list("event")
      .flatMap(({ type, reason, message }) => (type === "Warning" ? `${reason}: ${message}` : []));
  }
  const bare = () => pod("web");

  it("of a pod under two budgets", () => {
    const other = budget("web", { minAvailable: 1 }, "whole-team");
    expect(warningsAbout([budget("web", { minAvailable: 1 }), other, bare()])).toEqual([
      'MultiplePodDisruptionBudgets: Pod "default"/"web" matches multiple PodDisruptionBudgets.  Chose "web" arbitrarily.',
    ]);
  });

  it("of a pod without a controller, if the budget counts replicas", () => {
    expect(warningsAbout([budget("web", { maxUnavailable: 1 }), bare()])).toEqual([
      expect.stringMatching(/^UnmanagedPods: .*MatchLabels:map\[string\]string\{app: web,\}/),
    ]);
    expect(warningsAbout([budget("web", { minAvailable: 1 }), bare()])).toEqual([]);
    expect(warningsAbout([budget("web", { maxUnavailable: 1 }), bare()], "1.26")).toEqual([]);
  });
});

it("keeps the status of only the first of two budgets that select the same pods", () => {
  const sim = new Simulation();
  sim.apply([budget("web", { minAvailable: 1 }), budget("web", { minAvailable: 1 }, "whole-team"), pod("web")]);
  sim.advance("1m");
  expect(sim.list("pdb").map(({ status }) => status.currentHealthy)).toEqual([1, 0]);
});

describe("evict", () => {
  it("spends the budget even with no time between two requests", () => {
    const sim = new Simulation();
    sim.apply([deployment("web", 3), budget("web", { maxUnavailable: 1 })]);
    sim.advance("5s");
    const [first, second] = pods(sim);
    sim.evict(first);
    expect(conditionOf(sim, first, "DisruptionTarget").reason).toBe("EvictionByEvictionAPI");
    expect(sim.get("pdb/web").status.disruptionsAllowed).toBe(0);
    expect(() => sim.evict(second)).toThrow(expect.objectContaining({ code: 429, message: REFUSAL }));
    sim.advance("5s");
    expect(sim.get("pdb/web").status).toMatchObject({ disruptionsAllowed: 1, currentHealthy: 3, expectedPods: 3 });
    expect(sim.get("pdb/web").status.disruptedPods).toBeUndefined();
  });

  it.each([
    [{ minAvailable: "50%" }, 4],
    [{ maxUnavailable: "50%" }, 3],
  ])("rounds %j of 7 up", (spec, desiredHealthy) => {
    const sim = new Simulation();
    sim.apply([deployment("web", 7), budget("web", spec)]);
    sim.advance("5s");
    expect(sim.get("pdb/web").status).toMatchObject({ desiredHealthy, disruptionsAllowed: 7 - desiredHealthy });
  });

  it("lets an unready pod out of a broken budget only under AlwaysAllow", () => {
    const sim = new Simulation();
    sim.behave({ listensAfter: "1h" });
    sim.apply([pod("web", PROBED), budget("web", { minAvailable: 1 })]);
    sim.advance("5s");
    expect(() => sim.evict("pod/web")).toThrow(REFUSAL);
    sim.patch("pdb/web", { spec: { unhealthyPodEvictionPolicy: "AlwaysAllow" } });
    sim.evict("pod/web");
    expect(sim.get("pod/web").metadata.deletionTimestamp).toBeDefined();
  });

  it("allows nothing under a maxUnavailable that selects a Job's pod", () => {
    const sim = new Simulation();
    sim.behave({ exit: { after: "1h", code: 0 } });
    const { metadata, spec } = pod("web", { restartPolicy: "Never" });
    const template = { metadata: { labels: metadata.labels }, spec };
    sim.apply({ apiVersion: "batch/v1", kind: "Job", metadata: { name: "migrate" }, spec: { template } });
    sim.apply([deployment("web", 3), budget("web", { maxUnavailable: 1 })]);
    sim.advance("5s");
    expect(conditionOf(sim, "pdb/web", "DisruptionAllowed")).toMatchObject({
      reason: "SyncFailed",
      message: "jobs.batch does not implement the scale subresource",
    });
    expect(() => sim.evict(pods(sim)[0])).toThrow(REFUSAL);
  });
});

describe("drain", () => {
  it("moves one replica at a time, retrying every 5 s", () => {
    const sim = new Simulation({ nodes: [{ name: "old" }, { name: "new", unschedulable: true }] });
    sim.behave({ listensAfter: "6s" });
    sim.apply([deployment("web", 2, PROBED), budget("web", { minAvailable: 1 })]);
    sim.advance("20s");
    sim.patch("node/new", { spec: { unschedulable: false } });
    const drain = sim.drain("old");
    expect(drain.blocked).toMatchObject([{ budget: "web", message: REFUSAL }]);
    sim.runUntil(() => drain.blocked.length === 0, { within: "1m" });
    expect(sim.now).toBe(30_000);
    sim.runUntil(() => drain.done, { within: "1m" });
    expect(drain).toMatchObject({ pending: [], evicted: { length: 2 }, error: undefined, finishedAt: sim.now });
    expect(sim.list("pod").map(({ spec }) => spec.nodeName)).toEqual(["new", "new"]);
  });

  function blockedDrain(spec) {
    const sim = new Simulation();
    const pods = ["a", "b", "c"].map((name) => pod(name, PROBED, { app: "web" }));
    sim.apply([...pods, budget("web", { minAvailable: 3, ...spec })]);
    sim.advance("5s");
    const drain = sim.drain("node-1");
    sim.advance("20s");
    expect(drain.blocked.map(({ pod }) => pod)).toEqual(["a", "b", "c"]);
    return { sim, drain };
  }

  it("evicts a pod that is no longer Ready, though its budget refuses those before it", () => {
    const { sim, drain } = blockedDrain({ unhealthyPodEvictionPolicy: "AlwaysAllow" });
    sim.hang("c");
    sim.advance("2m");
    expect(drain.evicted).toEqual(["c"]);
  });

  it("evicts a pod that its budget no longer selects, though it refuses those before it", () => {
    const { sim, drain } = blockedDrain({});
    sim.patch("pod/b", { metadata: { labels: { app: "other" } } });
    sim.advance("1m");
    expect(drain.evicted).toEqual(["b"]);
  });

  it("names the budget that refuses each pod now", () => {
    const { sim, drain } = blockedDrain({});
    sim.delete("pdb/web");
    sim.apply(budget("web", { minAvailable: 3 }, "successor"));
    sim.advance("5s");
    expect(drain.blocked.map(({ budget }) => budget)).toEqual(["successor", "successor", "successor"]);
  });

  it("gives up at its timeout", () => {
    const sim = new Simulation();
    sim.apply([pod("web"), budget("web", { minAvailable: 1 })]);
    sim.advance("5s");
    const drain = sim.drain("node-1", { timeout: "1m" });
    sim.advance("1h");
    expect(drain).toMatchObject({ done: false, pending: ["web"], finishedAt: 65_000 });
    expect(drain.error).toBe('error when evicting pods/"web" -n "default": global timeout reached: 1m0s');
  });

  it("does not retry a pod that has two budgets", () => {
    const sim = new Simulation();
    sim.apply([pod("web"), budget("web", { minAvailable: 0 }), budget("web", { minAvailable: 0 }, "twin")]);
    sim.advance("5s");
    expect(sim.drain("node-1").error).toContain("This pod has more than one PodDisruptionBudget");
  });

  it("leaves a DaemonSet's pods where they are", () => {
    const sim = new Simulation();
    const { spec, ...agent } = deployment("agent", 1);
    sim.apply([{ ...agent, kind: "DaemonSet", spec: { ...spec, replicas: undefined } }, pod("bare")]);
    sim.advance("5s");
    const drain = sim.drain("node-1");
    sim.runUntil(() => drain.done, { within: "1m" });
    expect(drain.evicted).toEqual(["bare"]);
    expect(pods(sim)).toEqual([expect.stringContaining("pod/agent-")]);
  });
});

import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { assumed, decisions, deployment, pod, priorityClass, quota, requesting, service } from "./manifests";

const used = (sim, name = "team") => sim.get(`quota/${name}`).status.used;

describe("admission", () => {
  it("counts the pods that came before the quota, and refuses in the server's words", () => {
    const sim = new Simulation();
    sim.apply([pod("a", requesting({ memory: "1.5Gi" })), quota({ pods: "5", "requests.memory": "2Gi" })]);
    expect(() => sim.apply(pod("b", requesting({ memory: "1Gi" })))).toThrow(
      'pods "b" is forbidden: exceeded quota: team, requested: requests.memory=1Gi, ' +
        "used: requests.memory=1536Mi, limited: requests.memory=2Gi",
    );
    expect(used(sim)).toEqual({ pods: "1", "requests.memory": "1536Mi" });
  });

  it.each([
    ["1.34", "must specify limits.memory for: app; requests.cpu for: app"],
    ["1.21", "must specify limits.memory,requests.cpu"],
  ])("wants every tracked amount stated, as %s puts it", (kubernetesVersion, message) => {
    const sim = new Simulation({ kubernetesVersion });
    sim.apply(quota({ "requests.cpu": "1", "limits.memory": "1Gi" }));
    expect(() => sim.apply(pod("web"))).toThrow(`failed quota: team: ${message}`);
  });

  it("charges no quota unless all have room", () => {
    const sim = new Simulation();
    sim.apply([quota({ pods: "5" }), quota({ pods: "0" }, {}, "frozen")]);
    expect(() => sim.apply(pod("web"))).toThrow("exceeded quota: frozen");
    expect(used(sim)).toEqual({ pods: "0" });
  });

  it("follows a raised limit and a removal with no time between", () => {
    const sim = new Simulation();
    sim.apply([quota({ pods: "1" }), pod("a")]);
    sim.apply([quota({ pods: "2" }), pod("b")]);
    sim.delete("pod/a", { gracePeriodSeconds: 0 });
    sim.apply(pod("c"));
    expect(used(sim)).toEqual({ pods: "2" });
  });

  it("counts other kinds of object", () => {
    const sim = new Simulation();
    sim.apply(quota({ "count/deployments.apps": "1", services: "2", "services.nodeports": "5", secrets: "0" }));
    sim.apply([deployment("web", 0), service("web", { type: "NodePort" })]);
    expect(used(sim)).toEqual({
      "count/deployments.apps": "1",
      services: "1",
      "services.nodeports": "1",
      secrets: "0",
    });
    expect(() => sim.apply(deployment("api", 0))).toThrow('deployments.apps "api" is forbidden: exceeded quota');
    sim.delete("deployment/web");
    expect(used(sim)["count/deployments.apps"]).toBe("0");
  });

  it("charges only the pods in a quota's scopes", () => {
    const sim = new Simulation();
    const matchExpressions = [{ scopeName: "PriorityClass", operator: "In", values: ["high"] }];
    sim.apply([
      priorityClass("high", 10),
      quota({ pods: "9" }, { scopes: ["Terminating"] }, "timed"),
      quota({ pods: "9" }, { scopes: ["BestEffort"] }, "idle"),
      quota({ pods: "9" }, { scopeSelector: { matchExpressions } }, "urgent"),
      pod("a", { activeDeadlineSeconds: 60 }),
      pod("b"),
      pod("c", requesting({ cpu: "1" })),
    ]);
    expect(["timed", "idle", "urgent"].map((name) => used(sim, name).pods)).toEqual(["1", "2", "0"]);
  });

  it("owns up to a resource that it does not count", () => {
    const sim = new Simulation();
    sim.apply(quota({ pods: "1", "count/endpoints": "1" }));
    expect(assumed(sim, "ignored")).toEqual(["ignored:team/count/endpoints"]);
  });
});

describe("recounts", () => {
  it("release an ended pod from pods, but not from count/pods", () => {
    const sim = new Simulation();
    sim.behave({ exit: { after: "5s", code: 0 } });
    sim.apply([quota({ pods: "1", "count/pods": "1" }), pod("once", { restartPolicy: "Never" })]);
    sim.advance("20s");
    expect(used(sim)).toEqual({ pods: "0", "count/pods": "1" });
    expect(decisions(sim, "resourcequota/team")).toMatchObject([
      { message: "Recounted because pod/once ended: pods from 1 to 0." },
    ]);
  });

  /** Deleted at 10 s with 30 s of grace, on a node that cannot answer: it counts until 70 s. */
  function withStuckPod(options = {}) {
    const sim = new Simulation({ nodes: 2, controllersUptime: "0s", ...options });
    sim.apply([quota({ pods: "2" }), pod("stuck", { nodeName: "node-1" }), pod("other", { nodeName: "node-2" })]);
    sim.advance("10s");
    sim.partition("node-1");
    sim.delete("pod/stuck");
    return sim;
  }

  it("release a stuck pod only at the resync", () => {
    const sim = withStuckPod();
    sim.runUntil(() => used(sim).pods === "1", { within: "10m" });
    expect(sim.now).toBe(300_000);
  });

  it.each([
    [60_000, "1"],
    [60_001, "0"],
  ])("that a bystander's removal forces %i ms after the delete leave %s pods charged", (wait, pods) => {
    const sim = withStuckPod();
    sim.advance(wait);
    sim.delete("pod/other", { gracePeriodSeconds: 0 });
    expect(used(sim)).toEqual({ pods });
  });

  it("can be foreseen, pod by pod", () => {
    const sim = withStuckPod();
    expect(sim.charges("team")).toContainEqual({
      pod: "stuck",
      charged: true,
      usage: { pods: "1" },
      why: "It is terminating, and counts until it ends or until 1m10s (deletionTimestamp plus its grace period).",
    });
    sim.advance("2m");
    expect(sim.charges("team")).toContainEqual({
      pod: "stuck",
      charged: false,
      usage: {},
      why:
        "It is stuck terminating, and stopped counting at 1m10s (deletionTimestamp plus its grace period), " +
        "but status.used includes it until the next recount, at 5m at the latest.",
    });
  });

  it("never release it under the rule from before 1.8", () => {
    const sim = withStuckPod({ rules: { quotaChargesStuckPods: true } });
    sim.advance("1d");
    expect(used(sim)).toEqual({ pods: "2" });
  });
});

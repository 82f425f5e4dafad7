import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { assumed, conditionOf, eventsOf, pod, taintsOf } from "./manifests";

const readiness = (sim, node) => conditionOf(sim, `node/${node}`, "Ready").status;
const isTerminating = (sim, name) => sim.get(`pod/${name}`).metadata.deletionTimestamp !== undefined;
const isEvicting = (sim, node) => taintsOf(sim, node).includes("unreachable:NoExecute");
const names = (sim) => sim.list("pod").map(({ metadata }) => metadata.name);

/** The lease is last renewed just after 10 s, which the monitor notices at 15 s. */
function withLostNode(options = {}) {
  const sim = new Simulation({ nodes: 2, controllersUptime: "0s", ...options });
  sim.apply(pod("web", { nodeName: "node-1" }));
  sim.advance("12s");
  sim.partition("node-1");
  return sim;
}

describe("a lost node", () => {
  it.each([
    ["1.29", 55_000, 60_000],
    ["1.32", 65_000, 70_000],
    ["1.34", 65_000, 65_000],
  ])("on %s is Unknown at %i ms, tainted at %i ms and emptied 5 minutes later", (kubernetesVersion, lost, tainted) => {
    const sim = withLostNode({ kubernetesVersion });
    sim.runUntil(() => readiness(sim, "node-1") === "Unknown", { within: "2m" });
    expect(sim.now).toBe(lost);
    expect(conditionOf(sim, "pod/web", "Ready").status).toBe("False");
    expect(conditionOf(sim, "pod/web", "ContainersReady").status).toBe("True");
    sim.runUntil(() => isTerminating(sim, "web"), { within: "10m" });
    expect(sim.now).toBe(tainted + 300_000);
    expect(conditionOf(sim, "pod/web", "DisruptionTarget").reason).toBe("DeletionByTaintManager");
  });

  it("goes unnoticed if it is back within the grace period", () => {
    const sim = withLostNode();
    sim.advance("30s");
    sim.heal("node-1");
    sim.advance("10m");
    expect(eventsOf(sim, "NodeNotReady")).toEqual([]);
  });

  it("keeps its pods if it is back within their toleration", () => {
    const sim = withLostNode();
    sim.advance("3m");
    expect(taintsOf(sim, "node-1")).toEqual(["unreachable:NoSchedule", "unreachable:NoExecute"]);
    sim.heal("node-1");
    sim.advance("10m");
    expect(taintsOf(sim, "node-1")).toEqual([]);
    expect(eventsOf(sim, "TaintManagerEviction")).toEqual(["Cancelling deletion of Pod default/web"]);
  });

  it("is not emptied while it is the only one, and an assumption says so", () => {
    const sim = withLostNode({ nodes: 1 });
    sim.advance("1d");
    expect(taintsOf(sim, "node-1")).toEqual(["unreachable:NoSchedule"]);
    expect(isTerminating(sim, "web")).toBe(false);
    expect(assumed(sim, "allNodesLost")).toEqual(["allNodesLost:cluster"]);
  });

  it("is emptied once another node comes back", () => {
    const sim = withLostNode();
    sim.partition("node-2");
    sim.advance("1h");
    expect(isTerminating(sim, "web")).toBe(false);
    sim.heal("node-2");
    sim.advance("6m");
    expect(isTerminating(sim, "web")).toBe(true);
  });

  it("loses its pods outright under the rule from before 1.5", () => {
    const sim = withLostNode({ rules: { nodeControllerForceDeletesPods: true } });
    sim.runUntil(() => !sim.get("pod/web"), { within: "10m" });
    expect(sim.now).toBe(315_000);
  });

  it("leaves its pods NodeLost under the rule from 1.5", () => {
    const sim = withLostNode({ rules: { nodeControllerMarksNodeLost: true } });
    sim.advance("1h");
    expect(isTerminating(sim, "web")).toBe(true);
    expect(sim.get("pod/web").status).toMatchObject({
      reason: "NodeLost",
      message: "Node node-1 which was running pod web is unresponsive",
    });
  });
});

describe("many lost nodes", () => {
  function losing(lost, nodes) {
    const sim = new Simulation({ nodes, controllersUptime: "0s" });
    sim.advance("12s");
    const all = Array.from({ length: lost }, (_, index) => `node-${index + 1}`);
    for (const node of all) sim.powerOff(node);
    return { sim, tainted: () => all.filter((node) => isEvicting(sim, node)).length };
  }

  it("are tainted 10 s apart", () => {
    const { sim, tainted } = losing(3, 10);
    sim.runUntil(() => tainted() === 3, { within: "5m" });
    expect(sim.now).toBe(85_000);
  });

  it("are not tainted at all if they are most of a small zone", () => {
    const { sim, tainted } = losing(3, 5);
    sim.advance("1h");
    expect(tainted()).toBe(0);
  });

  it("are tainted 100 s apart if they are most of a large zone", () => {
    const { sim, tainted } = losing(40, 60);
    sim.runUntil(() => tainted() === 3, { within: "1h" });
    expect(sim.now).toBe(265_000);
  });
});

describe("taints", () => {
  it("mirror a cordon", () => {
    const sim = new Simulation({ nodes: [{ name: "spare", unschedulable: true }] });
    sim.advance(0);
    expect(taintsOf(sim, "spare")).toEqual(["unschedulable:NoSchedule"]);
  });

  it("of the user's own evict at once, later or never, as each pod tolerates them", () => {
    const sim = new Simulation();
    const tolerating = (name, fields) => pod(name, { tolerations: [{ key: "repair", operator: "Exists", ...fields }] });
    sim.apply([pod("now"), tolerating("later", { effect: "NoExecute", tolerationSeconds: 60 }), tolerating("never")]);
    sim.advance("5s");
    sim.patch("node/node-1", { spec: { taints: [{ key: "repair", effect: "NoExecute" }] } });
    sim.advance("59s");
    expect(names(sim)).toEqual(["later", "never"]);
    sim.advance("1h");
    expect(names(sim)).toEqual(["never"]);
  });
});

describe("pod GC", () => {
  it("removes the oldest ended pods beyond the threshold", () => {
    const sim = new Simulation({ controllerManager: { terminatedPodGcThreshold: 2 } });
    sim.behave({ exit: { after: "1s", code: 0 } });
    for (const name of ["d", "c", "b", "a"]) {
      sim.apply(pod(name, { restartPolicy: "Never" }));
      sim.advance("2s");
    }
    sim.advance("1m");
    expect(names(sim)).toEqual(["a", "b"]);
  });

  it("removes the pods of a node that is out of service, at its next pass", () => {
    const sim = withLostNode();
    sim.advance("1m");
    const web = sim.pod("web");
    sim.patch("node/node-1", { spec: { taints: [{ key: "node.kubernetes.io/out-of-service", effect: "NoExecute" }] } });
    sim.runUntil(() => !sim.get("pod/web"), { within: "1m" });
    expect(sim.now).toBe(80_000);
    expect(web.object.status).toMatchObject({ phase: "Failed", observedGeneration: 2 });
  });

  it("removes the pods of a deleted Node after a quarantine", () => {
    const sim = withLostNode();
    const web = sim.pod("web");
    sim.delete("node/node-1");
    sim.runUntil(() => !sim.get("pod/web"), { within: "2m" });
    expect(sim.now).toBe(60_000);
    expect(web.phase).toBe("Failed");
  });

  it("fails a terminating pod that has no node, though its finalizer keeps it", () => {
    const sim = new Simulation();
    const held = pod("held", { nodeSelector: { disk: "none" } });
    sim.apply({ ...held, metadata: { name: "held", finalizers: ["example.com/hold"] } });
    sim.delete("pod/held");
    sim.advance("20s");
    expect(sim.get("pod/held").status.phase).toBe("Failed");
  });
});

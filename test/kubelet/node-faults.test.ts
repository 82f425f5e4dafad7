import { Simulation, UsageError } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { http, pod, recordsOf, started, thrownBy, timesOf } from "../fixtures";

const kubelet = { shutdownGracePeriod: "45s", shutdownGracePeriodCriticalPods: "30s" };
const IMMINENT = "Pod was terminated in response to imminent node shutdown.";

function reboot(code, options) {
  const { sim, web } = started(pod(), { behavior: { onSigterm: { exitAfter: "2s", code } }, kubelet, ...options });
  sim.shutdown("node-1");
  sim.advance("1m");
  sim.boot("node-1");
  sim.advance("1m");
  return web;
}

describe("a graceful shutdown", () => {
  it.for([
    ["1.21", 0, "Failed", "Shutdown"],
    ["1.22.4", 0, "Running", "Terminated"],
    ["1.25", 0, "Failed", "Terminated"],
    ["1.34", 0, "Succeeded", undefined],
    ["1.34", 143, "Failed", "Terminated"],
  ])("on %s leaves a pod that exits %i %s", ([kubernetesVersion, code, phase, reason]) => {
    const { status } = reboot(code, { kubernetesVersion }).object;
    expect([status.phase, status.reason]).toEqual([phase, reason]);
  });

  it("marks the pod as a disruption target", () => {
    const disruption = { type: "DisruptionTarget", reason: "TerminationByKubelet", message: IMMINENT };
    expect(reboot(143).object.status.conditions).toContainEqual(expect.objectContaining(disruption));
  });

  it("can be asked what if it deleted its pods, or left them to restart", () => {
    expect(reboot(143, { rules: { shutdownDeletesPods: true } }).deleted).toBe(true);
    expect(reboot(143, { rules: { shutdownLeavesPodsToRestart: true } })).toMatchObject({ ready: true, restarts: 1 });
  });

  it("cuts a hook and the grace period to the group's time", () => {
    const behavior = { onSigterm: "ignore", hooks: { preStop: { takes: "1m" } } };
    const { sim } = started(pod({ lifecycle: { preStop: http() } }), { behavior, kubelet });
    sim.shutdown("node-1");
    sim.advance("1m");
    expect(timesOf(sim, "container.signaled")).toEqual([25]);
    expect(recordsOf(sim, "container.exited")).toMatchObject([{ at: 26_000, endedBy: "powerLoss" }]);
  });

  it("leaves a pod to restart in place if the power goes first", () => {
    const { sim, web } = started(pod(), { behavior: { onSigterm: "ignore" }, kubelet });
    sim.shutdown("node-1");
    sim.advance("5s");
    sim.powerOff("node-1");
    sim.boot("node-1");
    sim.advance("1m");
    expect(web.container("app")).toMatchObject({
      ready: true,
      lastState: { terminated: { exitCode: 255, reason: "Unknown" } },
    });
  });
});

it("sends no signal in a shutdown that has no grace period", () => {
  const { sim } = started(pod());
  sim.shutdown("node-1");
  sim.advance("5s");
  expect(recordsOf(sim, "container.signaled")).toEqual([]);
  expect(timesOf(sim, "node.poweredOff")).toEqual([11]);
});

describe("a partitioned kubelet", () => {
  it("goes on restarting while the API shows stale status, and catches up when healed", () => {
    const { sim, web } = started(pod());
    sim.partition("node-1");
    sim.crash(web);
    sim.advance("20s");
    expect(recordsOf(sim, "container.started")).toHaveLength(2);
    expect(web).toMatchObject({ ready: true, restarts: 0 });
    sim.heal("node-1");
    expect(sim.runUntil(() => web.restarts === 1)).toBeLessThan(10_500);
  });

  it("keeps a force-deleted pod running until it hears of the delete", () => {
    const { sim, web } = started(pod());
    sim.partition("node-1");
    sim.delete(web, { force: true });
    sim.advance("1m");
    expect(recordsOf(sim, "container.exited")).toEqual([]);
    sim.heal("node-1");
    sim.advance("5s");
    expect(timesOf(sim, "container.exited")).toEqual([70.4]);
  });
});

it("has a new kubelet kill what the old one left and the API no longer knows", () => {
  const { sim, web } = started(pod(), { behavior: { onSigterm: "ignore" } });
  sim.restartKubelet("node-1");
  sim.delete(web, { force: true });
  sim.advance("10s");
  expect(timesOf(sim, "container.exited")).toEqual([13.2]);
});

it("lets a Node that is applied join the cluster", () => {
  const { sim, web } = started(pod(), { nodes: 0 });
  sim.apply({ apiVersion: "v1", kind: "Node", metadata: { name: "late" } });
  sim.runUntil(() => web.ready, { within: "10s" });
  expect(web.node).toBe("late");
});

it.for([
  ["boot", "node-1", 'Cannot boot node "node-1": it is running.'],
  ["heal", "node-1", 'Cannot heal node "node-1": it is not partitioned.'],
  ["powerOff", "node-9", 'There is no node "node-9". The nodes are: node-1.'],
])("refuses to %s %s, and changes nothing", ([fault, node, message]) => {
  const sim = new Simulation();
  const before = sim.trace;
  const error = thrownBy(() => sim[fault](node));
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(message);
  expect(sim.trace).toBe(before);
});

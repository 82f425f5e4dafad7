import { explain, type Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { claim, messages, pod, started, statefulSet, storageClass, volume, ZONED } from "./volumes-fixtures";

const NAME = "kubernetes.io/csi/disk.example.com^a";
const statusOf = (sim: Simulation, node: string) => sim.get(`node/${node}`).status;

/** A pod on node-1 has the volume, and one on node-2 wants it. */
function contended(options = {}, manifests: object[] = [volume("a"), claim()]) {
  const sim = started([...manifests, pod("old", { nodeName: "node-1" })], { nodes: 3, ...options });
  sim.apply(pod("new", { nodeName: "node-2" }));
  sim.advance("10s");
  return sim;
}

/** In whole seconds, or `Infinity` if not within an hour. */
function timeToStart(sim: Simulation, name = "new"): number {
  const from = sim.now;
  sim.advance("1h");
  const start = sim.trace.find(
    (record) => record.type === "container.started" && record.pod === name && record.at >= from,
  );
  return start ? Math.floor((start.at - from) / 1000) : Infinity;
}

describe("a ReadWriteOnce disk", () => {
  it("stays on its node until the pod there has stopped", () => {
    const sim = contended();
    expect(statusOf(sim, "node-1")).toMatchObject({ volumesAttached: [{ name: NAME }], volumesInUse: [NAME] });
    expect(statusOf(sim, "node-2").volumesAttached).toBeUndefined();
    expect(sim.pod("new").object.status.containerStatuses[0].state.waiting.reason).toBe("ContainerCreating");
    expect(messages(sim, "FailedAttachVolume")).toEqual([
      'Multi-Attach error for volume "a" Volume is already used by pod(s) old',
    ]);
    expect(explain(sim.pod("new"))).toContain("old keeps it on node-1");

    sim.delete("pod/old");
    expect(timeToStart(sim)).toBeOneOf([5, 6]);
    expect(statusOf(sim, "node-1").volumesAttached).toBeUndefined();
    expect(statusOf(sim, "node-1").volumesInUse).toBeUndefined();
  });

  it("is shared by the pods of one node", () => {
    const sim = started([claim(), pod("a"), pod("b")]);
    expect([sim.pod("a").ready, sim.pod("b").ready]).toEqual([true, true]);
  });

  it("waits for the unmount after a forced delete", () => {
    const sim = contended();
    sim.delete("pod/old", { gracePeriodSeconds: 0 });
    sim.advance("1s");
    expect(sim.pod("new").ready).toBe(false);
    expect(explain(sim.pod("new"))).toContain("whose kubelet has not reported it unmounted");
    expect(timeToStart(sim)).toBeLessThan(6);
  });

  it("stays in use over a restart of the kubelet", () => {
    const sim = contended();
    sim.restartKubelet("node-1");
    sim.advance("1m");
    expect(statusOf(sim, "node-1").volumesInUse).toEqual([NAME]);
  });

  it("takes as long to move as the latencies say", () => {
    const sim = contended({ latencies: { volumeAttach: "7s", volumeDetach: "20s" } });
    sim.delete("pod/old");
    expect(timeToStart(sim)).toBeOneOf([32, 33]);
  });

  const shared = { accessModes: ["ReadWriteMany"] };
  const driver = { apiVersion: "storage.k8s.io/v1", kind: "CSIDriver", metadata: { name: "disk.example.com" } };
  it.each([
    ["a hostPath volume", [volume("a", {}, { hostPath: { path: "/mnt" } }), claim()]],
    ["an NFS volume", [volume("a", {}, { nfs: { server: "nas", path: "/" } }), claim()]],
    ["a volume of an NFS driver", [volume("a", {}, { csi: { driver: "nfs.csi.k8s.io", volumeHandle: "a" } }), claim()]],
    ["a ReadWriteMany disk", [volume("a", shared), claim(shared)]],
    ["a driver that attaches nothing", [{ ...driver, spec: { attachRequired: false } }, volume("a"), claim()]],
  ])("differs from %s, which two nodes can mount", (_, manifests) => {
    expect(contended({}, manifests).pod("new").ready).toBe(true);
  });
});

describe("the disk of a lost node", () => {
  function lost(options = {}) {
    const sim = contended(options);
    sim.powerOff("node-1");
    sim.advance("2m");
    sim.delete("pod/old", { gracePeriodSeconds: 0 });
    return sim;
  }

  it("stays there for as long as its pod is terminating", () => {
    const sim = contended();
    sim.powerOff("node-1");
    expect(timeToStart(sim)).toBe(Infinity);
    expect(explain(sim.pod("new"))).toContain("or it is deleted by force");
  });

  it("is detached by force 6 minutes after the pod's object has gone", () => {
    const sim = lost();
    sim.advance("1s");
    expect(explain(sim.pod("new"))).toContain("It is detached by force at 8m30s");
    // The kubelet may be between two waits for the pod's volumes.
    const delay = timeToStart(sim);
    expect(delay).toBeGreaterThanOrEqual(359);
    expect(delay).toBeLessThan(377);
  });

  it("is not with disableForceDetachOnTimeout", () => {
    expect(timeToStart(lost({ controllerManager: { disableForceDetachOnTimeout: true } }))).toBe(Infinity);
  });

  it("waits the same 6 minutes if the Node is deleted", () => {
    const sim = lost();
    sim.delete("node/node-1");
    expect(timeToStart(sim)).toBeGreaterThanOrEqual(360);
    expect(sim.pod("new").ready).toBe(true);
  });

  it("is freed when the node boots again", () => {
    const sim = lost();
    sim.boot("node-1");
    expect(timeToStart(sim)).toBeLessThan(20);
  });

  it("is detached at once from a node that is out of service", () => {
    const sim = started([statefulSet()], { nodes: 2 });
    const { node } = sim.pod("web-0");
    sim.powerOff(node);
    sim.advance("2m");
    sim.patch(`node/${node}`, {
      spec: { taints: [{ key: "node.kubernetes.io/out-of-service", effect: "NoExecute" }] },
    });
    expect(timeToStart(sim, "web-0")).toBeLessThan(22);
  });

  it.each([
    ["1.24", true],
    ["1.25", false],
  ])("differs from that of a Ready node, which %s detaches by force: %s", (kubernetesVersion, isForced) => {
    const sim = started([volume("a"), claim()], { nodes: 2, kubernetesVersion });
    sim.behave({ onSigterm: "ignore" });
    sim.apply([
      pod("old", { nodeName: "node-1", terminationGracePeriodSeconds: 900 }),
      pod("new", { nodeName: "node-2" }),
    ]);
    sim.advance("10s");
    sim.delete("pod/old");
    sim.advance("5s");
    sim.delete("pod/old", { gracePeriodSeconds: 0 });
    expect(timeToStart(sim) < 400).toBe(isForced);
  });
});

describe("what is taken for granted of disks", () => {
  const disks = (replicas: number) => [
    storageClass(),
    statefulSet({ replicas, podManagementPolicy: "Parallel" }, { storageClassName: "fast" }),
  ];
  const doubts = (sim: Simulation) => sim.assumptions.flatMap(({ id, kind }) => (kind === "absent" ? [] : id));
  const csiNode = (name: string) => ({
    apiVersion: "storage.k8s.io/v1",
    kind: "CSINode",
    metadata: { name: "node-1" },
    spec: { drivers: [{ name, nodeID: "i-1", allocatable: { count: 2 } }] },
  });

  it.each([
    ["disk.example.com", 2, []],
    ["disk.example.com", 3, ["scheduling:web/attachLimit"]],
    ["other.example.com", 3, []],
    ["other.example.com", 17, ["volume:web/attachLimit"]],
  ])("with a limit of 2 for %s, %i on a node make %j", (driver, replicas, ids) => {
    expect(doubts(started([csiNode(driver), ...disks(replicas)]))).toEqual(ids);
  });

  it("finds the limit among a node's allocatable amounts", () => {
    const nodes = [{ allocatable: { "attachable-volumes-aws-ebs": "2" } }];
    expect(doubts(started(disks(3), { nodes }))).toEqual(["scheduling:web/attachLimit"]);
  });

  it.each([
    ["Immediate", ["volume:web/zone"]],
    ["WaitForFirstConsumer", []],
  ])("among zones, a class that binds as %s makes %j", (volumeBindingMode, ids) => {
    const manifests = [storageClass({ volumeBindingMode }), statefulSet({}, { storageClassName: "fast" })];
    expect(doubts(started(manifests, { nodes: ZONED }))).toEqual(ids);
  });
});

import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import { activePods, createdAt, daemonSet, images, messages, template } from "./manifests";

const version = (n: number, rollingUpdate = {}) =>
  daemonSet({ template: template(`example/app:${n}`), updateStrategy: { rollingUpdate } });
const nodesInUse = (sim) =>
  activePods(sim)
    .map(({ spec }) => spec.nodeName)
    .sort();
const taint = (effect) => ({ spec: { taints: [{ key: "gpu", effect }] } });

test("a pod runs on each node that fits, cordoned or not", () => {
  const nodes = [{ name: "a" }, { name: "b", unschedulable: true }, { name: "c", ...taint("NoSchedule").spec }];
  const sim = new Simulation({ nodes });
  sim.apply(daemonSet());
  sim.advance("10s");
  expect(nodesInUse(sim)).toEqual(["a", "b"]);
  expect(sim.get("daemonset/web").status).toMatchObject({ desiredNumberScheduled: 2, numberAvailable: 2 });
});

test("a new NoSchedule taint leaves the pod, and a label that no longer matches removes it", () => {
  const sim = new Simulation({ nodes: ["a", "b"].map((name) => ({ name, labels: { logs: "on" } })) });
  sim.apply(daemonSet({ template: template("example/app:1", { nodeSelector: { logs: "on" } }) }));
  sim.advance("10s");
  sim.patch("node/a", taint("NoSchedule"));
  sim.patch("node/b", { metadata: { labels: { logs: "off" } } });
  sim.advance("10s");
  expect(nodesInUse(sim)).toEqual(["a"]);
  expect(sim.get("daemonset/web").status).toMatchObject({ desiredNumberScheduled: 0, numberMisscheduled: 1 });
});

test("a lost node's pod is never evicted", () => {
  const sim = new Simulation({ nodes: 2 });
  sim.apply(daemonSet());
  sim.advance("10s");
  sim.powerOff("node-1");
  sim.advance("1h");
  expect(nodesInUse(sim)).toEqual(["node-1", "node-2"]);
  expect(sim.workload("daemonset/web").available).toBe(1);
});

test.each([
  [{}, { most: 6, fewest: 5 }],
  [{ maxUnavailable: "50%" }, { most: 6, fewest: 3 }],
  [
    { maxUnavailable: 0, maxSurge: 2 },
    { most: 8, fewest: 6 },
  ],
])("a rolling update with %j keeps within %j", (rollingUpdate, expected) => {
  const sim = new Simulation({ nodes: 6 });
  sim.behave({ listensAfter: "5s" });
  sim.apply(version(1, rollingUpdate));
  sim.advance("1m");
  const seen = { most: 0, fewest: 6 };
  sim.on("object.modified", () => {
    const ready = activePods(sim).filter(({ status }) => status.containerStatuses?.[0].ready);
    seen.most = Math.max(seen.most, images(sim).length);
    seen.fewest = Math.min(seen.fewest, ready.length);
  });
  sim.apply(version(2, rollingUpdate));
  sim.runUntil(() => sim.workload("daemonset/web").rolledOut, { within: "2m" });
  expect(seen).toEqual(expected);
  expect(images(sim)).toEqual(Array(6).fill("example/app:2"));
});

test("a broken version stops at one node, and the fix replaces it first", () => {
  const sim = new Simulation({ nodes: 3 });
  sim.behave({ match: { image: "*:666" }, listensAfter: "24h" });
  for (const n of [1, 666]) {
    sim.apply(version(n));
    sim.advance("5m");
  }
  expect(images(sim)).toEqual(["example/app:1", "example/app:1", "example/app:666"]);
  sim.apply(version(2));
  sim.advance("1m");
  expect(images(sim)).toEqual(Array(3).fill("example/app:2"));
});

test("pods that fail on a node are replaced under a back-off that doubles", () => {
  const sim = new Simulation();
  sim.on("object.added", ({ object }) => {
    if (object.kind === "Pod") sim.patch(`pod/${object.metadata.name}`, { status: { phase: "Failed" } });
  });
  sim.apply(daemonSet());
  sim.advance("1m");
  expect(createdAt(sim, "Pod")).toEqual([0, 0, 1, 3, 7, 15, 31]);
  expect(messages(sim, "FailedDaemonPod")[0]).toMatch(/^Found failed daemon pod default\/web-\w+ on node node-1/);
});

test("the pod that a graceful shutdown ended is replaced after the boot", () => {
  const sim = new Simulation({ nodes: 2, kubelet: { shutdownGracePeriod: "30s" } });
  sim.behave({ onSigterm: { exitAfter: "1s", code: 143 } });
  sim.apply(daemonSet());
  sim.advance("1m");
  sim.shutdown("node-1");
  sim.advance("2m");
  sim.boot("node-1");
  sim.advance("1m");
  expect(sim.list("pod").map(({ status }) => status.phase)).toEqual(["Running", "Running"]);
});

test("a pod that does not fit is told of its own node, and not of the others' taints", () => {
  const sim = new Simulation({ nodes: [{ allocatable: { cpu: "1" } }, taint("NoSchedule").spec] });
  const containers = [{ name: "app", image: "app", resources: { requests: { cpu: "2" } } }];
  sim.apply(daemonSet({ template: template("app", { containers }) }));
  sim.advance("10s");
  expect(messages(sim, "FailedScheduling")[0]).toContain(
    "1 Insufficient cpu, 1 node(s) didn't satisfy plugin(s) [NodeAffinity].",
  );
});

const SURGE = { maxSurge: 1, maxUnavailable: 0 };
const statusOf = (sim) => sim.get("daemonset/web").status;

function running(manifest, options = {}) {
  const sim = new Simulation({ nodes: ["a", "b", "c"].map((name) => ({ name })), ...options });
  sim.behave({ listensAfter: "2s" }, { match: { image: "*:666" }, listensAfter: "24h" });
  sim.apply(manifest);
  sim.advance("2m");
  return sim;
}

test.each([{}, SURGE])(
  "a rollout with %j deletes the old pod on a NoSchedule node, and makes no new one",
  (rolling) => {
    const sim = running(version(1, rolling));
    sim.patch("node/b", taint("NoSchedule"));
    sim.apply(version(2, rolling));
    sim.advance("1m");
    expect(nodesInUse(sim)).toEqual(["a", "c"]);
    expect(images(sim)).toEqual(["example/app:2", "example/app:2"]);
    expect(statusOf(sim)).toMatchObject({ desiredNumberScheduled: 2, numberMisscheduled: 0 });
  },
);

test("before 1.29 a surge waits for ever for a new pod on a NoSchedule node", () => {
  const sim = running(version(1, SURGE), { kubernetesVersion: "1.28.2" });
  sim.patch("node/b", taint("NoSchedule"));
  sim.apply(version(2, SURGE));
  sim.advance("10m");
  expect(activePods(sim).filter(({ status }) => status.phase === "Pending")).toHaveLength(1);
  expect(images(sim)).toContain("example/app:1");
});

test.each([
  ["1.33", 1],
  ["1.34", 0],
])("on %s, a new NoSchedule taint alone makes numberMisscheduled %i", (kubernetesVersion, count) => {
  const sim = running(version(1), { kubernetesVersion });
  sim.patch("node/b", taint("NoSchedule"));
  sim.advance("1m");
  expect(statusOf(sim).numberMisscheduled).toBe(count);
});

test("a pod that is terminating on a node which no longer fits counts against maxUnavailable", () => {
  const sim = new Simulation({ nodes: [{ name: "a", labels: { logs: "on" } }, { name: "b" }] });
  sim.behave({ onSigterm: { exitAfter: "20s" } });
  sim.apply(version(1));
  sim.advance("10s");
  sim.apply(daemonSet({ template: template("example/app:1", { nodeSelector: { logs: "on" } }) }));
  sim.advance("15s");
  expect(nodesInUse(sim)).toEqual(["a"]);
  expect(statusOf(sim).updatedNumberScheduled).toBeUndefined();
  sim.advance("1m");
  expect(statusOf(sim)).toMatchObject({ desiredNumberScheduled: 1, updatedNumberScheduled: 1 });
});

test.each([{}, SURGE])("OnDelete does not roll, though a rollingUpdate of %j is left over", (rolling) => {
  const sim = running(version(1, rolling));
  sim.patch("daemonset/web", { spec: { updateStrategy: { type: "OnDelete" }, template: template("example/app:2") } });
  sim.advance("10m");
  expect(new Set(images(sim))).toEqual(new Set(["example/app:1"]));
});

test("a pod that turns Ready while a look at minReadySeconds is due waits for the look after that", () => {
  const sim = new Simulation({ nodes: [{ name: "a" }, { name: "b", ...taint("NoSchedule").spec }] });
  sim.apply(daemonSet({ minReadySeconds: 60 }));
  sim.advance("10s");
  sim.patch("node/b", { spec: { taints: [] } });
  sim.advance("100s");
  expect(statusOf(sim)).toMatchObject({ numberReady: 2, numberAvailable: 1 });
  sim.advance("20s");
  expect(statusOf(sim).numberAvailable).toBe(2);
});

test("a DaemonSet that is being deleted writes no more status", () => {
  const sim = running({ ...version(1), metadata: { name: "web", finalizers: ["example.com/hold"] } });
  sim.delete("daemonset/web", { cascade: "foreground" });
  sim.advance("1m");
  expect(sim.list("pod")).toEqual([]);
  expect(statusOf(sim).numberReady).toBe(3);
});

test("a successor takes the pods of its predecessor's first template for its own", () => {
  const sim = running(version(1));
  sim.delete("daemonset/web", { cascade: "orphan" });
  sim.advance("1s");
  sim.apply(version(2));
  sim.advance("1m");
  expect(new Set(images(sim))).toEqual(new Set(["example/app:1"]));
  expect(statusOf(sim).updatedNumberScheduled).toBe(3);
});

test("a revision that is in use counts against revisionHistoryLimit", () => {
  const spec = (n: number) => ({
    template: template(`example/app:${n}`),
    revisionHistoryLimit: 1,
    updateStrategy: { type: "OnDelete" },
  });
  const sim = running(daemonSet(spec(1)));
  for (const n of [2, 3]) {
    sim.apply(daemonSet(spec(n)));
    sim.advance("1s");
  }
  expect(sim.list("controllerrevision").map(({ revision }) => revision)).toEqual([1, 3]);
});

test("a toleration of the user's keeps its place, and loses its time limit", () => {
  const notReady = { key: "node.kubernetes.io/not-ready", operator: "Exists", effect: "NoExecute" };
  const gpu = { key: "gpu", operator: "Exists" };
  const tolerations = [{ ...notReady, tolerationSeconds: 5 }, gpu];
  const sim = running(daemonSet({ template: template("example/app:1", { tolerations }) }));
  expect(activePods(sim)[0].spec.tolerations.slice(0, 2)).toEqual([notReady, gpu]);
});

test("a surge whose look at minReadySeconds gave way to an earlier one waits for the resync", () => {
  const spec = (n: number) => ({
    template: template(`example/app:${n}`),
    minReadySeconds: 60,
    updateStrategy: { rollingUpdate: { maxSurge: 3, maxUnavailable: 0 } },
  });
  const sim = running(daemonSet(spec(1)));
  sim.advance("2m");
  sim.apply(daemonSet(spec(2)));
  sim.advance("20s");
  const late = activePods(sim).find(({ spec }) => spec.containers[0].image === "example/app:2");
  sim.delete(`pod/${late.metadata.name}`);
  sim.advance("1h");
  expect(images(sim)).toContain("example/app:1");
  sim.advance("12h");
  expect(images(sim)).toEqual(Array(3).fill("example/app:2"));
});

import { explain } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import {
  claim,
  deployment,
  pod,
  started,
  statefulSet,
  storageClass,
  volume,
  ZONE,
  ZONED,
} from "../cluster/volumes-fixtures";

const containers = [{ name: "app", image: "app:1", resources: { requests: { cpu: "1" } } }];
const plain = (name: string, spec = {}) => pod(name, { containers, volumes: undefined, ...spec });
const term = (app: string) => ({ topologyKey: ZONE, labelSelector: { matchLabels: { app } } });
const web = (replicas: number, spec: object) =>
  deployment({ replicas, template: { metadata: { labels: { app: "web" } }, spec: { containers, ...spec } } });
const spread = (fields = {}) => ({
  topologySpreadConstraints: [{ ...term("web"), maxSkew: 1, whenUnsatisfiable: "DoNotSchedule", ...fields }],
});
const required = (kind: string, app: string) => ({
  affinity: { [kind]: { requiredDuringSchedulingIgnoredDuringExecution: [term(app)] } },
});

describe("a pod with no node", () => {
  it("is told that a drained zone still counts", () => {
    const sim = started([web(2, spread())], { nodes: ZONED });
    sim.drain("node-3");
    sim.advance("1m");
    expect(explain(sim, "deployment/web")).toContain("allows a skew of 1, and counts these pods: 0 in b, 1 in a.");
    expect(explain(sim, "deployment/web")).toContain("Every node of b is cordoned or tainted");
  });

  it.each([
    [spread(), 1, "needs nodes with that label, and there are none"],
    [spread({ minDomains: 3 }), ZONED, "With 2 domains and a minDomains of 3"],
    [required("podAffinity", "cache"), ZONED, "No pod that its required affinity asks for is on a node"],
    [required("podAntiAffinity", "web"), ZONED, "Its required anti-affinity keeps it away from pods web-"],
  ])("is told what stands behind %j", (spec, nodes, text) => {
    expect(explain(started([web(3, spec)], { nodes }), "deployment/web")).toContain(text);
  });

  it("is told of the victim that it waits for", () => {
    const sim = started([plain("low")], { nodes: [{ allocatable: { cpu: "1" } }] });
    sim.apply(plain("high", { priorityClassName: "system-cluster-critical" }));
    sim.advance("1s");
    expect(explain(sim.pod("high"))).toContain("waits for pod low to leave node-1, with up to 30s of grace");
  });

  it("is told that a Released volume is not free", () => {
    const local = storageClass({
      provisioner: "kubernetes.io/no-provisioner",
      volumeBindingMode: "WaitForFirstConsumer",
    });
    const ofClass = { storageClassName: "fast" };
    const sim = started([local, volume("disk", ofClass), claim(ofClass), pod("old")]);
    sim.delete("pod/old");
    sim.delete("pvc/data");
    sim.advance("1m");
    sim.apply([claim(ofClass), pod("new")]);
    sim.advance("1m");
    expect(explain(sim.pod("new"))).toContain("Available in its class: no volume.");
    expect(explain(sim.pod("new"))).toContain("until its claimRef is removed: disk.");
  });
});

describe("a StatefulSet", () => {
  it("does not tell of a wait that is over", () => {
    const sim = started([statefulSet()]);
    sim.drain("node-1");
    sim.advance("1s");
    expect(explain(sim, "statefulset/web")).toContain("waits until its object has gone");
    sim.advance("1m");
    expect(explain(sim, "statefulset/web")).not.toContain("waits until its object has gone");
  });

  it("tells of a quota on storage, with no word of pods", () => {
    const hard = { "requests.storage": "1Gi" };
    const quota = { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "team" }, spec: { hard } };
    const text = explain(started([quota, statefulSet({ replicas: 2 })]), "statefulset/web");
    expect(text).toContain("shows 1Gi of 1Gi requests.storage used.");
    expect(text).not.toContain("goes no further");
  });
});

it("a Namespace tells of the pod on a lost node before the claims that it holds", () => {
  const options = { namespace: "shop", nodes: 2, kubernetesVersion: "1.30" };
  const sim = started([claim(), pod("db", { nodeName: "node-1" })], options);
  sim.powerOff("node-1");
  sim.delete("namespace/shop");
  sim.advance("10m");
  expect(explain(sim, "namespace/shop")).toMatch(/waiting for pod\/db .*Its node node-1 has been off/s);
});

it("a pod that waits for a disk tells which node has it, even with no trace", () => {
  const sim = started([claim(), pod("old", { nodeName: "node-1" })], { nodes: 2, trace: "off" });
  sim.apply(pod("new", { nodeName: "node-2" }));
  sim.advance("2h");
  expect(explain(sim.pod("new"))).toContain("Node node-1 still has it");
});

it("a budget tells what it allows", () => {
  const spec = { minAvailable: 2, selector: { matchLabels: { app: "web" } } };
  const budget = { apiVersion: "policy/v1", kind: "PodDisruptionBudget", metadata: { name: "web" }, spec };
  expect(explain(started([web(2, {}), budget]), "pdb/web")).toContain(
    "It allows 0 disruptions: it wants 2 of 2 pods healthy, and has 2.",
  );
});

it("a Job that a preemption failed tells of that pod, and not of its replacement", () => {
  const spec = { backoffLimit: 0, template: { spec: { containers, restartPolicy: "Never" } } };
  const sim = started([claim()], { kubernetesVersion: "1.21", nodes: [{ allocatable: { cpu: "1" } }] });
  sim.behave({ exit: { after: "1h", code: 0 }, onSigterm: { exitAfter: "1s", code: 143 } });
  sim.apply({ apiVersion: "batch/v1", kind: "Job", metadata: { name: "work" }, spec });
  sim.advance("1m");
  sim.apply(plain("high", { priorityClassName: "system-cluster-critical" }));
  sim.advance("1m");
  expect(explain(sim, "job/work")).toMatch(/Job work failed.*The scheduler preempted it/s);
});

import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import {
  activePods,
  barePod,
  condition,
  createdAt,
  deployment,
  messages,
  names,
  replicaSet,
  template,
} from "./manifests";

const quota = (pods: number) => ({
  apiVersion: "v1",
  kind: "ResourceQuota",
  metadata: { name: "team" },
  spec: { hard: { pods: String(pods) } },
});

test("a deleted pod is replaced at once, while it is still terminating", () => {
  const sim = new Simulation();
  sim.behave({ onSigterm: "ignore" });
  sim.apply(replicaSet({ replicas: 2 }));
  sim.advance("10s");
  sim.delete(`pod/${names(sim, "pod")[0]}`);
  sim.advance("5s");
  expect(sim.list("pod")).toHaveLength(3);
  expect(sim.get("replicaset/web").status).toMatchObject({ replicas: 2, readyReplicas: 2, availableReplicas: 2 });
});

test("a ReplicaSet adopts a matching pod, and replaces one whose label is taken away", () => {
  const sim = new Simulation();
  sim.apply([barePod("stray"), replicaSet({ replicas: 2 })]);
  sim.advance("5s");
  expect(sim.list("pod")).toHaveLength(2);
  expect(sim.get("pod/stray").metadata.ownerReferences).toMatchObject([{ kind: "ReplicaSet", controller: true }]);

  sim.patch("pod/stray", { metadata: { labels: { app: "debug" } } });
  sim.advance("5s");
  expect(sim.list("pod")).toHaveLength(3);
  expect(sim.get("pod/stray").metadata.ownerReferences).toBeUndefined();
});

test("a matching pod that arrives later is adopted and, being one too many, deleted", () => {
  const sim = new Simulation();
  sim.apply(replicaSet());
  sim.advance("10s");
  sim.apply(barePod("stray"));
  sim.advance("10s");
  expect(sim.get("pod/stray")).toBeUndefined();
  expect(sim.list("pod")).toHaveLength(1);
});

test("scaling down takes the pod that is not ready, then the cheapest, then the newest", () => {
  const sim = new Simulation();
  sim.apply(replicaSet({ replicas: 3 }));
  sim.advance("1h");
  sim.apply(replicaSet({ replicas: 4 }));
  sim.advance("10s");
  const [kept, cheap, hung, newest] = names(sim, "pod");
  sim.patch(`pod/${cheap}`, { metadata: { annotations: { "controller.kubernetes.io/pod-deletion-cost": "-1" } } });
  sim.crash(hung, { code: 1 });
  sim.behave({ listensAfter: "1h" });
  sim.advance("10s");

  const left = [3, 2, 1].map((replicas) => {
    sim.apply(replicaSet({ replicas }));
    sim.advance("1s");
    return activePods(sim).map(({ metadata }) => metadata.name);
  });
  expect(left).toEqual([[kept, cheap, newest], [kept, newest], [kept]]);
});

test("a large Deployment that scales down step by step stays spread over its nodes", () => {
  const sim = new Simulation({ nodes: 20, trace: "off" });
  for (let replicas = 200; replicas >= 40; replicas--) {
    sim.apply(deployment({ replicas }));
    sim.advance("5s");
    expect(activePods(sim)).toHaveLength(replicas);
  }
  const load = names(sim, "node").map((node) => activePods(sim).filter(({ spec }) => spec.nodeName === node).length);
  expect(load).toEqual(Array(20).fill(2));
});

test("freed quota does not wake a ReplicaSet: it waits out its back-off", () => {
  const sim = new Simulation();
  sim.apply([quota(1), replicaSet({ replicas: 2 })]);
  sim.advance("10m");
  expect(condition(sim, "replicaset/web", "ReplicaFailure")).toMatchObject({ status: "True", reason: "FailedCreate" });
  sim.apply(quota(2));
  sim.advance("5s");
  expect(sim.list("pod")).toHaveLength(1);
  sim.advance("1000s");
  expect(sim.list("pod")).toHaveLength(2);
  expect(condition(sim, "replicaset/web", "ReplicaFailure")).toBeUndefined();
});

test("pods that are lost as soon as they are made are replaced at the client's 20 a second", () => {
  const sim = new Simulation();
  sim.on("object.added", ({ object }) => {
    if (object.kind === "Pod") sim.delete(`pod/${object.metadata.name}`, { gracePeriodSeconds: 0 });
  });
  sim.apply(replicaSet({ template: template("example/app:1", { nodeSelector: { no: "such-node" } }) }));
  sim.advance("10s");
  // The first pod, a burst of 30, and 20 for each second.
  expect(createdAt(sim, "Pod")).toHaveLength(1 + 30 + 200);
});

test("a pod is available only after minReadySeconds", () => {
  const sim = new Simulation();
  sim.apply(replicaSet({ minReadySeconds: 20 }));
  sim.advance("19s");
  expect(sim.get("replicaset/web").status.readyReplicas).toBe(1);
  expect(sim.get("replicaset/web").status.availableReplicas).toBeUndefined();
  sim.advance("6s");
  expect(sim.get("replicaset/web").status.availableReplicas).toBe(1);
});

test("between pods that are otherwise alike, scaling down takes the one whose sidecar has restarted more", () => {
  const sidecar = { name: "proxy", image: "example/proxy:1", restartPolicy: "Always" };
  for (const crashing of [0, 1]) {
    const sim = new Simulation();
    sim.behave({ listensAfter: "24h" });
    sim.apply(replicaSet({ replicas: 2, template: template("example/app:1", { initContainers: [sidecar] }) }));
    sim.advance("10s");
    const { name } = activePods(sim)[crashing].metadata;
    sim.crash(`pod/${name}`, { container: "proxy" });
    sim.advance("1m");
    sim.patch("replicaset/web", { spec: { replicas: 1 } });
    sim.advance("1s");
    expect(messages(sim, "SuccessfulDelete")).toEqual([`Deleted pod: ${name}`]);
  }
});

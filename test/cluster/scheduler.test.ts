import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { assumed, conditionOf, container, deployment, eventsOf, pod, priorityClass, requesting } from "./manifests";

const nodeOf = (sim, name) => sim.get(`pod/${name}`).spec.nodeName;
const whyPending = (sim, name) => conditionOf(sim, `pod/${name}`, "PodScheduled").message;
const placesOf = (sim, app) =>
  sim
    .list("pod")
    .filter(({ metadata }) => metadata.labels.app === app)
    .map(({ spec }) => spec.nodeName ?? "none")
    .sort();
const avoiding = (app, topologyKey = "kubernetes.io/hostname") => ({
  affinity: {
    podAntiAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey, labelSelector: { matchLabels: { app } } }],
    },
  },
});

describe("placing", () => {
  it("binds a pod at once, and says so", () => {
    const sim = new Simulation();
    sim.apply(pod("web"));
    sim.advance(0);
    expect(conditionOf(sim, "pod/web", "PodScheduled").status).toBe("True");
    expect(eventsOf(sim, "Scheduled")).toEqual(["Successfully assigned default/web to node-1"]);
  });

  it("spreads replicas over nodes before it looks at their load", () => {
    const sim = new Simulation({ nodes: 2 });
    sim.apply(["a", "b", "c"].map((name) => pod(name, { nodeName: "node-1" })));
    sim.apply([deployment("web", 2), pod("single")]);
    sim.advance("5s");
    expect(placesOf(sim, "web")).toEqual(["node-1", "node-2"]);
    expect(nodeOf(sim, "single")).toBe("node-2");
  });

  it("counts a terminating pod until it has ended, and then retries", () => {
    const sim = new Simulation({ nodes: [{ name: "small", allocatable: { cpu: "1" } }] });
    sim.behave({ onSigterm: { exitAfter: "10s" } });
    sim.apply([pod("first", requesting({ cpu: "600m" })), pod("second", requesting({ cpu: "600m" }))]);
    sim.advance("5s");
    expect(whyPending(sim, "second")).toBe(
      "0/1 nodes are available: 1 Insufficient cpu. no new claims to deallocate, " +
        "preemption: 0/1 nodes are available: 1 No preemption victims found for incoming pod.",
    );
    sim.delete("pod/first");
    sim.advance("9s");
    expect(nodeOf(sim, "second")).toBeUndefined();
    sim.advance("4s");
    expect(nodeOf(sim, "second")).toBe("small");
  });

  it("has no bound on the default node's resources, but no GPU on a node that lists its cpu", () => {
    const gpu = pod("gpu", container({ resources: { limits: { "nvidia.com/gpu": "1" } } }));
    const unbounded = new Simulation();
    const bounded = new Simulation({ nodes: [{ name: "small", allocatable: { cpu: "1" } }] });
    for (const sim of [unbounded, bounded]) {
      sim.apply(gpu);
      sim.advance(0);
    }
    expect(nodeOf(unbounded, "gpu")).toBe("node-1");
    expect(whyPending(bounded, "gpu")).toContain("1 Insufficient nvidia.com/gpu.");
  });

  it("stops at 110 pods a node", () => {
    const sim = new Simulation();
    sim.apply(deployment("web", 112));
    sim.advance("5s");
    expect(placesOf(sim, "web").filter((node) => node === "none")).toHaveLength(2);
    expect(eventsOf(sim, "FailedScheduling")).toEqual(Array(2).fill(expect.stringContaining("1 Too many pods.")));
  });

  it("gives a host port to one pod of each node", () => {
    const sim = new Simulation({ nodes: 2 });
    sim.apply(deployment("web", 3, container({ ports: [{ containerPort: 80, hostPort: 80 }] })));
    sim.advance("5s");
    expect(placesOf(sim, "web")).toEqual(["node-1", "node-2", "none"]);
  });

  it.each([
    ["1.21", "1 node(s) had taint {gpu: yes}, that the pod didn't tolerate, 1 node(s) were unschedulable."],
    ["1.29", "1 node(s) had untolerated taint {gpu: yes}, 1 node(s) were unschedulable. preemption: "],
    ["1.34", "1 node(s) had untolerated taint(s), 1 node(s) were unschedulable. no new claims to deallocate, "],
  ])("words its refusal as %s does, and retries when a node is uncordoned", (kubernetesVersion, words) => {
    const taints = [{ key: "gpu", value: "yes", effect: "NoSchedule" }];
    const nodes = [
      { name: "tainted", taints },
      { name: "cordoned", unschedulable: true },
    ];
    const sim = new Simulation({ kubernetesVersion, nodes });
    sim.apply(pod("web"));
    sim.advance("1s");
    expect(whyPending(sim, "web")).toContain(`0/2 nodes are available: ${words}`);
    sim.patch("node/cordoned", { spec: { unschedulable: false } });
    sim.advance(0);
    expect(nodeOf(sim, "web")).toBe("cordoned");
  });

  it("holds a pod back until its gates are lifted", () => {
    const sim = new Simulation();
    sim.apply(pod("web", { schedulingGates: [{ name: "example.com/approval" }] }));
    sim.advance("1m");
    expect(conditionOf(sim, "pod/web", "PodScheduled").reason).toBe("SchedulingGated");
    sim.patch("pod/web", { spec: { schedulingGates: null } });
    sim.advance(0);
    expect(nodeOf(sim, "web")).toBe("node-1");
  });

  it("gives the last place to the pod of higher priority", () => {
    const sim = new Simulation({ nodes: [{ name: "small", allocatable: { pods: "1" } }] });
    sim.apply([priorityClass("high", 10), pod("plain"), pod("urgent", { priorityClassName: "high" })]);
    sim.advance(0);
    expect([nodeOf(sim, "plain"), nodeOf(sim, "urgent")]).toEqual([undefined, "small"]);
  });
});

describe("anti-affinity", () => {
  it("allows one replica in each zone", () => {
    const nodes = ["a1", "a2", "a3", "b1"].map((name) => ({ name, labels: { zone: name[0] } }));
    const sim = new Simulation({ nodes });
    sim.apply(deployment("web", 3, avoiding("web", "zone")));
    sim.advance("5s");
    expect(placesOf(sim, "web")).toEqual(["a1", "b1", "none"]);
  });

  it("also binds the pods that a term selects", () => {
    const sim = new Simulation();
    sim.apply([pod("loner", avoiding("web")), pod("web")]);
    sim.advance("5s");
    expect(whyPending(sim, "web")).toContain("1 node(s) didn't satisfy existing pods anti-affinity rules.");
    sim.delete("pod/loner");
    sim.advance("5s");
    expect(nodeOf(sim, "web")).toBe("node-1");
  });
});

describe("what is not modelled", () => {
  it("owns up once for all the replicas of a workload", () => {
    const sim = new Simulation();
    const resourceClaims = [{ name: "gpu", resourceClaimName: "gpu" }];
    sim.apply(deployment("web", 3, { schedulerName: "volcano", resourceClaims }));
    sim.advance("5s");
    expect(assumed(sim, "scheduling")).toEqual(["scheduling:web/schedulerName", "scheduling:web/resourceClaims"]);
  });
});

it.each([
  ["1.18", "didn't match node selector."],
  ["1.20", "didn't match Pod's node affinity."],
  ["1.21", "didn't match Pod's node affinity/selector."],
])("on %s, a node that the pod does not select %s", (kubernetesVersion, wording) => {
  const sim = new Simulation({ kubernetesVersion });
  sim.apply(pod("web", { nodeSelector: { disk: "ssd" } }));
  sim.advance("1s");
  expect(whyPending(sim, "web")).toContain(wording);
});

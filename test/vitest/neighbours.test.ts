// A guess about one pod blocks the matchers of each pod that it can decide, and of no other.
import { AssumptionError, explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";
import { http } from "../fixtures";

const STOPS = { onSigterm: { exitAfter: "0s" } };
const cpu = (amount) => ({ resources: { requests: { cpu: amount } } });
const specOf = (container = {}, spec = {}) => ({ containers: [{ name: "app", image: "app", ...container }], ...spec });

const pod = (name, container = {}, spec = {}, labels = { app: name }) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, labels },
  spec: specOf(container, spec),
});

const workload = (kind, name, container = {}, spec = {}, podSpec = {}) => ({
  apiVersion: "apps/v1",
  kind,
  metadata: { name },
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: specOf(container, podSpec) },
    ...spec,
  },
});

const job = (name, container = {}, spec = {}) => ({
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name },
  spec: { template: { spec: specOf(container, { restartPolicy: "Never" }) }, ...spec },
});

const priorityClass = (name, value) => ({
  apiVersion: "scheduling.k8s.io/v1",
  kind: "PriorityClass",
  metadata: { name },
  value,
});

const quota = (hard) => ({ apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "team" }, spec: { hard } });

/** Nodes of 2 CPUs each. */
const cluster = (count = 1, options = {}) =>
  new Simulation({
    nodes: Array.from({ length: count }, (_, i) => ({ name: `node-${i + 1}`, allocatable: { cpu: "2" } })),
    ...options,
  });

/** Applies each manifest in turn, 10 s apart. */
function given(sim, ...manifests) {
  for (const manifest of manifests) {
    sim.apply(manifest);
    sim.advance("10s");
  }
  return sim;
}

/** The ids of the guesses that block the assertion. If none does, it must pass. */
function blockers(assertion: () => void): string[] {
  try {
    assertion();
    return [];
  } catch (error) {
    if (error instanceof AssumptionError) return error.assumptions.map(({ id }) => id).sort();
    throw error;
  }
}
const ofStaying = (sim, name = "web") => blockers(() => expect(sim.pod(name)).toStayReadyFor("1m"));
const ofStarting = (sim, name = "web") => blockers(() => expect(sim.pod(name)).toBecomeReadyWithin("10s"));

describe("a later question", () => {
  const unknown = { priorityClassName: "batch" };

  it.each(["changes", "off"])("sees a pod that has come since the first, with the trace %s", (trace) => {
    const sim = given(cluster(1, { trace }), pod("web", cpu(2)), pod("idle", { readinessProbe: http() }));
    expect(ofStaying(sim)).toEqual([]);
    given(sim, pod("job", cpu(1), unknown));
    expect(ofStaying(sim)).toEqual(["priorityClass:job/batch"]);
  });

  it("finds again what the first found, and not what has been accepted since", () => {
    const sim = given(cluster(), workload("Deployment", "web", cpu(1), { replicas: 2 }), pod("job", cpu(1), unknown));
    given(sim, pod("idle", { readinessProbe: http() }));
    const ofEach = () => sim.workload("deployment/web").pods.map(({ name }) => ofStaying(sim, name));
    expect(ofEach()).toEqual([["priorityClass:job/batch"], ["priorityClass:job/batch"]]);
    sim.accept("priorityClass:job/batch");
    expect(ofEach()).toEqual([[], []]);
  });
});

describe("a PriorityClass that was not applied", () => {
  const unknown = { priorityClassName: "batch" };

  it("blocks a pod that its pod might preempt", () => {
    const sim = given(cluster(), pod("web", cpu(2)), pod("job", cpu(1), unknown));
    expect(ofStaying(sim)).toEqual(["priorityClass:job/batch"]);
    expect(explain(sim.pod("web"))).toContain("This rests on the guess priorityClass:job/batch");
    expect(blockers(() => expect(sim.pod("web")).not.toHaveEvent("Preempted"))).toEqual(["priorityClass:job/batch"]);
    expect(blockers(() => expect(sim.pod("web")).not.toHaveRestarted())).toEqual([]);
    sim.accept("priorityClass:*");
    expect(ofStaying(sim)).toEqual([]);
  });

  it("blocks that pod's workload and its traffic, and a pod that needs it", () => {
    const sim = cluster();
    sim.behave({ listensAfter: 0 }, { match: { pod: "client" }, needs: [{ service: "web", for: ["start"] }] });
    const service = {
      apiVersion: "v1",
      kind: "Service",
      metadata: { name: "web" },
      spec: { selector: { app: "web" }, ports: [{ port: 80 }] },
    };
    given(sim, [workload("Deployment", "web", cpu(2)), service], pod("client"));
    const traffic = sim.traffic("service/web", { rate: 1, routingLag: 0, requestTakes: 0 });
    given(sim, pod("job", cpu(1), unknown));
    const ids = ["priorityClass:job/batch"];
    expect(blockers(() => expect(sim.workload("deployment/web")).toKeepReady(1, "1m"))).toEqual(ids);
    expect(blockers(() => expect(traffic).toHaveFailedNoRequest())).toEqual(ids);
    expect(ofStaying(sim, "client")).toEqual(ids);
  });

  it("blocks its own pod, which one that waits might preempt", () => {
    expect(ofStaying(given(cluster(), pod("web", cpu(2), unknown), pod("job", cpu(1))))).toEqual([
      "priorityClass:web/batch",
    ]);
  });

  it("blocks a pod that waits, and might preempt its pod", () => {
    const sim = given(cluster(), pod("job", cpu(2), unknown), pod("web", cpu(1)));
    expect(blockers(() => expect(sim.pod("web")).not.toBeReady())).toEqual(["priorityClass:job/batch"]);
  });

  it("blocks a pod that might have been preempted in its place", () => {
    const sim = cluster();
    sim.behave({ match: { pod: "job" }, ...STOPS });
    const web = pod("web", cpu(1), { priorityClassName: "low" });
    const urgent = pod("urgent", cpu(1), { priorityClassName: "high" });
    given(sim, [priorityClass("low", 10), priorityClass("high", 99), web, pod("job", cpu(1), unknown)], urgent);
    expect(
      sim
        .list("pod")
        .map(({ metadata }) => metadata.name)
        .sort(),
    ).toEqual(["urgent", "web"]);
    expect(ofStaying(sim)).toEqual(["priorityClass:job/batch"]);
  });

  it.each([
    ["there is room for both", [pod("web", cpu(1)), pod("job", cpu(1), unknown)]],
    ["its pod fits on no node", [pod("web", cpu(2)), pod("job", cpu(3), unknown)]],
    ["its pod is for other nodes", [pod("web", cpu(2)), pod("job", cpu(1), { ...unknown, nodeSelector: { a: "b" } })]],
    ["its pod never preempts", [pod("web", cpu(2)), pod("job", cpu(1), { ...unknown, preemptionPolicy: "Never" })]],
    ["the pod holds nothing that is short", [pod("web"), pod("big", cpu(2)), pod("job", cpu(1), unknown)]],
    ["both have that class", [pod("web", cpu(2), unknown), pod("job", cpu(1), unknown)]],
    [
      "the pod is critical",
      [pod("web", cpu(2), { priorityClassName: "system-node-critical" }), pod("job", cpu(1), unknown)],
    ],
  ])("blocks nothing when %s", (_, manifests) => {
    expect(ofStaying(given(cluster(), ...manifests))).toEqual([]);
  });
});

describe("a guessed stop", () => {
  const port = { ports: [{ containerPort: 80, hostPort: 80 }] };
  const term = { labelSelector: { matchLabels: { app: "old" } }, topologyKey: "kubernetes.io/hostname" };
  const apart = { affinity: { podAntiAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [term] } } };
  const CONFLICTS = [
    ["room", pod("old", cpu(2)), pod("web", cpu(1))],
    ["host port", pod("old", port), pod("web", port)],
    ["domain", pod("old"), pod("web", {}, apart)],
  ];

  function replace(sim, old, next, pause = "5s") {
    given(sim, old).delete("pod/old");
    sim.advance(pause);
    sim.apply(next);
    return sim;
  }

  it.each(CONFLICTS)("blocks a pod that takes over its %s within the grace period", (_, old, next) => {
    expect(ofStarting(replace(cluster(), old, next))).toEqual(["sigterm:old/app"]);
  });

  it.each(CONFLICTS)("blocks none that comes for its %s later, or has another node to go to", (_, old, next) => {
    expect(ofStarting(replace(cluster(), old, next, "1m"))).toEqual([]);
    expect(ofStarting(replace(cluster(2), old, next))).toEqual([]);
  });

  it("blocks none that fits beside it", () => {
    expect(ofStarting(replace(cluster(), pod("old", cpu(1)), pod("web", cpu(1))))).toEqual([]);
  });

  it("blocks the second of two pods that need its node and the only other", () => {
    const sim = given(replace(cluster(2), pod("old", cpu(2)), pod("first", cpu(2)), "3s"));
    sim.advance("1s");
    sim.apply(pod("web", cpu(2)));
    expect(ofStarting(sim)).toEqual(["sigterm:old/app"]);
  });

  it("blocks no more once the pod has been Ready for longer than it could have waited", () => {
    const sim = replace(cluster(), pod("old", cpu(2)), pod("web", cpu(1)));
    sim.advance("20s");
    expect(ofStaying(sim)).toEqual(["sigterm:old/app"]);
    expect(ofStaying(sim)).toEqual([]);
  });

  it("blocks with a hook that cannot be read, too", () => {
    const sim = cluster();
    sim.behave(STOPS);
    const hook = { lifecycle: { preStop: { exec: { command: ["/bin/drain"] } } } };
    expect(ofStarting(replace(sim, pod("old", { ...cpu(2), ...hook }), pod("web", cpu(1))))).toEqual([
      "hook:old/app/preStop",
    ]);
  });

  it("blocks without a trace to tell where the pod was, but only a pod that can be kept out", () => {
    const run = (container) => replace(cluster(1, { trace: "off" }), pod("old", cpu(2)), pod("web", container));
    expect([ofStarting(run(cpu(1))), ofStarting(run({}))]).toEqual([["sigterm:old/app"], []]);
  });

  describe.each(["changes", "off"])("with the trace %s", (trace) => {
    it.each([
      [1, []],
      [2, ["sigterm:old/app"]],
    ])("having held %i of 2 CPUs, blocks a pod that needs 1 by %j", (held, ids) => {
      const sim = given(cluster(1, { trace }), workload("Deployment", "old", cpu(held)));
      sim.delete("deployment/old");
      sim.advance("5s");
      sim.apply(pod("web", cpu(1)));
      expect(ofStarting(sim)).toEqual(ids);
    });

    it.each([
      ["1", ["sigterm:old/app"]],
      ["2", []],
    ])("under a quota of %s pods, blocks a pod by %j", (pods, ids) => {
      const sim = given(new Simulation({ trace }), quota({ pods }), pod("old"));
      sim.delete("pod/old");
      sim.advance("5s");
      sim.apply(pod("web"));
      expect(ofStarting(sim)).toEqual(ids);
    });

    it("does not block a pod that came after its grace period", () => {
      const sim = given(cluster(1, { trace }), pod("old", cpu(2)));
      sim.delete("pod/old");
      sim.advance("1m");
      sim.apply(pod("web", cpu(1)));
      expect(ofStarting(sim)).toEqual([]);
    });
  });

  it.each([
    ["5s", ["sigterm:old/app"]],
    ["2m", []],
  ])("among more pods than are kept without a trace, blocks a pod that comes %s later by %j", (later, ids) => {
    const sim = given(cluster(11, { trace: "off" }), workload("Deployment", "old", {}, { replicas: 1010 }));
    sim.advance("2m");
    sim.delete("deployment/old");
    sim.runUntil(() => sim.list("pod").length === 0);
    sim.advance(later);
    sim.apply(pod("web", cpu(1)));
    expect(ofStarting(sim)).toEqual(ids);
  });

  it("blocks the pod that preempted it, and not a bystander", () => {
    const sim = cluster();
    const bystander = pod("other", cpu(1), { priorityClassName: "low" });
    given(sim, [priorityClass("low", 10), priorityClass("high", 99), pod("old", cpu(1)), bystander]);
    sim.apply(pod("web", cpu(1), { priorityClassName: "high" }));
    expect(ofStarting(sim)).toEqual(["sigterm:old/app"]);
    expect(ofStaying(sim, "other")).toEqual([]);
  });

  it.each([
    ["1", ["sigterm:old/app"]],
    ["2", []],
  ])("under a quota of %s pods, blocks a workload by %j", (pods, ids) => {
    const sim = replace(given(new Simulation(), quota({ pods })), pod("old"), workload("Deployment", "web"));
    expect(blockers(() => expect(sim.workload("deployment/web")).toRollOutWithin("1m"))).toEqual(ids);
  });

  it("blocks its successor in a StatefulSet", () => {
    const sim = given(new Simulation(), workload("StatefulSet", "web"));
    sim.delete("pod/web-0");
    sim.advance("10s");
    expect(blockers(() => expect(sim.pod("web-0")).toBeReady())).toEqual(["sigterm:web/app"]);
    sim.advance("1m");
    expect(blockers(() => expect(sim.pod("web-0")).toBeReady())).toEqual([]);
  });

  it.each([
    ["Recreate", ["sigterm:web/app"]],
    ["RollingUpdate", []],
  ])("under the strategy %s, blocks the new pod by %j", (type, ids) => {
    const sim = given(new Simulation(), workload("Deployment", "web", {}, { strategy: { type } }));
    sim.rolloutRestart("deployment/web");
    sim.advance("10s");
    expect(blockers(() => expect(sim.workload("deployment/web").pods[0]).toBeReady())).toEqual(ids);
  });
});

describe("a guessed boot", () => {
  const probed = { readinessProbe: http() };
  const budget = (tier) => ({
    apiVersion: "policy/v1",
    kind: "PodDisruptionBudget",
    metadata: { name: "pair" },
    spec: { minAvailable: 1, selector: { matchLabels: { tier } } },
  });

  function pair(peerTier, peer = probed) {
    const sim = new Simulation({ nodes: 2 });
    sim.behave(STOPS);
    const web = pod("web", {}, { nodeName: "node-1" }, { tier: "a" });
    return given(sim, [budget("a"), web, pod("peer", peer, { nodeName: "node-2" }, { tier: peerTier })]);
  }

  it.each(["evict", "drain"])("blocks a pod that shares its budget, once there is an attempt to %s", (step) => {
    const sim = pair("a");
    const web = sim.pod("web");
    expect(ofStaying(sim)).toEqual([]);
    if (step === "evict") sim.evict(web);
    else sim.drain("node-1");
    expect(blockers(() => expect(web).not.toStayReadyFor("1m"))).toEqual(["boot:peer/app"]);
    expect(blockers(() => expect(web).toHaveStoppedGracefully())).toEqual([]);
  });

  it("blocks none through a pod outside the budget, or one whose boot does not show", () => {
    const [refused, allowed] = [pair("b"), pair("a", {})];
    for (const sim of [refused, allowed]) sim.drain("node-1");
    expect(ofStaying(refused)).toEqual([]);
    expect(blockers(() => expect(allowed.pod("web")).not.toStayReadyFor("1m"))).toEqual([]);
  });

  it.each([
    ["OrderedReady", "web-1", "web-0", ["boot:web/app"]],
    ["OrderedReady", "web-0", "web-1", []],
    ["Parallel", "web-1", "web-0", []],
  ])("in a %s StatefulSet, blocks %s for %s by %j", (podManagementPolicy, declared, _, ids) => {
    const sim = new Simulation();
    sim.behave({ match: { pod: declared }, listensAfter: 0 });
    given(sim, workload("StatefulSet", "web", probed, { replicas: 2, podManagementPolicy })).advance("30s");
    expect(ofStaying(sim, declared)).toEqual(ids);
  });

  it("blocks the old pod that a rollout deletes for it", () => {
    const sim = new Simulation();
    sim.behave(STOPS, { match: { image: "app:1" }, listensAfter: 0 });
    given(sim, workload("Deployment", "web", { ...probed, image: "app:1" })).advance("10s");
    const [old] = sim.workload("deployment/web").pods;
    sim.apply(workload("Deployment", "web", { ...probed, image: "app:2" }));
    expect(blockers(() => expect(old).not.toStayReadyFor("1m"))).toEqual(["boot:web/app"]);
  });
});

describe("a guessed exit", () => {
  it.each([
    [2, ["exit:batch/app"]],
    [1, []],
  ])("of a Job's pod with %i CPUs blocks a later pod by %j", (size, ids) => {
    const sim = given(cluster(), job("batch", cpu(size)));
    sim.advance("1h");
    sim.apply(pod("web", cpu(1)));
    expect(ofStarting(sim)).toEqual(ids);
  });

  it("blocks none that came before it, or after the Job's pod was deleted", () => {
    expect(ofStaying(given(cluster(), pod("web", cpu(1)), job("batch", cpu(2))))).toEqual([]);
    const sim = given(cluster(), job("batch", cpu(2)));
    sim.delete("job/batch");
    sim.advance("1m");
    sim.apply(pod("web", cpu(1)));
    expect(ofStarting(sim)).toEqual([]);
  });

  it("blocks a pod that a later one would have preempted, had the Job still held its room", () => {
    const urgent = pod("urgent", cpu(1), { priorityClassName: "high" });
    const sim = given(cluster(), [priorityClass("high", 9), pod("web", cpu(1))], job("batch", cpu(1)), urgent);
    expect(ofStaying(sim)).toEqual(["exit:batch/app"]);
  });

  it("blocks another pod of the Job, which its failure could end", () => {
    const sim = new Simulation();
    sim.behave({ match: { pod: "batch-0-*" }, exit: { after: "1h" } });
    given(sim, job("batch", {}, { completionMode: "Indexed", completions: 2, parallelism: 2 }));
    expect(ofStaying(sim, sim.workload("job/batch").pods[0].name)).toEqual(["exit:batch/app"]);
  });
});

describe("a neighbour's", () => {
  const autoscaler = (maxReplicas) => ({
    apiVersion: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "api" },
    spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "api" }, maxReplicas },
  });

  it.each([
    [3, []],
    [4, ["autoscaler:api"]],
  ])("autoscaler that may ask for %i of the 4 CPUs blocks a later pod by %j", (most, ids) => {
    const sim = given(cluster(2), [workload("Deployment", "api", cpu(1)), autoscaler(most)]);
    sim.apply(pod("web", cpu(1)));
    expect(ofStarting(sim)).toEqual(ids);
  });

  it.each([
    [undefined, []],
    ["high", ["autoscaler:api"]],
  ])("autoscaler of pods with the priority %s blocks an earlier pod by %j", (priorityClassName, ids) => {
    const api = workload("Deployment", "api", cpu(1), {}, { priorityClassName });
    const sim = given(cluster(), [priorityClass("high", 9), pod("web", cpu(1))], [api, autoscaler(2)]);
    expect(ofStaying(sim)).toEqual(ids);
  });

  it.each([
    [{ "kubernetes.io/hostname": "node-2" }, ["scheduling:other/schedulerName"]],
    [undefined, []],
  ])("other scheduler blocks a pod with the selector %j by %j", (nodeSelector, ids) => {
    const sim = given(cluster(2), pod("other", cpu(2), { schedulerName: "volcano" }));
    const free = sim.pod("other").node === "node-1" ? "node-2" : "node-1";
    sim.apply(pod("web", cpu(1), { nodeSelector: nodeSelector && { "kubernetes.io/hostname": free } }));
    expect(ofStarting(sim)).toEqual(ids);
  });

  it("guesses block nothing on nodes with no bounds", () => {
    const others = [job("batch", cpu(9)), pod("old", cpu(9), { priorityClassName: "x", schedulerName: "volcano" })];
    const sim = given(new Simulation(), [...others, workload("Deployment", "api", cpu(9)), autoscaler(20)]);
    sim.delete("pod/old");
    sim.apply(pod("web", cpu(9)));
    expect([ofStarting(sim), ofStaying(sim)]).toEqual([[], []]);
  });
});

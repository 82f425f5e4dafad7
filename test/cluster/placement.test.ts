import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { assumed, conditionOf, deployment, pod, requesting, service } from "./manifests";

const ZONE = "topology.kubernetes.io/zone";
const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

/** A node called `a1` is in zone a, and one called `x1` in none. */
const node = (name, fields = {}) => ({ name, labels: name[0] === "x" ? {} : { [ZONE]: name[0] }, ...fields });
const tainted = (name, effect = "NoSchedule") => node(name, { taints: [{ key: "down", effect }] });
const term = (app, topologyKey = ZONE) => ({ topologyKey, labelSelector: { matchLabels: { app } } });
const spread = (fields = {}) => ({
  topologySpreadConstraints: [{ ...term("web"), maxSkew: 1, whenUnsatisfiable: "DoNotSchedule", ...fields }],
});
const inZone = (zone) => ({ nodeSelector: { [ZONE]: zone } });

function placed(nodes, manifests, options = {}) {
  const sim = new Simulation({
    nodes: nodes.map((each) => (typeof each === "string" ? node(each) : each)),
    ...options,
  });
  sim.apply(manifests);
  sim.advance("5s");
  return sim;
}

const nodesOf = (sim, app = "web") =>
  sim
    .list("pod")
    .flatMap(({ metadata, spec }) => (metadata.labels.app === app ? (spec.nodeName ?? "-") : []))
    .sort();
const zonesOf = (sim, app) =>
  nodesOf(sim, app)
    .map(([zone]) => zone)
    .join("");
const whyPending = (sim, name) => conditionOf(sim, `pod/${name}`, "PodScheduled").message;

describe("a spread with DoNotSchedule", () => {
  it.each([
    ["evens out zones of any size", ["a1", "a2", "a3", "b1"], spread(), "aaabbb"],
    ["counts a tainted zone", ["a1", "b1", tainted("c1")], spread(), "----ab"],
    ["allows its maxSkew", ["a1", "b1", tainted("c1")], spread({ maxSkew: 2 }), "--aabb"],
    ["can leave a tainted zone out", ["a1", "b1", tainted("c1")], spread({ nodeTaintsPolicy: "Honor" }), "aaabbb"],
    ["takes a missing domain as empty", ["a1", "b1"], spread({ minDomains: 3 }), "----ab"],
    ["leaves out zones that the pod does not select", ["a1", "b1"], { ...spread(), ...inZone("a") }, "aaaaaa"],
    ["can count those too", ["a1", "b1"], { ...spread({ nodeAffinityPolicy: "Ignore" }), ...inZone("a") }, "-----a"],
    ["counts no pod with an empty selector", ["a1", tainted("b1")], spread({ labelSelector: {} }), "aaaaaa"],
    ["uses no node without the label", ["a1", "x1"], spread(), "aaaaaa"],
  ])("%s", (_, nodes, spec, zones) => {
    const sim = placed(nodes, deployment("web", 6, spec));
    expect([zonesOf(sim), assumed(sim, "scheduling")]).toEqual([zones, []]);
  });

  it("says which nodes are too full and which lack the label", () => {
    const sim = placed(["a1", tainted("b1"), "x1"], [pod("web", spread()), pod("next", spread(), { app: "web" })]);
    expect(whyPending(sim, "next")).toContain(
      "1 node(s) didn't match pod topology spread constraints, " +
        "1 node(s) didn't match pod topology spread constraints (missing required label), 1 node(s) had untolerated",
    );
  });

  it("counts only its own namespace, and its own value of matchLabelKeys", () => {
    const of = (name, version, namespace = "default") => {
      const manifest = pod(name, spread({ matchLabelKeys: ["version"] }), { app: "web", version });
      return { ...manifest, metadata: { ...manifest.metadata, namespace } };
    };
    const sim = placed(
      ["a1", tainted("b1")],
      [of("far", "2", "other"), of("v1", "1"), of("v2", "2"), of("again", "2")],
    );
    expect(["v1", "v2", "again"].map((name) => sim.pod(name).node)).toEqual(["a1", "a1", undefined]);
  });

  it("is retried when a pod that it counts is placed", () => {
    const pinned = { ...spread({ nodeAffinityPolicy: "Ignore" }), ...inZone("a") };
    const sim = placed(["a1", "b1"], deployment("web", 2, pinned));
    sim.apply(pod("other", inZone("b"), { app: "web" }));
    sim.advance(0);
    expect(zonesOf(sim)).toBe("aab");
  });

  it("does not count a terminating pod, which a waiting pod learns only at the periodic retry", () => {
    const web = (name) => pod(name, { ...spread(), terminationGracePeriodSeconds: 3600 }, { app: "web" });
    const sim = new Simulation({ nodes: [node("a1"), tainted("b1")] });
    sim.behave({ onSigterm: "ignore" });
    sim.apply([web("old"), web("waiting")]);
    sim.advance("5s");
    sim.delete("pod/old");
    sim.runUntil(() => sim.pod("waiting").node);
    expect([sim.now, sim.pod("old").terminating]).toEqual([300_000, true]);
  });

  it("follows a pod whose labels change", () => {
    const sim = placed(["a1", tainted("b1")], [pod("web", spread()), pod("next", spread(), { app: "web" })]);
    sim.patch("pod/web", { metadata: { labels: { app: "debug" } } });
    sim.advance(0);
    expect(sim.pod("next").node).toBe("a1");
  });

  it.each([
    ["1.17", spread(), "aaa"],
    ["1.25", spread({ nodeTaintsPolicy: "Honor" }), "--a"],
    ["1.26", spread({ nodeTaintsPolicy: "Honor", minDomains: 2 }), "aaa"],
    ["1.27", spread({ nodeTaintsPolicy: "Honor", minDomains: 2 }), "--a"],
  ])("has only the fields of %s", (kubernetesVersion, spec, zones) => {
    expect(zonesOf(placed(["a1", tainted("b1")], deployment("web", 3, spec), { kubernetesVersion }))).toBe(zones);
  });

  const [constraint] = spread().topologySpreadConstraints;
  it.each([
    [spread({ minDomains: 0 }), "minDomains: Invalid value: 0: must be greater than zero"],
    [spread({ minDomains: 2, whenUnsatisfiable: "ScheduleAnyway" }), "can only use minDomains if whenUnsatisfiable="],
    [spread({ nodeTaintsPolicy: "honor" }), 'Unsupported value: "honor": supported values: "Honor", "Ignore"'],
    [spread({ matchLabelKeys: ["app"] }), "exists in both matchLabelKeys and labelSelector"],
    [
      spread({ matchLabelKeys: ["v"], labelSelector: undefined }),
      "must not be specified when labelSelector is not set",
    ],
    [{ topologySpreadConstraints: [constraint, constraint] }, "[0].{topologyKey, whenUnsatisfiable}: Duplicate value"],
  ])("is refused as the server refuses it: %#", (spec, words) => {
    expect(() => new Simulation().apply(pod("web", spec))).toThrow(words);
  });
});

describe("required pod affinity", () => {
  const near = (...terms) => ({ affinity: { podAffinity: { [REQUIRED]: terms } } });

  it("waits for the pod that it asks for, and follows it", () => {
    const sim = placed(["a1", "b1"], pod("web", near(term("cache"))));
    expect(whyPending(sim, "web")).toMatch(/2 node\(s\) didn't match pod affinity rules.*2 Preemption is not helpful/);
    sim.apply(pod("cache", inZone("b")));
    sim.advance(0);
    expect(sim.pod("web").node).toBe("b1");
  });

  it("lets the first of a group go to any domain, and keeps the rest with it", () => {
    expect(nodesOf(placed(["x1", "a1", "a2", "b1"], deployment("web", 4, near(term("web")))))).toEqual([
      "a1",
      "a1",
      "a2",
      "a2",
    ]);
  });

  it("needs one pod that matches all its terms", () => {
    const sim = placed(["a1"], [pod("cache"), pod("db"), pod("web", near(term("cache"), term("db")))]);
    expect(sim.pod("web").node).toBeUndefined();
  });
});

describe("scores", () => {
  const likes = (zone, weight) => ({
    weight,
    preference: { matchExpressions: [{ key: ZONE, operator: "In", values: [zone] }] },
  });
  const preferring = (...terms) => ({ affinity: { nodeAffinity: { [PREFERRED]: terms } } });
  const weighing = (field, podAffinityTerm) => ({
    affinity: { [field]: { [PREFERRED]: [{ weight: 1, podAffinityTerm }] } },
  });

  it("follow the heaviest preferred node term, even of weight 1 against the default spread", () => {
    expect(zonesOf(placed(["a1", "b1", "c1"], pod("web", preferring(likes("b", 5), likes("c", 10)))))).toBe("c");
    expect(zonesOf(placed(["a1", "b1"], deployment("web", 4, preferring(likes("b", 1)))))).toBe("bbbb");
  });

  it("put a PreferNoSchedule taint above any preferred term, and use that node last", () => {
    const nodes = [tainted("a1", "PreferNoSchedule"), node("b1", { allocatable: { pods: "2" } })];
    expect(zonesOf(placed(nodes, deployment("web", 3, preferring(likes("a", 100)))))).toBe("abb");
  });

  it("follow preferred pod terms, whichever of the two pods states them", () => {
    const cache = (spec) => pod("cache", { ...inZone("b"), ...spec });
    const zoneWith = (...pods) => zonesOf(placed(["a1", "b1"], pods));
    expect(zoneWith(cache(), pod("web"))).toBe("a");
    expect(zoneWith(cache(), pod("web", weighing("podAffinity", term("cache"))))).toBe("b");
    expect(zoneWith(cache(weighing("podAffinity", term("web"))), pod("web"))).toBe("b");
    const busy = ["one", "two"].map((name) => pod(name, inZone("a")));
    expect(zoneWith(...busy, cache(), pod("web", weighing("podAntiAffinity", term("cache"))))).toBe("a");
  });

  it("spread with ScheduleAnyway, but leave no pod waiting", () => {
    const anyway = spread({ whenUnsatisfiable: "ScheduleAnyway" });
    expect(zonesOf(placed(["a1", "a2", "a3", "b1", tainted("c1")], deployment("web", 6, anyway)))).toBe("aaabbb");
  });

  it("spread replicas over zones by default, and so the pods of a Service", () => {
    const busy = ["one", "two"].map((name) => pod(name, inZone("b")));
    const bare = ["web-1", "web-2"].map((name) => pod(name, {}, { app: "web" }));
    const zonesWith = (...manifests) => zonesOf(placed(["a1", "a2", "b1"], [...busy, ...manifests]));
    expect([zonesWith(deployment("web", 2)), zonesWith(service("web"), ...bare), zonesWith(...bare)]).toEqual([
      "ab",
      "ab",
      "aa",
    ]);
  });

  it("prefer the node with the larger share free, not the one with fewer pods", () => {
    const sized = (name, cpu) => node(name, { allocatable: { cpu, memory: "8Gi" } });
    const pods = ["one", "two", "three"].map((name) => pod(name, requesting({ cpu: "1" }), { app: "web" }));
    expect(nodesOf(placed([sized("x1", "2"), sized("x2", "16")], pods))).toEqual(["x2", "x2", "x2"]);
  });

  it("reach every node of a cluster that is too large to score whole", () => {
    const nodes = Array.from({ length: 300 }, (_, index) => `${"abc"[Math.floor(index / 100)]}${index}`);
    const sim = placed(nodes, deployment("web", 300));
    expect(new Set(nodesOf(sim)).size).toBe(300);
  });
});

it("spreads the pods of a Service that was there first, and has several labels", () => {
  const sim = new Simulation({ nodes: 2 });
  const labels = { app: "web", tier: "front" };
  const pod = (name) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, labels },
    spec: { containers: [{ name: "app", image: "web" }] },
  });
  sim.apply({
    apiVersion: "v1",
    kind: "Service",
    metadata: { name: "web" },
    spec: { selector: labels, ports: [{ port: 80 }] },
  });
  sim.apply([pod("a"), pod("b")]);
  sim.advance("5s");
  expect([sim.pod("a").node, sim.pod("b").node].sort()).toEqual(["node-1", "node-2"]);
});

import { V1Pod, V1Taint } from "@kubernetes/client-node";
import { ApiError, Simulation, TimeoutError, UsageError } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { http, idsOf, pod, recordsOf, sidecar, started, thrownBy } from "../fixtures";

const configMap = (data, metadata = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "settings", ...metadata },
  data,
});

describe("apply", () => {
  it("merges three ways, so that a field it never set survives", () => {
    const sim = new Simulation();
    sim.apply(configMap({ a: "1", b: "2" }));
    sim.patch("cm/settings", { data: { c: "3" } });
    sim.apply(configMap({ a: "9" }));
    expect(sim.get("configmap/settings").data).toEqual({ a: "9", c: "3" });
  });

  it("changes nothing when it is given the same again", () => {
    const { sim, web } = started(pod());
    const before = web.object;
    sim.apply(pod());
    expect(web.object).toBe(before);
  });

  it("takes a later document about the same object as an update", () => {
    const sim = new Simulation();
    sim.apply([configMap({ a: "1" }), configMap({ b: "2" })]);
    expect(sim.get("cm/settings").data).toEqual({ b: "2" });
  });

  it("copies its input and freezes its output", () => {
    const sim = new Simulation();
    const manifest = pod();
    sim.apply(manifest);
    manifest.spec.containers[0].image = "changed";
    const stored = sim.get("pod/web");
    expect(stored.spec.containers[0].image).toBe("example/app:1");
    expect(() => (stored.spec.containers[0].image = "changed")).toThrow(TypeError);
  });

  it("starts an exported pod afresh, on a node that is here", () => {
    const exported = started(pod(), { nodes: [{ name: "elsewhere" }] }).web.object;
    const { web } = started(exported, { after: "0s" });
    expect(web).toMatchObject({ ready: false, node: "node-1" });
    expect(idsOf(web)).toContain("absent:web/node/elsewhere");
  });

  it("stores an unknown kind inertly, and lets it own pods", () => {
    const sim = new Simulation();
    const [{ metadata }] = sim.apply({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "w" } });
    const ownerReferences = [
      { apiVersion: "example.com/v1", kind: "Widget", name: "w", uid: metadata.uid, controller: true },
    ];
    sim.apply({ ...pod(), metadata: { name: "web", ownerReferences } });
    expect(sim.workload("widget/w").pods).toEqual([sim.pod("web")]);
  });

  it("keeps `__proto__` as data in labels and patches", () => {
    const sim = new Simulation();
    sim.apply(configMap(JSON.parse('{"__proto__": "a"}')));
    sim.patch("cm/settings", JSON.parse('{"data": {"constructor": "b"}, "__proto__": {"polluted": true}}'));
    expect(Object.entries(sim.get("cm/settings").data).flat()).toEqual(["__proto__", "a", "constructor", "b"]);
    expect({}.polluted).toBeUndefined();
  });
});

describe("a refusal", () => {
  it.for([
    [(sim) => sim.delete("pod/absent"), 404, 'pods "absent" not found'],
    [(sim) => sim.patch("pod/web", { metadata: { resourceVersion: "1" } }), 409, "the object has been modified"],
    [
      (sim) => sim.patch("pod/web", { spec: { restartPolicy: "Never" } }),
      422,
      "pod updates may not change fields other than",
    ],
  ])("has the server's code and message (%#)", ([act, code, message]) => {
    const error = thrownBy(() => act(started(pod()).sim));
    expect(error).toBeInstanceOf(ApiError);
    expect(error).toMatchObject({ code, message: expect.stringContaining(message) });
  });
});

describe("references", () => {
  it("miss quietly, unless another namespace would satisfy them", () => {
    const sim = new Simulation();
    sim.apply(pod(), { namespace: "prod" });
    expect(sim.get("pod/other")).toBeUndefined();
    expect(sim.get("pod/web", { namespace: "default" })).toBeUndefined();
    expect(() => sim.get("pod/web")).toThrow('there is one in "prod"');
    expect(sim.podTable()).toMatch(/^NAMESPACE/);
  });

  it("list across namespaces, by labels or by a selector", () => {
    const sim = new Simulation();
    sim.apply(pod({}, {}, "b"));
    sim.apply(pod({}, {}, "a"), { namespace: "prod" });
    const names = (options) => sim.list("pods", options).map(({ metadata }) => metadata.name);
    expect([{}, { namespace: "prod" }, { labels: { app: "b" } }, { labels: "app notin (b)" }].map(names)).toEqual([
      ["b", "a"],
      ["a"],
      ["b"],
      ["a"],
    ]);
  });

  it("can be handles, which stay with their own pod when another takes its name", () => {
    const { sim, web } = started(pod());
    sim.delete(web, { force: true });
    sim.apply(pod());
    sim.advance("5s");
    expect(web).toMatchObject({ deleted: true, ready: false });
    expect(sim.pod("web").ready).toBe(true);
    expect(() => sim.delete(web)).toThrow('pods "web" not found');
  });

  it("cannot be handles of another simulation", () => {
    expect(() => started(pod()).sim.delete(started(pod()).web)).toThrow("belongs to another simulation");
  });
});

describe("time", () => {
  it("includes what is due at the end of an advance", () => {
    const sim = new Simulation({ startTime: "2030-06-01T12:00:00Z" });
    const calls = [];
    sim.after("1m", () => calls.push(sim.date.toISOString()));
    sim.after("1m", () => calls.push("cancelled"))();
    sim.advance(60_000);
    expect(calls).toEqual(["2030-06-01T12:01:00.000Z"]);
  });

  it("is not run until something that already holds, unless that is expected", () => {
    const { sim, web } = started(pod());
    expect(() => sim.runUntil(() => web.ready)).toThrow(UsageError);
    expect(sim.runUntil(() => web.ready, { mayAlreadyHold: true })).toBe(0);
  });

  it("runs out with what the pods are waiting for", () => {
    const { sim, web } = started(pod({ readinessProbe: http() }), { behavior: { listensAfter: "1h" } });
    sim.apply(pod({}, { nodeSelector: { disk: "ssd" } }, "picky"));
    const error = thrownBy(() => sim.runUntil(() => web.ready, { within: "1m" }));
    expect(error).toBeInstanceOf(TimeoutError);
    expect(error.message).toMatch(
      /pod\/web: container app is running, but not ready: Readiness probe failed: .*connection refused/,
    );
    expect(error.message).toContain(
      "pod/picky: 0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.",
    );
  });
});

it("keeps passing probes only in a full trace, and nothing when it is off, while listeners hear everything", () => {
  const counts = ["full", "changes", "off"].map((trace) => {
    const { sim } = started(pod({ livenessProbe: http() }), { trace, after: "0s" });
    let heard = 0;
    sim.on("probe.started", () => heard++);
    sim.advance("101s");
    return [heard, recordsOf(sim, "probe.started").length, sim.trace.length > 0];
  });
  expect(counts).toEqual([
    [10, 10, true],
    [10, 0, true],
    [10, 0, false],
  ]);
});

it("lets an admission hook inject a sidecar, or refuse a pod", () => {
  const sim = new Simulation();
  sim.admit(({ metadata, spec }) => {
    if (metadata.name === "banned") throw new ApiError(403, "Forbidden", "no");
    spec.initContainers = [sidecar("proxy")];
  });
  sim.apply(pod());
  sim.advance("5s");
  expect(sim.podTable()).toContain("2/2");
  expect(() => sim.apply(pod({}, {}, "banned"))).toThrow(ApiError);
});

it("shows an admission hook no creationTimestamp, and takes back a V1Pod that has one", () => {
  const sim = new Simulation({ startTime: "2025-01-01T00:00:00Z" });
  sim.admit((admitted) => {
    expect(admitted.metadata).not.toHaveProperty("creationTimestamp");
    const metadata = { ...admitted.metadata, labels: { seen: "yes" }, creationTimestamp: new Date(0) };
    return Object.assign(new V1Pod(), admitted, { metadata });
  });
  const [{ metadata }] = sim.apply(pod());
  expect(metadata).toMatchObject({ labels: { seen: "yes" }, creationTimestamp: "2025-01-01T00:00:00Z" });
});

it("takes a V1Taint as a node's taint", () => {
  const taint = Object.assign(new V1Taint(), { key: "gpu", effect: "NoExecute", timeAdded: new Date("2024-06-01") });
  const sim = new Simulation({ nodes: [{ taints: [taint] }] });
  expect(sim.get("node/node-1").spec.taints).toEqual([
    { key: "gpu", effect: "NoExecute", timeAdded: "2024-06-01T00:00:00Z" },
  ]);
});

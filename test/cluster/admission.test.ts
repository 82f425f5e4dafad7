import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { assumed, container, pod, priorityClass, quota, requesting } from "./manifests";

const limitRange = (item) => ({
  apiVersion: "v1",
  kind: "LimitRange",
  metadata: { name: "bounds" },
  spec: { limits: [{ type: "Container", ...item }] },
});

describe("priority", () => {
  it("comes from the named class, a built-in one or the default", () => {
    const sim = new Simulation();
    sim.apply([priorityClass("usual", 5, { globalDefault: true }), priorityClass("high", 10)]);
    sim.apply([
      pod("a"),
      pod("b", { priorityClassName: "high" }),
      pod("c", { priorityClassName: "system-node-critical" }),
    ]);
    expect(sim.list("pod").map(({ spec }) => spec.priority)).toEqual([5, 10, 2_000_001_000]);
    expect(() => sim.apply(priorityClass("other", 1, { globalDefault: true }))).toThrow("Only one default can exist");
    expect(() => sim.apply(pod("d", { priority: 7 }))).toThrow(
      "the integer value of priority (7) must not be provided",
    );
  });

  it("is a guess for a class that was not applied", () => {
    const sim = new Simulation();
    sim.apply(pod("web", { priorityClassName: "gold" }));
    expect(sim.get("pod/web").spec.priority).toBe(0);
    expect(assumed(sim, "priorityClass")).toEqual(["priorityClass:web/gold"]);
  });
});

it("adds only the default tolerations that a pod does not state", () => {
  const sim = new Simulation();
  const own = { key: "node.kubernetes.io/unreachable", operator: "Exists", effect: "NoExecute", tolerationSeconds: 10 };
  sim.apply([pod("brief", { tolerations: [own] }), pod("stoic", { tolerations: [{ operator: "Exists" }] })]);
  expect(sim.get("pod/brief").spec.tolerations).toEqual([
    own,
    { ...own, key: "node.kubernetes.io/not-ready", tolerationSeconds: 300 },
  ]);
  expect(sim.get("pod/stoic").spec.tolerations).toHaveLength(1);
});

it("charges a RuntimeClass's overhead to the quota", () => {
  const sim = new Simulation();
  const overhead = { podFixed: { cpu: 0.25 } };
  sim.apply({
    apiVersion: "node.k8s.io/v1",
    kind: "RuntimeClass",
    metadata: { name: "kata" },
    handler: "kata",
    overhead,
  });
  sim.apply([quota({ cpu: "2" }), pod("web", { runtimeClassName: "kata", ...requesting({ cpu: "1" }) })]);
  expect(sim.get("quota/team").status.used).toEqual({ cpu: "1250m" });
});

describe("a LimitRange", () => {
  it("fills in what a container leaves out, before the quota looks", () => {
    const sim = new Simulation();
    sim.apply([limitRange({ max: { cpu: "1" }, defaultRequest: { cpu: "100m" } }), quota({ "limits.cpu": "2" })]);
    sim.apply(pod("web"));
    const { metadata, spec, status } = sim.get("pod/web");
    expect(spec.containers[0].resources).toEqual({ requests: { cpu: "100m" }, limits: { cpu: "1" } });
    expect(status.qosClass).toBe("Burstable");
    expect(metadata.annotations["kubernetes.io/limit-ranger"]).toBe(
      "LimitRanger plugin set: cpu request for container app; cpu limit for container app",
    );
  });

  it.each([
    [{ max: { cpu: "1" } }, "maximum cpu usage per Container is 1, but limit is 2"],
    [{ min: { cpu: "1" } }, "minimum cpu usage per Container is 1, but request is 500m"],
    [{ type: "Pod", max: { memory: "1Gi" } }, "maximum memory usage per Pod is 1Gi.  No limit is specified"],
    [
      { maxLimitRequestRatio: { cpu: "2" } },
      "cpu max limit to request ratio per Container is 2, but provided ratio is 4.000000",
    ],
  ])("refuses a pod outside %j", (item, message) => {
    const sim = new Simulation();
    sim.apply(limitRange(item));
    const web = pod("web", container({ resources: { requests: { cpu: "500m" }, limits: { cpu: "2" } } }));
    expect(() => sim.apply(web)).toThrow(`pods "web" is forbidden: ${message}`);
  });

  it("makes a pod invalid with a default limit below its request", () => {
    const sim = new Simulation();
    sim.apply(limitRange({ default: { cpu: "500m" } }));
    expect(() => sim.apply(pod("web", requesting({ cpu: "700m" })))).toThrow(
      'Invalid value: "700m": must be less than or equal to cpu limit of 500m',
    );
  });
});

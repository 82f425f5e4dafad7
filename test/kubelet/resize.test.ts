import { explain, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { messagesOf, pod, recordsOf, sidecar, started } from "../fixtures";

const memory = (amount) => ({ limits: { memory: amount }, requests: { memory: amount } });
const cpu = (amount) => ({ requests: { cpu: amount } });
const resize = (sim, resources, name = "web") =>
  sim.resize(`pod/${name}`, { spec: { containers: [{ name: "app", resources }] } });
const statusOf = (handle) => handle.object.status.containerStatuses[0];
const conditionsOf = (handle) => handle.object.status.conditions.filter(({ type }) => type.startsWith("PodResize"));
const restartsFor = (resourceName) => ({ resizePolicy: [{ resourceName, restartPolicy: "RestartContainer" }] });

it("allocates first, and reports the new resources once the container has them", () => {
  const { sim, web } = started(pod({ resources: memory("64Mi") }));
  resize(sim, memory("128Mi"));
  sim.advance(0);
  expect(conditionsOf(web)).toMatchObject([{ type: "PodResizeInProgress", status: "True", observedGeneration: 2 }]);
  expect(statusOf(web)).toMatchObject({ allocatedResources: { memory: "128Mi" }, resources: memory("64Mi") });
  sim.advance("2s");
  expect(conditionsOf(web)).toEqual([]);
  expect(statusOf(web)).toMatchObject({ resources: memory("128Mi"), restartCount: 0 });
  expect(messagesOf(web, "ResizeCompleted")).toEqual([
    'Pod resize completed: {"containers":[{"name":"app","resources":{"limits":{"memory":"128Mi"},"requests":{"memory":"128Mi"}}}]}',
  ]);
});

it("shows no resources in status before 1.33", () => {
  const { web } = started(pod({ resources: memory("64Mi") }), { kubernetesVersion: "1.32" });
  expect([statusOf(web).resources, statusOf(web).allocatedResources]).toEqual([undefined, undefined]);
});

it.for([
  ["1.33", []],
  ["1.34", ["ResizeCompleted"]],
  ["1.35", ["ResizeStarted", "ResizeCompleted"]],
])("on %s makes the Events %j", ([kubernetesVersion, reasons]) => {
  const { sim, web } = started(pod({ resources: cpu("1") }), { kubernetesVersion });
  resize(sim, cpu("2"));
  sim.advance("5s");
  expect(web.events.map(({ reason }) => reason).filter((reason) => reason.startsWith("Resize"))).toEqual(reasons);
});

describe("resizePolicy", () => {
  it.for([
    ["memory", 1],
    ["cpu", 0],
  ])("for %s restarts the container %i times when its memory changes", ([resource, restartCount]) => {
    const { sim, web } = started(pod({ resources: memory("64Mi"), ...restartsFor(resource) }));
    resize(sim, memory("128Mi"));
    sim.advance("5s");
    expect(statusOf(web)).toMatchObject({ resources: memory("128Mi"), restartCount, ready: true });
    expect(explain(web).includes("its resizePolicy asks for a restart")).toBe(restartCount === 1);
  });

  it("holds for a sidecar", () => {
    const initContainers = [sidecar("proxy", { resources: cpu("1"), ...restartsFor("cpu") })];
    const { sim, web } = started(pod({}, { initContainers }));
    sim.resize(web, { spec: { initContainers: [{ name: "proxy", resources: cpu("2") }] } });
    sim.advance("5s");
    expect(web.object.status.initContainerStatuses).toMatchObject([{ resources: cpu("2"), restartCount: 1 }]);
    expect(statusOf(web).restartCount).toBe(0);
  });
});

describe("memory in use", () => {
  const rising = [
    { at: "0s", uses: "0" },
    { at: "100s", uses: "100Mi" },
  ];

  it("is held to the new limit", () => {
    const { sim, web } = started(pod({ resources: memory("64Mi") }), { behavior: { memory: rising } });
    resize(sim, memory("128Mi"));
    sim.advance("1h");
    expect(web.restarts).toBe(0);
    resize(sim, memory("101Mi"));
    sim.advance("1h");
    expect([web.restarts, statusOf(web).resources]).toEqual([0, memory("101Mi")]);
  });

  it("keeps a limit from being lowered into it, until it has fallen", () => {
    const falling = [
      { at: "1m", uses: "80Mi" },
      { at: "61s", uses: "10Mi" },
    ];
    const { sim, web } = started(pod({ resources: memory("128Mi") }), { behavior: { memory: falling } });
    resize(sim, memory("48Mi"));
    sim.advance("30s");
    const message = expect.stringContaining('container "app" memory limit (50331648) below current usage (83886080)');
    expect(conditionsOf(web)).toMatchObject([{ type: "PodResizeInProgress", reason: "Error", message }]);
    sim.advance("1m");
    expect([conditionsOf(web), statusOf(web).resources, web.restarts]).toEqual([[], memory("48Mi"), 0]);
  });

  it.for([
    ["1.33", { restarts: 1, ready: false }],
    ["1.34", { restarts: 1, ready: false }],
    ["1.36.4", { restarts: 1, ready: true }],
  ])("on %s, just after a higher limit in a crash loop, shows %j", ([kubernetesVersion, expected]) => {
    const options = { behavior: { memory: "100Mi" }, after: "4m", kubernetesVersion };
    const { sim, web } = started(pod({ resources: memory("64Mi") }), options);
    const before = web.restarts;
    resize(sim, memory("128Mi"));
    sim.advance("3s");
    expect({ restarts: web.restarts - before, ready: web.ready }).toEqual(expected);
  });

  it("is held to the pod's old limit after a resize in back-off, and explain says so", () => {
    const options = { behavior: { memory: "100Mi" }, after: "4m", kubernetesVersion: "1.34" };
    const { sim, web } = started(pod({ resources: memory("64Mi") }), options);
    resize(sim, memory("128Mi"));
    sim.advance("1h");
    expect(explain(web)).toContain("its pod still had the memory limit of 64Mi");
  });

  it("is killed by a limit that was lowered on an old figure", () => {
    const jumping = [
      { at: "16s", uses: "10Mi" },
      { at: "17s", uses: "80Mi" },
    ];
    const { sim, web } = started(pod({ resources: memory("128Mi") }), { behavior: { memory: jumping }, after: "20s" });
    resize(sim, memory("48Mi"));
    sim.advance("5s");
    expect(recordsOf(sim, "container.exited")).toMatchObject([{ pod: web.name, endedBy: "oom" }]);
  });
});

describe("on a node of 2 cpus, half of them taken", () => {
  function crowded(other = {}, kubernetesVersion = "1.34") {
    const sim = new Simulation({ kubernetesVersion, nodes: [{ allocatable: { cpu: "2" } }] });
    sim.behave({ match: { pod: "other" }, ...other });
    sim.apply([pod({ resources: cpu("500m") }), pod({ resources: cpu("1") }, { restartPolicy: "Never" }, "other")]);
    sim.advance("10s");
    return { sim, web: sim.pod("web") };
  }

  it("more than the node has is infeasible, until it is taken back", () => {
    const { sim, web } = crowded();
    resize(sim, cpu("3"));
    sim.advance("5s");
    const message = "Node didn't have enough capacity: cpu, requested: 3000, capacity: 2000";
    expect(conditionsOf(web)).toMatchObject([{ type: "PodResizePending", reason: "Infeasible", message }]);
    expect(statusOf(web)).toMatchObject({ allocatedResources: { cpu: "500m" }, resources: cpu("500m") });
    resize(sim, cpu("500m"));
    sim.advance("5s");
    expect(conditionsOf(web)).toEqual([]);
  });

  it("on 1.33 a deferred resize waits for its pod's next sync", () => {
    const { sim, web } = crowded({}, "1.33");
    resize(sim, cpu("1500m"));
    sim.advance("5s");
    sim.delete("pod/other");
    sim.advance("45s");
    expect(conditionsOf(web)).toMatchObject([{ reason: "Deferred" }]);
    sim.advance("50s");
    expect([conditionsOf(web), statusOf(web).resources]).toEqual([[], cpu("1500m")]);
  });

  it.for([
    ["is deleted", (sim) => sim.delete("pod/other")],
    ["shrinks", (sim) => resize(sim, cpu("500m"), "other")],
  ])("more than is free is deferred until a neighbour %s", ([, makeRoom]) => {
    const { sim, web } = crowded();
    resize(sim, cpu("1500m"));
    sim.advance("1h");
    const message = "Node didn't have enough resource: cpu, requested: 1500, used: 1000, capacity: 2000";
    expect(conditionsOf(web)).toMatchObject([{ type: "PodResizePending", reason: "Deferred", message }]);
    makeRoom(sim);
    sim.advance("5s");
    expect([conditionsOf(web), statusOf(web).resources]).toEqual([[], cpu("1500m")]);
  });

  it("the room of a neighbour that ends is found only by the retry every 3 minutes", () => {
    const { sim, web } = crowded({ exit: { after: "30s" } });
    resize(sim, cpu("1500m"));
    expect(sim.runUntil(() => statusOf(web).allocatedResources.cpu === "1500m")).toBe(180_000);
  });

  it("a deferred resize outlasts a restart of the kubelet, and of the container", () => {
    const { sim, web } = crowded();
    resize(sim, cpu("1500m"));
    sim.advance("5s");
    sim.restartKubelet("node-1");
    sim.advance("5s");
    sim.crash(web);
    sim.advance("5s");
    expect(conditionsOf(web)).toMatchObject([{ reason: "Deferred" }]);
    expect(statusOf(web)).toMatchObject({ resources: cpu("500m"), restartCount: 1 });
    expect(recordsOf(sim, "pod.stopping")).toEqual([]);
  });
});

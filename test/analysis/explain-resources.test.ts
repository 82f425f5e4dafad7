import { explain, Simulation, timeline, timelineSvg, type SimulationOptions } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";
import * as volumes from "../cluster/volumes-fixtures";

const GROWS = [
  { at: "1m", uses: "0" },
  { at: "2m", uses: "1050Mi" },
];
const TWO_CPUS = { nodes: [{ allocatable: { cpu: "2" } }] };
const CRITICAL = { priorityClassName: "system-node-critical" };

const specOf = (resources = {}, spec = {}) => ({ containers: [{ name: "app", image: "app:1", resources }], ...spec });
const pod = (name: string, resources = {}, spec = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name },
  spec: specOf(resources, spec),
});
const job = (spec = {}, resources = {}) => ({
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name: "work" },
  spec: { template: { spec: specOf(resources, { restartPolicy: "Never" }) }, ...spec },
});
const cpu = (amount: string) => ({ requests: { cpu: amount } });

function started(manifests: object[], options: SimulationOptions = {}, ...behaviors: object[]): Simulation {
  const sim = new Simulation(options);
  sim.behave({ listensAfter: 0, onSigterm: { exitAfter: "1s" } }, ...behaviors);
  sim.apply(manifests);
  sim.advance("20s");
  return sim;
}

describe("an eviction", () => {
  const short = () => started([pod("web")], { nodes: [{ allocatable: { memory: "1Gi" } }] }, { memory: GROWS });

  it("is in a matcher's message, though the status hides it", () => {
    const web = short().pod("web");
    expect(() => expect(web).toStayReadyFor("1h")).toThrow(/Its kubelet evicted it .* node-1 was low on memory/);
    expect(explain(web)).toContain("its status does not show that it was evicted");
    expect(web).toHaveEvent("Evicted");
    expect(timelineSvg(web)).toContain("<svg");
  });

  it("explains the taint that keeps the next pod out", () => {
    const sim = short();
    sim.advance("3m");
    sim.apply(pod("next"));
    sim.advance("1s");
    expect(explain(sim.pod("next"))).toContain("Node node-1 is tainted for memory pressure");
  });

  it("is told of a Job that counted it as a success", () => {
    const limited = job({}, { limits: { "ephemeral-storage": "500Mi" } });
    const sim = started([limited], {}, { disk: GROWS, exit: { after: "1h" } });
    sim.advance("2m");
    expect(explain(sim, "job/work")).toMatch(/completed at [^]* wrote more than their ephemeral-storage limit/);
  });
});

it.each(["Evicted", "Preempting", "FailedAttachVolume", "ResizeDeferred"])("a pod can lack the Event %s", (reason) => {
  expect(started([pod("web")]).pod("web")).not.toHaveEvent(reason);
});

it("a timeline names the OOM killer and its cause", () => {
  const sim = started([pod("web", { limits: { memory: "500Mi" } })], {}, { memory: GROWS });
  sim.advance("2m");
  expect(timeline(sim)).toContain("OOMKilled, exit code 137, as it reached its memory limit of 500Mi");
});

describe("a preemption", () => {
  it("by the kubelet is told of both pods", () => {
    const sim = started([pod("web", cpu("2"))], TWO_CPUS, { onSigterm: { exitAfter: "20s" } });
    sim.apply(pod("agent", cpu("1"), { ...CRITICAL, nodeName: "node-1" }));
    sim.advance("5s");
    expect(explain(sim.pod("web"))).toContain("preempted it at 20s with 30s of grace, because the critical pod agent");
    expect(explain(sim.pod("agent"))).toContain("Its kubelet is still stopping pod web");
  });

  it("by the scheduler is told of the workload, and not of the next pod of that name", () => {
    const template = { metadata: { labels: { app: "web" } }, spec: specOf(cpu("2")) };
    const sim = started([volumes.statefulSet({ template, volumeClaimTemplates: [] })], TWO_CPUS);
    const first = sim.pod("web-0");
    sim.apply(pod("agent", cpu("1"), CRITICAL));
    sim.advance("1m");
    const why = "The scheduler preempted it to make room on node-1 for pod agent";
    expect(explain(first)).toContain(why);
    expect(explain(sim, "statefulset/web")).toContain(why);
    expect(explain(sim.pod("web-0"))).not.toContain(why);
  });
});

describe("a claim", () => {
  const web = volumes.pod("web");

  it.each([
    ["is Pending: no persistent volumes available", [volumes.claim({ storageClassName: "" })], {}],
    ["is held by pod first", [volumes.claim({ accessModes: ["ReadWriteOncePod"] }), volumes.pod("first")], {}],
    ["is attached to node-1", [volumes.claim()], { latencies: { volumeAttach: "1m" } }],
    [
      `can be used on no node (${volumes.ZONE}=c)`,
      [volumes.volume("a", volumes.inZone("c")), volumes.claim()],
      { nodes: volumes.ZONED },
    ],
  ])("of a waiting pod: %s", (why, objects, options) => {
    expect(explain(started([...objects, web], options).pod("web"))).toContain(why);
  });

  it("is not mentioned once its pod runs, and names that pod when it is deleted", () => {
    const sim = started([volumes.claim(), web]);
    expect(explain(sim.pod("web"))).not.toContain("claim");
    expect(timeline(sim)).toMatch(/persistentvolumeclaim\/data .*bound to pvc-/);
    sim.delete("pvc/data");
    expect(explain(sim, "pvc/data")).toContain("used by pod web");
  });
});

it.each([
  [cpu("1500m"), "has been deferred since 20s: Node didn't have enough resource", "resize deferred: Node"],
  [cpu("5"), "has been infeasible since 20s: Node didn't have enough capacity", "resize infeasible: Node"],
  [{ limits: { memory: "150Mi" } }, "cannot decrease memory limits", "resize fails: cannot"],
  [cpu("700m"), /^Pod web has been Ready since \S+$/, "container app resized"],
])("a resize to %j is told", (resources, explained, line) => {
  const before = { requests: { cpu: "500m", memory: "100Mi" }, limits: { memory: "1Gi" } };
  const sim = started([pod("web", before), pod("other", cpu("1"))], TWO_CPUS, { memory: "200Mi" });
  sim.resize("web", { spec: { containers: [{ name: "app", resources }] } });
  sim.advance("2m");
  expect(explain(sim.pod("web"))).toMatch(explained);
  expect(timeline(sim.pod("web"))).toContain(line);
});

it.each([
  [{}, "It has given up the index 1, and completed the indexes 0,2."],
  [{ maxFailedIndexes: 0 }, "Its maxFailedIndexes is 0, so it did not wait for the other indexes."],
  [{ completions: 4, successPolicy: { rules: [{ succeededIndexes: "0" }] } }, "enough for its successPolicy"],
])("an Indexed Job with %j is told by its indexes", (fields, why) => {
  const spec = { completionMode: "Indexed", completions: 3, parallelism: 3, backoffLimitPerIndex: 1, ...fields };
  const failing = { match: { pod: "work-1-*" }, exit: { after: "5s", code: 1 } };
  const sim = started([job(spec)], {}, { exit: { after: "1m" } }, failing);
  sim.advance("3m");
  expect(explain(sim, "job/work")).toContain(why);
  expect(timeline(sim)).toContain("failed indexes: 1");
});

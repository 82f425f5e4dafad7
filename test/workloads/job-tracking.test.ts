import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import { activePods, condition, createdAt, cronJob, job, names } from "./manifests";

const TRACKING = "batch.kubernetes.io/job-tracking";

function start(spec = {}, options = {}, after = "1m") {
  const sim = new Simulation(options);
  sim.behave({ exit: { after, code: 0 }, onSigterm: { exitAfter: "1s", code: 143 } });
  sim.apply(job(spec));
  sim.advance("5s");
  return { sim, pod: `pod/${names(sim, "pod")[0]}` };
}
const status = (sim) => sim.get("job/batch").status;

test.each([
  ["1.22", undefined],
  ["1.23.6", [TRACKING]],
  ["1.23.7", undefined],
  ["1.24", undefined],
  ["1.25", [TRACKING]],
  ["1.34", [TRACKING]],
])("on %s a Job's pod has the finalizers %j", (kubernetesVersion, finalizers) => {
  const { sim, pod } = start({}, { kubernetesVersion });
  expect(sim.get(pod).metadata.finalizers).toEqual(finalizers);
});

test("an ended pod is named as uncounted, loses its finalizer, and is then counted", () => {
  const { sim, pod } = start();
  const { uid } = sim.get(pod).metadata;
  sim.advance("2m");
  const writes = sim.trace
    .filter(({ type }) => type === "object.modified")
    .slice(-3)
    .map(({ object }) => object);
  expect(writes.map(({ kind }) => kind)).toEqual(["Job", "Pod", "Job"]);
  expect([writes[0].status.uncountedTerminatedPods, writes[0].status.succeeded]).toEqual([
    { succeeded: [uid] },
    undefined,
  ]);
  expect(writes[1].metadata.finalizers).toBeUndefined();
  expect([writes[2].status.uncountedTerminatedPods, writes[2].status.succeeded]).toEqual([{}, 1]);
});

test("a template's own finalizers stay", () => {
  const { template } = job().spec;
  const { sim, pod } = start({ template: { ...template, metadata: { finalizers: ["example.com/logs"] } } });
  expect(sim.get(pod).metadata.finalizers).toEqual(["example.com/logs", TRACKING]);
  sim.advance("2m");
  expect(sim.get(pod).metadata.finalizers).toEqual(["example.com/logs"]);
});

test("a force-deleted pod stays until the Job's next sync has counted it as failed", () => {
  const { sim, pod } = start();
  sim.delete(pod, { gracePeriodSeconds: 0 });
  expect(sim.list("pod")).toHaveLength(1);
  sim.advance("1100ms");
  expect(sim.list("pod")).toEqual([]);
  expect(status(sim).failed).toBe(1);
});

test("without the finalizer a deleted pod is no failure", () => {
  const { sim, pod } = start({ backoffLimit: 0 }, { kubernetesVersion: "1.24" });
  sim.delete(pod, { gracePeriodSeconds: 0 });
  sim.advance("2m");
  expect(condition(sim, "job/batch", "Complete").status).toBe("True");
});

test.each([
  ["1.24", "NonIndexed", 3],
  ["1.24", "Indexed", 3],
  ["1.25", "NonIndexed", 2],
  ["1.25", "Indexed", 2],
])("on %s, a %s Job of two whose first success is removed runs %i pods", (kubernetesVersion, completionMode, pods) => {
  const { sim, pod } = start({ completions: 2, completionMode }, { kubernetesVersion });
  sim.advance("80s");
  sim.delete(pod);
  sim.advance("5m");
  expect(status(sim).succeeded).toBe(2);
  expect(createdAt(sim, "Pod")).toHaveLength(pods);
});

test("pod GC takes no success from a Job", () => {
  const { sim } = start({ completions: 6 }, { controllerManager: { terminatedPodGcThreshold: 1 } }, "10s");
  sim.advance("5m");
  expect(status(sim).succeeded).toBe(6);
  expect([createdAt(sim, "Pod").length, sim.list("pod").length]).toEqual([6, 1]);
});

test("a pod whose finalizer someone has removed is never counted", () => {
  const { sim, pod } = start();
  sim.patch(pod, { metadata: { finalizers: null } });
  sim.advance("5m");
  expect([createdAt(sim, "Pod").length, status(sim).succeeded]).toEqual([2, 1]);
});

test("under podReplacementPolicy Failed, a force-deleted pod on a lost node stays and is not replaced", () => {
  const { sim, pod } = start({ podReplacementPolicy: "Failed" }, { nodes: 2 }, "1h");
  sim.partition(`node/${sim.get(pod).spec.nodeName}`);
  sim.delete(pod, { gracePeriodSeconds: 0 });
  sim.advance("20m");
  expect(sim.list("pod").map(({ metadata }) => metadata.finalizers)).toEqual([[TRACKING]]);

  sim.delete(`node/${sim.get(pod).spec.nodeName}`);
  sim.advance("2m");
  expect([status(sim).failed, activePods(sim).length, sim.list("pod").length]).toEqual([1, 1, 1]);
});

test("under backoffLimitPerIndex a deleted pod stays, uncounted, until it has a replacement", () => {
  const { sim, pod } = start({ completionMode: "Indexed", completions: 1, backoffLimitPerIndex: 1 });
  sim.delete(pod);
  sim.advance("8s");
  expect([sim.get(pod).status.phase, status(sim).failed]).toEqual(["Failed", undefined]);
  sim.advance("6s");
  expect(status(sim).failed).toBe(1);
  expect(sim.list("pod").map(({ metadata }) => metadata.annotations)).toMatchObject([
    { "batch.kubernetes.io/job-index-failure-count": "1" },
  ]);
});

test("the pods of a deleted Job are let go", () => {
  const { sim } = start({ parallelism: 2 });
  sim.delete("job/batch");
  sim.advance("5s");
  expect(sim.list("pod")).toEqual([]);
});

test("a pod that loses its owner loses the finalizer", () => {
  const { sim, pod } = start();
  sim.patch(pod, { metadata: { ownerReferences: null, labels: null } });
  sim.advance("1s");
  expect(sim.get(pod).metadata.finalizers).toBeUndefined();
});

test("a terminating Job lets go of its pods, and makes no more", () => {
  const { sim, pod } = start({ completions: 3 });
  sim.patch("job/batch", { metadata: { finalizers: ["example.com/hold"] } });
  sim.delete("job/batch");
  sim.advance("1s");
  expect(sim.get(pod).metadata.finalizers).toBeUndefined();
  sim.advance("10m");
  expect(createdAt(sim, "Pod")).toHaveLength(1);
});

test("a terminating CronJob starts no Job", () => {
  const sim = new Simulation();
  sim.apply({ ...cronJob(), metadata: { name: "report", finalizers: ["example.com/hold"] } });
  sim.delete("cronjob/report");
  sim.advance("3h");
  expect([sim.list("cronjob").length, sim.list("job").length]).toEqual([1, 0]);
});

import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import { activePods, condition, createdAt, decisions, job, names } from "./manifests";

function run(manifest, exit, duration, options = {}) {
  const sim = new Simulation(options);
  sim.behave({ exit });
  sim.apply(manifest);
  sim.advance(duration);
  return sim;
}
const status = (sim) => sim.get("job/batch").status;

test("a Job runs its completions, no more than parallelism at a time", () => {
  const sim = run(job({ completions: 5, parallelism: 2 }), { after: "10s", code: 0 }, "5s");
  expect(status(sim)).toMatchObject({ active: 2, ready: 2 });
  sim.runUntil(() => sim.workload("job/batch").rolledOut, { within: "1m" });
  expect(status(sim).succeeded).toBe(5);
  expect(sim.list("pod").map(({ metadata }) => metadata.labels["job-name"])).toEqual(Array(5).fill("batch"));
});

test("applying a Job again changes nothing", () => {
  const sim = run(job(), { after: "10s", code: 0 }, "5s");
  sim.apply(job());
  expect(sim.get("job/batch").metadata.generation).toBe(1);
});

test("failed pods are replaced after 10 s, 20 s and 40 s, until there are more than backoffLimit", () => {
  const sim = run(job({ backoffLimit: 3 }), { after: "5s", code: 1 }, "5m");
  const ends = sim.trace.filter(({ type }) => type === "container.exited").map(({ at }) => Math.floor(at / 1000));
  expect(
    createdAt(sim, "Pod")
      .slice(1)
      .map((at, nth) => at - ends[nth]),
  ).toEqual([10, 20, 40]);
  expect(condition(sim, "job/batch", "Failed").reason).toBe("BackoffLimitExceeded");
  expect(status(sim).failed).toBe(4);
  expect(decisions(sim)).toHaveLength(3);
});

test.for([
  ["1.26", { active: 2, failed: 1 }],
  ["1.31", { active: undefined, failed: 1 }],
  ["1.34.3", { active: 2, failed: undefined }],
  ["1.34.10", { active: 1, failed: 1 }],
])("on %s, 5 s after one of two pods has failed, the status has %j", ([kubernetesVersion, expected]) => {
  const sim = run(job({ completions: 2, parallelism: 2 }), { after: "1h" }, "10s", { kubernetesVersion });
  sim.crash(`pod/${sim.list("pod")[0].metadata.name}`);
  sim.advance("5s");
  const { active, failed } = status(sim);
  expect({ active, failed }).toEqual(expected);
  sim.advance("15s");
  expect(status(sim)).toMatchObject({ active: 2, failed: 1 });
});

test("under OnFailure restarts count against backoffLimit, and the pod is deleted with the Job's failure", () => {
  const sim = run(job({ backoffLimit: 2 }, "OnFailure"), { after: "5s", code: 1 }, "5m");
  expect(condition(sim, "job/batch", "Failed").reason).toBe("BackoffLimitExceeded");
  expect(createdAt(sim, "Pod")).toHaveLength(1);
  expect(sim.list("pod")).toEqual([]);
});

test.each([
  ["1.30", "True"],
  ["1.34", undefined],
])("on %s, a Job past its deadline has Failed=%s while its pod terminates", (kubernetesVersion, failed) => {
  const sim = new Simulation({ kubernetesVersion });
  sim.behave({ exit: { after: "1h", code: 0 }, onSigterm: "ignore" });
  sim.apply(job({ activeDeadlineSeconds: 60 }));
  sim.advance("70s");
  expect(condition(sim, "job/batch", "Failed")?.status).toBe(failed);
  sim.advance("30s");
  expect(condition(sim, "job/batch", "Failed").reason).toBe("DeadlineExceeded");
});

test("podFailurePolicy fails the Job at once on one exit code, and ignores another", () => {
  const rule = (action, code) => ({ action, onExitCodes: { operator: "In", values: [code] } });
  const manifest = job({ backoffLimit: 1, podFailurePolicy: { rules: [rule("Ignore", 75), rule("FailJob", 42)] } });

  const fatal = run(manifest, { after: "5s", code: 42 }, "1m");
  expect(condition(fatal, "job/batch", "Failed")).toMatchObject({
    reason: "PodFailurePolicy",
    message: `Container app for pod default/${names(fatal, "pod")[0]} failed with exit code 42 matching FailJob rule at index 1`,
  });
  const ignored = run(manifest, { after: "5s", code: 75 }, "2m");
  expect(ignored.list("pod")).toHaveLength(4);
  expect(status(ignored).failed).toBeUndefined();
});

test("an Indexed Job runs each index until it succeeds", () => {
  const sim = new Simulation();
  sim.behave({ exit: { after: "5s", code: 0 } }, { match: { pod: "batch-2-*" }, exit: { after: "5s", code: 1 } });
  sim.apply(job({ completionMode: "Indexed", completions: 6, parallelism: 3 }));
  sim.advance("1m");
  expect(status(sim)).toMatchObject({ completedIndexes: "0,1,3-5", succeeded: 5 });
  sim.behave({ exit: { after: "5s", code: 0 } });
  sim.advance("10m");
  expect(status(sim).completedIndexes).toBe("0-5");
});

test.each([
  ["1.35", "Failed", true],
  ["1.36", "Complete", false],
])("on %s, a Job that is resumed after its deadline ends as %s", (kubernetesVersion, end, isExplained) => {
  const sim = new Simulation({ kubernetesVersion });
  sim.behave({ exit: { after: "1m", code: 0 } });
  sim.apply(job({ activeDeadlineSeconds: 90 }));
  sim.advance("50s");
  sim.patch("job/batch", { spec: { suspend: true } });
  sim.advance("1h");
  sim.patch("job/batch", { spec: { suspend: false } });
  sim.advance("2m");
  expect(condition(sim, "job/batch", end).status).toBe("True");
  expect(decisions(sim).some((message) => message.includes("resumed after its deadline"))).toBe(isExplained);
});

test("suspending a Job deletes its pods without counting them, and resuming restarts its deadline", () => {
  const sim = run(job({ activeDeadlineSeconds: 90, backoffLimit: 0 }), { after: "1m", code: 0 }, "50s");
  sim.patch("job/batch", { spec: { suspend: true } });
  sim.advance("30s");
  expect(activePods(sim)).toEqual([]);
  expect(condition(sim, "job/batch", "Suspended").status).toBe("True");
  sim.patch("job/batch", { spec: { suspend: false } });
  sim.advance("2m");
  expect(condition(sim, "job/batch", "Complete").status).toBe("True");
});

test("ttlSecondsAfterFinished removes the Job and its pods", () => {
  const sim = run(job({ ttlSecondsAfterFinished: 100 }), { after: "5s", code: 0 }, "100s");
  expect(sim.list("pod")).toHaveLength(1);
  sim.advance("15s");
  expect([...sim.list("job"), ...sim.list("pod")]).toEqual([]);
});

test.each([0, 1])("a Job that has finished with exit code %i fires no more queue events", (code) => {
  const sim = run(job({ activeDeadlineSeconds: 86_400, backoffLimit: 1 }), { after: "5s", code }, "5m");
  const { eventsFired } = sim;
  sim.advance("365d");
  expect(sim.eventsFired).toBe(eventsFired);
});

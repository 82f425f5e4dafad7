import { Simulation } from "kubelet-sim";
import { describe, expect, test } from "vitest";
import { activePods, condition, createdAt, cronJob, decisions, job } from "./manifests";

const FAILURES = "batch.kubernetes.io/job-index-failure-count";
const IGNORED = "batch.kubernetes.io/job-index-ignored-failure-count";

const indexed = (spec = {}) => job({ completionMode: "Indexed", completions: 4, parallelism: 4, ...spec });
const onCode = (action, code) => ({ rules: [{ action, onExitCodes: { operator: "In", values: [code] } }] });
const status = (sim) => sim.get("job/batch").status;
const podsOf = (sim, index) =>
  sim
    .list("pod")
    .filter(({ metadata }) => metadata.name.startsWith(`batch-${index}-`))
    .sort((a, b) => a.metadata.creationTimestamp.localeCompare(b.metadata.creationTimestamp));

/** @param exits By index, `[after, code]`. The others succeed after 5 s. */
function run(spec, exits, duration, options = {}) {
  const sim = new Simulation(options);
  sim.behave({ exit: { after: "5s", code: 0 }, onSigterm: { exitAfter: "10s", code: 143 } });
  for (const [index, [after, code]] of Object.entries<[string, number]>(exits))
    sim.behave({ match: { pod: `batch-${index}-*` }, exit: { after, code } });
  sim.apply(indexed(spec));
  sim.advance(duration);
  return sim;
}

describe("backoffLimitPerIndex", () => {
  test("an index is retried after 10 s and 20 s and then given up, and the Job fails once the others have ended", () => {
    const sim = run({ backoffLimitPerIndex: 2 }, { 1: ["5s", 1], 3: ["2m", 0] }, "90s");
    const pods = podsOf(sim, 1);
    const finished = (pod) => Date.parse(pod.status.containerStatuses[0].state.terminated.finishedAt);
    const delays = [1, 2].map((n) => Date.parse(pods[n].metadata.creationTimestamp) - finished(pods[n - 1]));
    expect(delays).toEqual([10_000, 20_000]);
    expect(pods.map(({ metadata }) => metadata.annotations[FAILURES])).toEqual(["0", "1", "2"]);
    expect(status(sim)).toMatchObject({ failedIndexes: "1", completedIndexes: "0,2", failed: 3, active: 1 });
    expect(condition(sim, "job/batch", "Failed")).toBeUndefined();
    expect(decisions(sim).at(-1)).toContain("Index 1 has failed 2 times, so the Job waits 20s");

    sim.advance("1m");
    expect(condition(sim, "job/batch", "Failed")).toMatchObject({ reason: "FailedIndexes" });
    expect(status(sim)).toMatchObject({ failedIndexes: "1", completedIndexes: "0,2,3" });
    expect(sim.assumptions.filter(({ kind }) => kind === "ignored")).toEqual([]);
  });

  test("it lifts the default backoffLimit, but not one that is set", () => {
    const exits = { 0: ["5s", 1], 1: ["5s", 1], 2: ["5s", 1], 3: ["5s", 1] };
    expect(status(run({ backoffLimitPerIndex: 1 }, exits, "2m"))).toMatchObject({ failed: 8, failedIndexes: "0-3" });
    const limited = run({ backoffLimitPerIndex: 1, backoffLimit: 3 }, exits, "2m");
    expect(condition(limited, "job/batch", "Failed").reason).toBe("BackoffLimitExceeded");
    expect(status(limited)).toMatchObject({ failed: 4, failedIndexes: "" });
  });

  test("an index that waits out its back-off keeps its place from a higher one", () => {
    const sim = run({ backoffLimitPerIndex: 1, completions: 2, parallelism: 1 }, { 0: ["5s", 1] }, "14s");
    expect(createdAt(sim, "Pod")).toHaveLength(1);
    sim.advance("1m");
    expect(status(sim)).toMatchObject({ failedIndexes: "0", completedIndexes: "1" });
  });

  test("FailIndex gives an index up at its first failure", () => {
    const sim = run({ backoffLimitPerIndex: 5, podFailurePolicy: onCode("FailIndex", 42) }, { 2: ["5s", 42] }, "1m");
    expect(podsOf(sim, 2)).toHaveLength(1);
    expect(status(sim)).toMatchObject({ failedIndexes: "2", failed: 1 });
  });

  test("an ignored failure is counted apart, and lengthens the delay", () => {
    const sim = run({ backoffLimitPerIndex: 0, podFailurePolicy: onCode("Ignore", 75) }, { 0: ["5s", 75] }, "70s");
    const counts = podsOf(sim, 0).map(({ metadata: { annotations } }) => [annotations[FAILURES], annotations[IGNORED]]);
    expect(counts).toEqual([
      ["0", undefined],
      ["0", "1"],
      ["0", "2"],
    ]);
    expect(status(sim).failedIndexes).toBe("");
  });

  test("more than maxFailedIndexes fails the Job at once, and the pods that it cuts short give up no index", () => {
    const exits = { 0: ["5s", 1], 1: ["20s", 1], 2: ["1h", 0], 3: ["1h", 0] };
    const sim = run({ backoffLimitPerIndex: 0, maxFailedIndexes: 1 }, exits, "15s");
    expect(activePods(sim)).toHaveLength(3);
    sim.advance("30s");
    expect(condition(sim, "job/batch", "Failed").reason).toBe("MaxFailedIndexesExceeded");
    expect(status(sim)).toMatchObject({ failedIndexes: "0,1", failed: 4 });
  });
});

describe("successPolicy", () => {
  const exits = { 0: ["10s", 0], 1: ["20s", 0], 2: ["30s", 0], 3: ["1h", 0] };

  test.each([
    [[{ succeededIndexes: "0" }], "0", 0],
    [[{ succeededIndexes: "0,2" }], "0-2", 0],
    [[{ succeededCount: 2 }], "0,1", 0],
    [[{ succeededIndexes: "1-3", succeededCount: 2 }], "0-2", 0],
    [[{ succeededIndexes: "3" }, { succeededIndexes: "1" }], "0,1", 1],
  ])("%j is met once %s have succeeded", (rules, completedIndexes, rule) => {
    const sim = new Simulation();
    sim.behave({ onSigterm: { exitAfter: 0, code: 143 } });
    for (const [index, [after, code]] of Object.entries(exits))
      sim.behave({ match: { pod: `batch-${index}-*` }, exit: { after, code } });
    sim.apply(indexed({ successPolicy: { rules } }));
    sim.advance("1m");
    const message = `Matched rules at index ${rule}`;
    expect(condition(sim, "job/batch", "Complete")).toMatchObject({ reason: "SuccessPolicy", message });
    expect(status(sim).completedIndexes).toBe(completedIndexes);
  });

  test("the other pods are deleted and are no failures, and Complete waits for them", () => {
    const spec = { backoffLimit: 0, successPolicy: { rules: [{ succeededIndexes: "0" }] } };
    const sim = run(spec, { 1: ["1h", 0], 2: ["1h", 0], 3: ["1h", 0] }, "13s");
    expect(status(sim).conditions.map(({ type }) => type)).toEqual(["SuccessCriteriaMet"]);
    expect(status(sim).terminating).toBe(3);
    sim.advance("20s");
    expect(status(sim).conditions.map(({ type }) => type)).toEqual(["SuccessCriteriaMet", "Complete"]);
    expect(status(sim).failed).toBeUndefined();
  });

  test("a failure that is seen with the success wins", () => {
    const sim = run({ backoffLimit: 0, successPolicy: { rules: [{ succeededCount: 1 }] } }, { 1: ["5s", 1] }, "1m");
    expect(condition(sim, "job/batch", "Failed").reason).toBe("BackoffLimitExceeded");
  });
});

describe("managedBy", () => {
  test("another controller's Job gets no pods and no status, and that is no guess", () => {
    const sim = run({ managedBy: "kueue.x-k8s.io/multikueue", activeDeadlineSeconds: 5 }, {}, "1m");
    expect([sim.list("pod"), status(sim), sim.assumptions]).toEqual([[], {}, []]);
    expect(decisions(sim)).toEqual([expect.stringContaining("managed by kueue.x-k8s.io/multikueue")]);
  });

  test("the Job controller's own name changes nothing", () => {
    expect(status(run({ managedBy: "kubernetes.io/job-controller" }, {}, "1m")).succeeded).toBe(4);
  });
});

describe("releases", () => {
  test.each([
    ["backoffLimitPerIndex", 1, "1.28", "1.29", "JobBackoffLimitPerIndex"],
    ["successPolicy", { rules: [{ succeededCount: 1 }] }, "1.30", "1.31", "JobSuccessPolicy"],
    ["managedBy", "example.com/queue", "1.31", "1.32", "JobManagedBy"],
  ])("%s is dropped while its gate is off", (field, value, off, on, gate) => {
    const stored = (options) => run({ [field]: value }, {}, 0, options).get("job/batch").spec[field];
    expect(stored({ kubernetesVersion: off })).toBeUndefined();
    expect(stored({ kubernetesVersion: off, kubelet: { featureGates: { [gate]: true } } })).toEqual(value);
    expect(stored({ kubernetesVersion: on })).toEqual(value);
    const { assumptions } = run({ [field]: value }, {}, 0, { kubernetesVersion: off });
    expect(assumptions.map(({ id }) => id)).toContain(`ignored:batch/spec.${field}`);
  });

  test("a FailIndex rule is dropped on 1.28, and refused before", () => {
    const spec = { backoffLimitPerIndex: 1, podFailurePolicy: onCode("FailIndex", 42) };
    expect(run(spec, {}, 0, { kubernetesVersion: "1.28" }).get("job/batch").spec.podFailurePolicy.rules).toEqual([]);
    expect(() => run(spec, {}, 0, { kubernetesVersion: "1.27" })).toThrow('Unsupported value: "FailIndex"');
  });
});

describe("validation", () => {
  const rule = (each) => ({ successPolicy: { rules: [each] } });

  test.each([
    [{ maxFailedIndexes: 1 }, "spec.backoffLimitPerIndex: Required value: when maxFailedIndexes is specified"],
    [{ backoffLimitPerIndex: 1, maxFailedIndexes: 5 }, "must be less than or equal to completions"],
    [{ backoffLimitPerIndex: 1, completions: 100_001 }, "must be specified when completions is above 100000"],
    [{ successPolicy: {} }, "at least one rules must be specified"],
    [{ successPolicy: { rules: Array(21).fill({ succeededCount: 1 }) } }, "Too many: 21: must have at most 20 items"],
    [rule({}), "at least one of succeededCount or succeededIndexes"],
    [rule({ succeededIndexes: "4" }), 'error parsing succeededIndexes: too large index: "4"'],
    [rule({ succeededIndexes: "2,1" }), "non-increasing order, previous: 2, current: 1"],
    [rule({ succeededIndexes: "0-1-2" }), "at most two parts"],
    [rule({ succeededIndexes: "0, 1" }), 'cannot convert string to integer for index: " 1"'],
    [rule({ succeededCount: 5 }), "less than or equal to 4 (the number of specified completions)"],
    [rule({ succeededIndexes: "0,2-3", succeededCount: 4 }), "less than or equal to 3 (the number of indexes"],
    [{ managedBy: "kueue" }, 'must be a domain-prefixed path (such as "acme.io/foo")'],
    [{ managedBy: `example.com/${"a".repeat(60)}` }, "spec.managedBy: Too long"],
  ])("%j is refused", (spec, message) => {
    const sim = new Simulation();
    expect(() => sim.apply(indexed(spec))).toThrow(message);
    expect(sim.list("job")).toEqual([]);
  });

  test("a CronJob's template is held to the same", () => {
    const manifest = cronJob({ jobTemplate: { spec: indexed({ maxFailedIndexes: 1 }).spec } });
    expect(() => new Simulation().apply(manifest)).toThrow("spec.jobTemplate.spec.backoffLimitPerIndex: Required");
  });
});

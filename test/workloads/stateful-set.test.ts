import { Simulation } from "kubelet-sim";
import { describe, expect, test } from "vitest";
import { barePod, createdAt, decisions, messages, names, statefulSet, template } from "./manifests";

const version = (n: number, spec = {}) => statefulSet({ replicas: 3, template: template(`example/app:${n}`), ...spec });
const tags = (sim) => [0, 1, 2].map((ordinal) => sim.get(`pod/web-${ordinal}`)?.spec.containers[0].image.split(":")[1]);

function started(manifest, options = {}) {
  const sim = new Simulation(options);
  sim.behave({ listensAfter: "10s" }, { match: { image: "*:666" }, listensAfter: "24h" });
  sim.apply(manifest);
  sim.advance("1m");
  return sim;
}

test("OrderedReady starts each pod when the one before is available, and Parallel starts all at once", () => {
  const [first, second, third] = createdAt(started(version(1, { minReadySeconds: 5 })), "Pod");
  expect(second - first).toBeGreaterThanOrEqual(15);
  expect(third - second).toBeGreaterThanOrEqual(15);
  expect(createdAt(started(version(1, { podManagementPolicy: "Parallel" })), "Pod")).toEqual([0, 0, 0]);
});

test("a pod has its ordinal's name, host name and claims", () => {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  const volumeClaimTemplates = [{ metadata: { name: "data" }, spec }];
  const sim = started(version(1, { serviceName: "db", ordinals: { start: 5 }, volumeClaimTemplates }));
  expect(names(sim, "pod")).toEqual(["web-5", "web-6", "web-7"]);
  expect(sim.get("pod/web-6")).toMatchObject({
    metadata: { labels: { "controller-revision-hash": sim.get("statefulset/web").status.updateRevision } },
    spec: { hostname: "web-6", subdomain: "db", volumes: [{ persistentVolumeClaim: { claimName: "data-web-6" } }] },
  });
});

test.each(["OrderedReady", "Parallel"])(
  "%s rolls from the highest ordinal down to the partition",
  (podManagementPolicy) => {
    const partitioned = (partition) => ({ podManagementPolicy, updateStrategy: { rollingUpdate: { partition } } });
    const sim = started(version(1, partitioned(1)));
    sim.apply(version(2, partitioned(1)));
    sim.advance("5s");
    expect(tags(sim)).toEqual(["1", "1", "2"]);
    sim.advance("1m");
    sim.delete("pod/web-0");
    sim.advance("1m");
    expect(tags(sim)).toEqual(["1", "2", "2"]);
    expect(sim.get("statefulset/web").status).toMatchObject({ currentReplicas: 1, updatedReplicas: 2 });
    expect(sim.workload("statefulset/web").rolledOut).toBe(true);

    sim.apply(version(2, partitioned(0)));
    sim.advance("1m");
    const { status } = sim.get("statefulset/web");
    expect(status).toMatchObject({ currentReplicas: 3, updatedReplicas: 3, currentRevision: status.updateRevision });
  },
);

test("under OrderedReady a pod that never becomes ready blocks even a corrected template", () => {
  const sim = started(version(1));
  for (const n of [666, 2]) {
    sim.apply(version(n));
    sim.advance("10m");
  }
  expect(tags(sim)).toEqual(["1", "1", "666"]);
  expect(decisions(sim).at(-1)).toBe("The StatefulSet goes no further until pod web-2 is available.");
  sim.delete("pod/web-2");
  sim.advance("2m");
  expect(tags(sim)).toEqual(["2", "2", "2"]);
});

test("OnDelete updates only the pods that are deleted", () => {
  const onDelete = { updateStrategy: { type: "OnDelete" } };
  const sim = started(version(1, onDelete));
  sim.apply(version(2, onDelete));
  sim.delete("pod/web-1");
  sim.advance("10m");
  expect(tags(sim)).toEqual(["1", "2", "1"]);
});

test("scaling down goes from the highest ordinal", () => {
  const sim = started(version(1));
  sim.patch("statefulset/web", { spec: { replicas: 1 } });
  sim.advance("1m");
  expect(messages(sim, "SuccessfulDelete")).toEqual([
    "delete Pod web-2 in StatefulSet web successful",
    "delete Pod web-1 in StatefulSet web successful",
  ]);
});

test("a lost node blocks the replacement until the pod is deleted by force", () => {
  const sim = started(version(1, { replicas: 1 }), { nodes: 2 });
  const lost = sim.get("pod/web-0");
  sim.powerOff(lost.spec.nodeName);
  sim.advance("1h");
  expect(sim.get("pod/web-0").metadata.uid).toBe(lost.metadata.uid);
  expect(decisions(sim)).toContain("Pod web-0 is terminating, and the StatefulSet waits until its object has gone.");
  sim.delete("pod/web-0", { gracePeriodSeconds: 0 });
  sim.advance("20s");
  expect(sim.workload("statefulset/web").available).toBe(1);
});

test("ControllerRevisions are kept up to revisionHistoryLimit", () => {
  const sim = started(version(1, { revisionHistoryLimit: 1 }));
  for (const n of [2, 3, 4]) {
    sim.apply(version(n, { revisionHistoryLimit: 1 }));
    sim.advance("2m");
  }
  expect(sim.list("controllerrevision").map(({ revision }) => revision)).toEqual([3, 4]);
});

const PARALLEL = { podManagementPolicy: "Parallel" };
const GATE_ON = { kubelet: { featureGates: { MaxUnavailableStatefulSet: true } } };
const budget = (maxUnavailable) => ({ updateStrategy: { rollingUpdate: { maxUnavailable } } });
const strategyOf = (sim) => sim.get("statefulset/web").spec.updateStrategy;

describe("a strategy whose type is written out", () => {
  const explicit = { updateStrategy: { type: "RollingUpdate" } };

  test("gets no rollingUpdate", () => {
    expect(strategyOf(started(version(1, explicit)))).toEqual({ type: "RollingUpdate" });
    expect(strategyOf(started(version(1)))).toEqual({ type: "RollingUpdate", rollingUpdate: { partition: 0 } });
  });

  test.each([
    [explicit, "1"],
    [{}, "666"],
  ])("decides how a pod that is deleted in a stuck rollout comes back: %j", (spec, tag) => {
    const sim = started(version(1, spec));
    sim.apply(version(666, spec));
    sim.advance("1m");
    sim.delete("pod/web-0");
    sim.advance("1m");
    expect(tags(sim)).toEqual([tag, "1", "666"]);
  });

  test("is rolled out once the revisions agree", () => {
    const sim = started(version(1, explicit));
    sim.apply(version(2, explicit));
    sim.advance("5s");
    expect(sim.workload("statefulset/web").rolledOut).toBe(false);
    sim.advance("1m");
    expect(tags(sim)).toEqual(["2", "2", "2"]);
    expect(sim.workload("statefulset/web").rolledOut).toBe(true);
  });
});

describe("maxUnavailable", () => {
  test.each([
    ["1.34", ["1", "1", "2"]],
    ["1.35.0", ["1", "2", "2"]],
    ["1.35.3", ["1", "2", "2"]],
    ["1.35.4", ["1", "1", "2"]],
    ["1.36", ["1", "1", "2"]],
    ["1.37", ["1", "2", "2"]],
  ])("of 2, on %s", (kubernetesVersion, expected) => {
    const sim = started(version(1, { ...PARALLEL, ...budget(2) }), { kubernetesVersion });
    sim.apply(version(2, { ...PARALLEL, ...budget(2) }));
    sim.advance("5s");
    expect(tags(sim)).toEqual(expected);
  });

  test.each([
    ["10%", ["1", "1", "2"]],
    ["99%", ["1", "2", "2"]],
    ["100%", ["2", "2", "2"]],
  ])("of %s is rounded down, to 1 at least", (percent, expected) => {
    const sim = started(version(1, { ...PARALLEL, ...budget(percent) }), GATE_ON);
    sim.apply(version(2, { ...PARALLEL, ...budget(percent) }));
    sim.advance("5s");
    expect(tags(sim)).toEqual(expected);
  });

  test("keeps to the partition", () => {
    const spec = { updateStrategy: { rollingUpdate: { maxUnavailable: 3, partition: 1 } } };
    const sim = started(version(1, spec), GATE_ON);
    sim.apply(version(2, spec));
    sim.advance("2m");
    expect(tags(sim)).toEqual(["1", "2", "2"]);
  });

  test.each([
    ["1.34", "2"],
    ["1.35.3", "666"],
    ["1.35.4", "2"],
    ["1.37", "2"],
  ])("left unset on %s, a fix for a broken Parallel set leaves it on version %s", (kubernetesVersion, tag) => {
    const sim = started(version(666, PARALLEL), { kubernetesVersion });
    sim.apply(version(2, PARALLEL));
    sim.advance("2m");
    expect(tags(sim)).toEqual([tag, tag, tag]);
  });

  test("on 1.37, an old pod that keeps coming back broken lets time go on", () => {
    const unplaceable = { nodeSelector: { disk: "none" } };
    const spec = { ...PARALLEL, updateStrategy: { type: "RollingUpdate" } };
    const sim = started(version(1, { ...spec, template: template("example/app:1", unplaceable) }), {
      kubernetesVersion: "1.37",
    });
    sim.apply(version(2, spec));
    sim.advance("1m");
    expect(tags(sim)).toEqual(["2", "2", "2"]);
  });

  test("is 1 by default and cannot be 0, where the gate is on", () => {
    expect(strategyOf(started(version(1), GATE_ON)).rollingUpdate).toEqual({ partition: 0, maxUnavailable: 1 });
    expect(() => started(version(1, budget("0%")), GATE_ON)).toThrow("cannot be 0");
  });

  test("is dropped, and listed as ignored, where the gate is off", () => {
    const sim = new Simulation();
    sim.apply(version(1, budget(0)));
    expect(strategyOf(sim).rollingUpdate).toEqual({ partition: 0 });
    expect(sim.assumptions.map(({ id }) => id)).toContain("ignored:web/maxUnavailable");
  });
});

describe("minReadySeconds", () => {
  /** The seconds from web-2 turning Ready in a rollout to the delete of web-1. */
  function waitInRollout(kubernetesVersion: string): number {
    const spec = { ...PARALLEL, minReadySeconds: 30 };
    const sim = started(version(1, spec), { kubernetesVersion });
    sim.advance("1m");
    sim.apply(version(2, spec));
    sim.advance("5s");
    const secondsUntil = (isSo) => {
      let seconds = 0;
      for (; !isSo() && seconds < 100; seconds++) sim.advance("1s");
      return seconds;
    };
    secondsUntil(() =>
      sim.get("pod/web-2").status.conditions.some(({ type, status }) => type === "Ready" && status === "True"),
    );
    return secondsUntil(() => sim.get("statefulset/web").status.currentReplicas !== 2);
  }

  test("a Parallel rollout ignores it up to 1.33, polls for it on 1.34, and keeps to it from 1.35", () => {
    expect(waitInRollout("1.33")).toBe(0);
    expect(waitInRollout("1.34")).toBeGreaterThan(40);
    expect(Math.abs(waitInRollout("1.36") - 30)).toBeLessThanOrEqual(1);
  });

  test("a set that waits for a pod that is never Ready does not poll", () => {
    const eventsInAnHour = (minReadySeconds: number) => {
      const sim = started(
        version(1, { minReadySeconds, template: template("example/app:1", { nodeSelector: { a: "b" } }) }),
      );
      const before = sim.eventsFired;
      sim.advance("1h");
      return sim.eventsFired - before;
    };
    expect(eventsInAnHour(1)).toBe(eventsInAnHour(0));
  });
});

test.each([
  ["1.34", "create Pod web-0 in StatefulSet web successful"],
  ["1.35", "Create Pod web-0 in StatefulSet web successful"],
])("on %s an Event reads %j", (kubernetesVersion, message) => {
  expect(messages(started(version(1, { replicas: 1 }), { kubernetesVersion }), "SuccessfulCreate")).toEqual([message]);
});

test("a Parallel set creates in batches, and finishes the one in which a name is taken", () => {
  const sim = new Simulation();
  sim.apply(barePod("web-1", { labels: { app: "other" } }));
  sim.apply(version(1, { ...PARALLEL, replicas: 5 }));
  sim.advance("1m");
  expect(names(sim, "pod").sort()).toEqual(["web-0", "web-1", "web-2"]);
  expect(messages(sim, "FailedCreate")).toEqual([]);
  expect(decisions(sim).at(-1)).toMatch(/^Pod web-1 does not belong to the StatefulSet/);
});

test("a revision is pruned when the last pod that had it goes", () => {
  const spec = { replicas: 1, revisionHistoryLimit: 0, updateStrategy: { type: "OnDelete" } };
  const sim = started(version(1, spec));
  for (const n of [2, 3]) {
    sim.apply(version(n, spec));
    sim.advance("1s");
    sim.delete("pod/web-0");
    sim.advance("1m");
  }
  // Under OnDelete the first revision stays the current one.
  expect(sim.list("controllerrevision").map(({ revision }) => revision)).toEqual([1, 3]);
});

test("a negative revisionHistoryLimit keeps every revision", () => {
  const sim = started(version(1, { revisionHistoryLimit: -1 }));
  sim.apply(version(2, { revisionHistoryLimit: -1 }));
  sim.advance("2m");
  expect(sim.list("controllerrevision")).toHaveLength(2);
});

test.each([
  ["1.22", { minReadySeconds: 5 }],
  ["1.26", { ordinals: { start: 5 } }],
])("%s drops %j", (kubernetesVersion, spec) => {
  const sim = started(version(1, spec), { kubernetesVersion });
  expect(sim.get("statefulset/web").spec).not.toMatchObject(spec);
});

test("a new retention policy is reported as an update of each pod", () => {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  const sim = started(version(1, { replicas: 1, volumeClaimTemplates: [{ metadata: { name: "data" }, spec }] }));
  sim.patch("statefulset/web", { spec: { persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" } } });
  sim.advance("1s");
  expect(messages(sim, "SuccessfulUpdate")).toEqual(["update Pod web-0 in StatefulSet web successful"]);
});

test.each([
  ["1.36", false],
  ["1.37", true],
])("on %s, replacing every pod under OnDelete moves currentRevision on: %s", (kubernetesVersion, movesOn) => {
  const spec = { replicas: 1, updateStrategy: { type: "OnDelete" } };
  const sim = started(version(1, spec), { kubernetesVersion });
  sim.apply(version(2, spec));
  sim.delete("pod/web-0");
  sim.advance("1m");
  const { currentRevision, updateRevision } = sim.get("statefulset/web").status;
  expect(currentRevision === updateRevision).toBe(movesOn);
});

test.each([
  ["OrderedReady", false],
  ["Parallel", true],
])("under %s, scaling back up while the pod terminates saves its claim: %s", (podManagementPolicy, isSaved) => {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  const volumeClaimTemplates = [{ metadata: { name: "data" }, spec }];
  const persistentVolumeClaimRetentionPolicy = { whenScaled: "Delete" };
  const sim = new Simulation();
  sim.behave({ onSigterm: { exitAfter: "20s" } });
  sim.apply(
    version(1, { replicas: 1, podManagementPolicy, volumeClaimTemplates, persistentVolumeClaimRetentionPolicy }),
  );
  const claim = () => sim.get("persistentvolumeclaim/data-web-0").metadata;
  sim.advance("1m");
  const before = claim().uid;
  for (const replicas of [0, 1]) {
    sim.patch("statefulset/web", { spec: { replicas } });
    sim.advance("5s");
  }
  sim.advance("2m");
  expect(sim.get("statefulset/web").status.readyReplicas).toBe(1);
  expect(claim().deletionTimestamp).toBeUndefined();
  expect(claim().uid === before).toBe(isSaved);
});

import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import { createdAt, decisions, messages, names, statefulSet, template } from "./manifests";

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

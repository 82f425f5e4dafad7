import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import { condition, decisions, deployment, images, messages, names, oldestFirst, sizes, template } from "./manifests";

const version = (n: number, spec = {}) => deployment({ template: template(`example/app:${n}`), ...spec });
const rolling = (maxSurge, maxUnavailable) => ({ strategy: { rollingUpdate: { maxSurge, maxUnavailable } } });
const revisions = (sim) =>
  oldestFirst(sim, "replicaset").map(({ metadata }) => metadata.annotations["deployment.kubernetes.io/revision"]);

function started(manifest) {
  const sim = new Simulation();
  sim.behave({ match: { image: "*:666" }, listensAfter: "24h" });
  sim.apply(manifest);
  sim.advance("1m");
  return sim;
}

test("a rolling update keeps within maxSurge and maxUnavailable", () => {
  const sim = started(version(1, { replicas: 10 }));
  const seen = { most: 0, fewest: 10 };
  sim.on("object.modified", () => {
    seen.most = Math.max(seen.most, images(sim).length);
    seen.fewest = Math.min(seen.fewest, sim.get("deployment/web").status.availableReplicas);
  });
  sim.apply(version(2, { replicas: 10 }));
  sim.runUntil(() => sim.workload("deployment/web").rolledOut, { within: "2m" });
  // 25% of 10 rounds up for the surge and down for the unavailable.
  expect(seen).toEqual({ most: 13, fewest: 8 });
  expect(images(sim)).toEqual(Array(10).fill("example/app:2"));
  expect(condition(sim, "deployment/web", "Progressing").reason).toBe("NewReplicaSetAvailable");
});

test("a rollout that stalls is reported at its deadline, and nothing rolls back", () => {
  const sim = started(version(1, { replicas: 4 }));
  sim.apply(version(666, { replicas: 4 }));
  sim.advance("600s");
  expect(condition(sim, "deployment/web", "Progressing").status).toBe("True");
  sim.advance("2s");
  expect(condition(sim, "deployment/web", "Progressing")).toMatchObject({
    status: "False",
    reason: "ProgressDeadlineExceeded",
    message: `ReplicaSet "${names(sim, "replicaset")[1]}" has timed out progressing.`,
  });
  expect(sizes(sim)).toEqual([3, 2]);
  expect(sim.workload("deployment/web").rolledOut).toBe(false);
});

test("scaling during a rollout is spread over the ReplicaSets by their sizes", () => {
  const sim = started(version(1, { replicas: 10, ...rolling(3, 2) }));
  sim.apply(version(666, { replicas: 10, ...rolling(3, 2) }));
  sim.advance("1m");
  expect(sizes(sim)).toEqual([8, 5]);
  sim.patch("deployment/web", { spec: { replicas: 15 } });
  sim.advance("1m");
  // 18 pods are allowed now, where 13 were: 8 × 18/13 and 5 × 18/13.
  expect(sizes(sim)).toEqual([11, 7]);
});

test("unavailable old pods go in a step of their own, before those that can be spared", () => {
  const sim = started(version(1, { replicas: 3, ...rolling(0, 2) }));
  sim.behave({ listensAfter: "24h" });
  sim.patch("deployment/web", { spec: { replicas: 4 } });
  sim.advance("1m");
  sim.apply(version(2, { replicas: 4, ...rolling(0, 2) }));
  sim.advance("1s");
  const steps = messages(sim, "ScalingReplicaSet").filter((message) => message.includes("down"));
  expect(steps.map((message) => message.replace(/.* from /, ""))).toEqual(["4 to 3", "3 to 2"]);
});

test("a change of replicas that scales no ReplicaSet stops the rollout, and says so", () => {
  const sim = started(version(1, { replicas: 2, ...rolling(1, 0) }));
  sim.apply(version(666, { replicas: 2, ...rolling(1, 0) }));
  sim.advance("1m");
  sim.patch("deployment/web", { spec: { replicas: 3, strategy: { type: "Recreate", rollingUpdate: null } } });
  sim.advance("1h");
  expect(sizes(sim)).toEqual([2, 1]);
  expect(decisions(sim).at(-1)).toContain("scaled no ReplicaSet");
});

test("a rollback reuses the earlier ReplicaSet, under a new revision", () => {
  const sim = started(version(1));
  for (const n of [2, 1]) {
    sim.apply(version(n));
    sim.advance("1m");
  }
  expect(sizes(sim)).toEqual([1, 0]);
  expect(revisions(sim)).toEqual(["3", "2"]);
  expect(oldestFirst(sim, "replicaset")[0].metadata.annotations["deployment.kubernetes.io/revision-history"]).toBe("1");
  expect(sim.get("deployment/web").metadata.annotations["deployment.kubernetes.io/revision"]).toBe("3");
});

test("old ReplicaSets are kept up to revisionHistoryLimit", () => {
  const sim = started(version(1, { revisionHistoryLimit: 1 }));
  for (const n of [2, 3, 4]) {
    sim.apply(version(n, { revisionHistoryLimit: 1 }));
    sim.advance("1m");
  }
  expect(revisions(sim)).toEqual(["3", "4"]);
});

test("a paused Deployment scales but does not roll, and its deadline does not run", () => {
  const sim = started(version(1));
  sim.apply(version(2, { paused: true, replicas: 2 }));
  sim.advance("1h");
  expect(images(sim)).toEqual(["example/app:1", "example/app:1"]);
  expect(condition(sim, "deployment/web", "Progressing").reason).toBe("DeploymentPaused");
  sim.patch("deployment/web", { spec: { paused: false } });
  sim.advance("1m");
  expect(images(sim)).toEqual(["example/app:2", "example/app:2"]);
});

test("Recreate waits for the last terminating pod, and says so once", () => {
  const recreate = { replicas: 2, strategy: { type: "Recreate" } };
  const sim = new Simulation();
  sim.behave({ onSigterm: "ignore" });
  sim.apply(version(1, recreate));
  sim.advance("1m");
  sim.apply(version(2, recreate));
  sim.advance("29s");
  expect(images(sim)).toEqual([]);
  sim.advance("5s");
  expect(images(sim)).toEqual(["example/app:2", "example/app:2"]);
  expect(decisions(sim).filter((message) => message.includes("Recreate"))).toHaveLength(1);
});

test("two restarts in one second are one rollout", () => {
  const sim = started(version(1));
  sim.rolloutRestart("deployment/web");
  sim.advance("500ms");
  sim.rolloutRestart("deployment/web");
  sim.advance("1m");
  const [old, fresh] = names(sim, "replicaset");
  expect(messages(sim, "ScalingReplicaSet")).toEqual([
    `Scaled up replica set ${old} from 0 to 1`,
    `Scaled up replica set ${fresh} from 0 to 1`,
    `Scaled down replica set ${old} from 1 to 0`,
  ]);
});

test("an autoscaler holds its target at minReplicas, which is a guess", () => {
  const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
  const autoscaler = {
    apiVersion: "autoscaling/v2",
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "web" },
    spec: { scaleTargetRef, minReplicas: 3, maxReplicas: 9 },
  };
  const sim = started([autoscaler, version(1)]);
  expect(images(sim)).toHaveLength(3);
  expect(sim.assumptions.map(({ id }) => id)).toContain("autoscaler:web");
  sim.patch("deployment/web", { spec: { replicas: 1 } });
  sim.advance("1m");
  expect(images(sim)).toHaveLength(3);
});

test("a ReplicationController makes no pods, and an assumption says so", () => {
  const spec = { selector: { app: "web" }, template: template() };
  const sim = started({ apiVersion: "v1", kind: "ReplicationController", metadata: { name: "web" }, spec });
  expect(images(sim)).toEqual([]);
  expect(sim.assumptions.map(({ id }) => id)).toContain("ignored:web/ReplicationController");
});

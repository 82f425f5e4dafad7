import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import {
  activePods,
  barePod,
  daemonSet,
  deployment,
  job,
  messages,
  replicaSet,
  statefulSet,
  template,
} from "./manifests";

const RELABEL = { metadata: { labels: { app: "other" } } };
const ownersOf = (sim, reference: string) => sim.get(reference).metadata.ownerReferences?.map(({ kind }) => kind);
const manualJob = (spec = {}) =>
  job({
    manualSelector: true,
    selector: { matchLabels: { app: "web" } },
    template: template("example/app:1", { restartPolicy: "Never" }),
    ...spec,
  });

function started(...manifests) {
  const sim = new Simulation();
  sim.behave({ exit: { after: "1h" }, onSigterm: { exitAfter: "20s" } });
  for (const manifest of manifests) {
    sim.apply(manifest);
    sim.advance("10s");
  }
  return sim;
}

test.each([replicaSet(), statefulSet(), daemonSet({ updateStrategy: { type: "OnDelete" } }), manualJob()])(
  "a $kind adopts a pod, releases it when its label goes, and takes it back",
  (owner) => {
    const onDelete = owner.kind === "StatefulSet" && { updateStrategy: { type: "OnDelete" } };
    const sim = started(barePod("web-0"), { ...owner, spec: { ...owner.spec, ...onDelete } });
    expect(activePods(sim)).toHaveLength(1);
    expect(ownersOf(sim, "pod/web-0")).toEqual([owner.kind]);

    sim.patch("pod/web-0", RELABEL);
    sim.advance("10s");
    expect(ownersOf(sim, "pod/web-0")).toBeUndefined();
    expect(sim.get("pod/web-0").metadata.finalizers).toBeUndefined();
    expect(activePods(sim)).toHaveLength(owner.kind === "StatefulSet" ? 1 : 2);
    expect(messages(sim, "FailedCreate")).toEqual([]);

    sim.patch("pod/web-0", { metadata: { labels: { app: "web" } } });
    sim.advance("10s");
    expect(ownersOf(sim, "pod/web-0")).toEqual([owner.kind]);
    expect(activePods(sim)).toHaveLength(1);
  },
);

test("a Job counts the success of a pod that it adopted", () => {
  const pod = { ...barePod("worker"), spec: template("example/app:1", { restartPolicy: "Never" }).spec };
  const sim = started(pod, manualJob());
  sim.advance("1h");
  expect(sim.list("pod")).toHaveLength(1);
  expect(sim.get("job/batch").status.succeeded).toBe(1);
});

test("a Job that has finished adopts nothing", () => {
  const sim = started(manualJob());
  sim.advance("1h");
  sim.apply(barePod("late"));
  sim.advance("10s");
  expect(ownersOf(sim, "pod/late")).toBeUndefined();
});

test("a ReplicaSet does not adopt a pod that has ended", () => {
  const sim = started({ ...barePod("ended"), spec: template("example/app:1", { restartPolicy: "Never" }).spec });
  sim.advance("1h");
  sim.apply(replicaSet());
  sim.advance("10s");
  expect(ownersOf(sim, "pod/ended")).toBeUndefined();
});

test("a ReplicaSet does not release a terminating pod, but stops counting it", () => {
  const sim = new Simulation({ kubernetesVersion: "1.35" });
  sim.behave({ onSigterm: { exitAfter: "20s" } });
  sim.apply([barePod("old"), replicaSet()]);
  sim.advance("10s");
  sim.delete("pod/old");
  sim.advance("1s");
  expect(sim.get("replicaset/web").status.terminatingReplicas).toBe(1);
  sim.patch("pod/old", RELABEL);
  sim.advance("1s");
  expect(ownersOf(sim, "pod/old")).toEqual(["ReplicaSet"]);
  expect(sim.get("replicaset/web").status.terminatingReplicas).toBe(0);
});

test("a pod that names an owner whose selector it does not match is released", () => {
  const sim = started(replicaSet());
  const { ownerReferences } = activePods(sim)[0].metadata;
  sim.apply(barePod("stranger", { labels: { app: "other" }, ownerReferences }));
  sim.advance("10s");
  expect(ownersOf(sim, "pod/stranger")).toBeUndefined();
  expect(activePods(sim)).toHaveLength(2);
});

test("a Deployment releases a relabelled ReplicaSet, and makes another under a new hash", () => {
  const sim = started(deployment());
  const first = `replicaset/${sim.list("replicaset")[0].metadata.name}`;
  sim.patch(first, RELABEL);
  sim.advance("10s");
  expect(ownersOf(sim, first)).toBeUndefined();
  expect(sim.list("replicaset")).toHaveLength(2);
  expect(sim.get("deployment/web").status).toMatchObject({ collisionCount: 1, availableReplicas: 1 });
});

import { explain, Simulation } from "kubelet-sim";
import { describe, expect, test } from "vitest";
import { barePod, cronJob, daemonSet, deployment, job, names, replicaSet, statefulSet, template } from "./manifests";
import { service } from "../cluster/manifests";

const custom = (name) => ({ apiVersion: "example.com/v1", kind: "Database", metadata: { name } });
const ownedBy = (...owners) => ({
  ownerReferences: owners.map(({ apiVersion, kind, metadata: { name, uid } }) => ({ apiVersion, kind, name, uid })),
});

test("deleting a Deployment deletes its ReplicaSet, and its pods gracefully", () => {
  const sim = new Simulation();
  sim.behave({ onSigterm: "ignore" });
  sim.apply(deployment({ replicas: 2 }));
  sim.advance("10s");
  sim.delete("deployment/web");
  sim.advance("29s");
  expect(sim.list("replicaset")).toEqual([]);
  expect(sim.list("pod")).toHaveLength(2);
  sim.advance("5s");
  expect(sim.list("pod")).toEqual([]);
});

test("a pod goes with the last of its owners, of whatever kind", () => {
  const sim = new Simulation();
  sim.apply([custom("a"), custom("b")]);
  sim.apply(barePod("shared", ownedBy(sim.get("database/a"), sim.get("database/b"))));
  sim.delete("database/a");
  sim.advance("10s");
  expect(sim.get("pod/shared").metadata.ownerReferences).toMatchObject([{ name: "b" }]);
  sim.delete("database/b");
  sim.advance("10s");
  expect(sim.list("pod")).toEqual([]);
});

test("an exported pod, whose owner was never applied, stays", () => {
  const sim = new Simulation();
  const owner = { ...custom("a"), metadata: { name: "a", uid: "5e0c2a52-7f0b-4c53-9d55-0d6b2f1c7a10" } };
  sim.apply(barePod("exported", ownedBy(owner)));
  sim.advance("1h");
  expect(names(sim, "pod")).toEqual(["exported"]);
});

const blocking = (...owners) => ({
  ownerReferences: ownedBy(...owners).ownerReferences.map((owner) => ({ ...owner, blockOwnerDeletion: true })),
});
const recorded = (sim, type) => sim.trace.filter((record) => record.type === type && record.object.kind !== "Event");
const removedKinds = (sim) => recorded(sim, "object.deleted").map(({ object }) => object.kind);
const podsCreated = (sim) => recorded(sim, "object.added").filter(({ object }) => object.kind === "Pod").length;
const uidsOf = (sim) => sim.list("pod").map(({ metadata }) => metadata.uid);
const RELEASE = { metadata: { finalizers: null } };

function running(manifests) {
  const sim = new Simulation();
  sim.behave({ exit: { after: "24h", code: 0 }, onSigterm: { exitAfter: "10s" } });
  sim.apply(manifests);
  sim.advance("10s");
  return sim;
}

describe("a delete in the foreground", () => {
  test("removes each owner after its dependents", () => {
    const sim = running(deployment({ replicas: 2 }));
    sim.delete("deployment/web", { cascade: "foreground" });
    sim.advance("9s");
    for (const kind of ["deployment", "replicaset"])
      expect(sim.list(kind)).toMatchObject([{ metadata: { finalizers: ["foregroundDeletion"], generation: 2 } }]);
    sim.advance("5s");
    expect(removedKinds(sim)).toEqual(["Pod", "Pod", "ReplicaSet", "Deployment"]);
  });

  test.each([
    ["replicaset/web", replicaSet()],
    ["statefulset/web", statefulSet()],
    ["daemonset/web", daemonSet()],
    ["job/batch", job()],
  ])("of %s makes no new pod", (reference, manifest) => {
    const sim = running(manifest);
    sim.delete(reference, { cascade: "foreground" });
    sim.advance("9s");
    expect(sim.get(reference)).toBeDefined();
    sim.advance("1m");
    expect([podsCreated(sim), removedKinds(sim).at(-1)]).toEqual([1, manifest.kind]);
  });

  test("passes from a CronJob through its Job", () => {
    const sim = running(cronJob({ schedule: "* * * * *" }));
    sim.advance("1m");
    sim.delete("cronjob/report", { cascade: "foreground" });
    sim.advance("5m");
    expect(removedKinds(sim)).toEqual(["Pod", "Job", "CronJob"]);
  });

  test("of a Service leaves no slice", () => {
    const sim = running([deployment(), service("web")]);
    sim.delete("service/web", { cascade: "foreground" });
    sim.advance("1s");
    expect(removedKinds(sim)).toEqual(["EndpointSlice", "Service"]);
  });

  test("deletes a dependent that does not block it, but does not wait", () => {
    const sim = running(custom("a"));
    sim.apply(barePod("loose", ownedBy(sim.get("database/a"))));
    sim.advance("10s");
    sim.delete("database/a", { cascade: "foreground" });
    sim.advance("1s");
    expect([names(sim, "database"), sim.pod("loose").terminating]).toEqual([[], true]);
  });

  test("spares a dependent that has another owner, unless that waits too", () => {
    const sim = running(["a", "b", "c"].map(custom));
    sim.apply(barePod("shared", blocking(...sim.list("database"))));
    sim.advance("10s");
    sim.delete("database/a", { cascade: "foreground" });
    sim.advance("1s");
    expect([names(sim, "database"), sim.pod("shared").terminating]).toEqual([["b", "c"], false]);
    for (const name of ["b", "c"]) sim.delete(`database/${name}`, { cascade: "foreground" });
    sim.advance("1s");
    expect([names(sim, "database"), sim.pod("shared").terminating]).toEqual([["b", "c"], true]);
    sim.advance("15s");
    expect(names(sim, "database")).toEqual([]);
  });

  test("breaks a cycle of owners", () => {
    const sim = running(["a", "b", "c"].map(custom));
    for (const [name, owner] of ["ab", "bc", "ca"])
      sim.patch(`database/${name}`, { metadata: blocking(sim.get(`database/${owner}`)) });
    sim.delete("database/a", { cascade: "foreground" });
    sim.advance("1s");
    expect(names(sim, "database")).toEqual([]);
  });

  describe("that a pod's finalizer holds", () => {
    function held() {
      const { metadata, spec } = template();
      const sim = running(deployment({ template: { metadata: { ...metadata, finalizers: ["a.io/hold"] }, spec } }));
      sim.delete("deployment/web", { cascade: "foreground" });
      sim.advance("1h");
      return { sim, pod: `pod/${names(sim, "pod")}` };
    }

    test("says so", () => {
      const { sim, pod } = held();
      expect(() => sim.runUntil(() => !sim.get("deployment/web"))).toThrow(
        `deployment/web: terminating, waiting for ${pod} (held by the finalizer a.io/hold)`,
      );
      expect(explain(sim, "deployment/web")).toContain("held by the finalizer");
    });

    test("ends with the finalizer", () => {
      const { sim, pod } = held();
      sim.patch(pod, RELEASE);
      sim.advance(0);
      expect(removedKinds(sim)).toEqual(["Pod", "ReplicaSet", "Deployment"]);
    });

    test("ends when the pod no longer blocks it", () => {
      const { sim, pod } = held();
      const [owner] = sim.get(pod).metadata.ownerReferences;
      sim.patch(pod, { metadata: { ownerReferences: [{ ...owner, blockOwnerDeletion: false }] } });
      sim.advance(0);
      expect(removedKinds(sim)).toEqual(["ReplicaSet", "Deployment"]);
    });

    test("gives way to a delete in the background", () => {
      const { sim } = held();
      sim.delete("deployment/web");
      sim.advance("1m");
      expect(removedKinds(sim)).toEqual(["Deployment"]);
    });
  });
});

describe("an orphaning delete", () => {
  const workloads = [deployment({ replicas: 2 }), replicaSet(), statefulSet({ replicas: 2 }), daemonSet()];

  test.each(workloads)("of a $kind leaves its pods, which its successor adopts as they are", (manifest) => {
    const reference = `${manifest.kind}/web`;
    const sim = running(manifest);
    const pods = uidsOf(sim);
    sim.delete(reference, { cascade: "orphan" });
    sim.advance("1m");
    expect(removedKinds(sim)).toEqual([manifest.kind]);
    sim.apply(manifest);
    sim.advance("1m");
    expect([uidsOf(sim), sim.workload(reference).rolledOut]).toEqual([pods, true]);
    sim.delete(reference);
    sim.advance("1m");
    expect(["pod", "replicaset", "controllerrevision"].flatMap((kind) => names(sim, kind))).toEqual([]);
  });

  test("lets a successor with another template roll the orphans", () => {
    const sim = running(statefulSet());
    sim.delete("statefulset/web", { cascade: "orphan" });
    sim.advance("1s");
    sim.apply(statefulSet({ template: template("example/app:2") }));
    sim.advance("1m");
    expect(sim.get("pod/web-0").spec.containers[0].image).toBe("example/app:2");
  });

  test("of a Job leaves its pod running, and free to go", () => {
    const sim = running(job());
    sim.delete("job/batch", { cascade: "orphan" });
    sim.advance("1m");
    const [{ metadata, status }] = sim.list("pod");
    expect([status.phase, metadata.ownerReferences, metadata.finalizers]).toEqual(["Running", undefined, undefined]);
  });

  test("is what an owner's own finalizer asks of the garbage collector", () => {
    const sim = running(deployment());
    sim.patch(`replicaset/${names(sim, "replicaset")}`, { metadata: { finalizers: ["orphan"] } });
    sim.delete("deployment/web");
    sim.advance("1m");
    expect(removedKinds(sim)).toEqual(["Deployment", "ReplicaSet"]);
  });
});

test("a cascade must be one of the three, and an object cannot ask for two", () => {
  const sim = running(deployment());
  expect(() => sim.delete("deployment/web", { cascade: "Foreground" })).toThrow("options.cascade");
  expect(() => sim.patch("deployment/web", { metadata: { finalizers: ["orphan", "foregroundDeletion"] } })).toThrow(
    "finalizer orphan and foregroundDeletion cannot be both set",
  );
});

import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import {
  claim,
  claimSpec,
  deployment,
  inZone,
  messages,
  pod,
  started,
  statefulSet,
  storageClass,
  volume,
  whyUnscheduled,
  ZONE,
  ZONED,
} from "./volumes-fixtures";

const claimOf = (sim: Simulation, name = "data") => sim.get(`persistentvolumeclaim/${name}`);
const claimNames = (sim: Simulation) => sim.list("persistentvolumeclaim").map(({ metadata }) => metadata.name);
const UNBOUND = "pod has unbound immediate PersistentVolumeClaims";

describe("a claim", () => {
  it("gets a new volume at once, though the scheduler's first look finds it unbound", () => {
    const sim = started([claim(), pod("web")]);
    const { metadata, spec, status } = claimOf(sim);
    expect(status).toEqual({ phase: "Bound", accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" } });
    expect(metadata.finalizers).toEqual(["kubernetes.io/pvc-protection"]);
    expect(sim.get(`persistentvolume/${spec.volumeName}`)).toMatchObject({
      metadata: { name: `pvc-${metadata.uid}` },
      spec: { claimRef: { name: "data", uid: metadata.uid }, persistentVolumeReclaimPolicy: "Delete" },
      status: { phase: "Bound" },
    });
    expect(messages(sim, "FailedScheduling")).toEqual([expect.stringContaining("unbound immediate")]);
    expect(sim.pod("web").ready).toBe(true);
    expect(sim.assumptions).toEqual([]);
  });

  it("takes the smallest applied volume that suits it", () => {
    const sim = started([
      claim({ resources: { requests: { storage: "2Gi" } } }),
      volume("small"),
      volume("other-class", { capacity: { storage: "2Gi" }, storageClassName: "slow" }),
      volume("read-only", { capacity: { storage: "2Gi" }, accessModes: ["ReadOnlyMany"] }),
      volume("large", { capacity: { storage: "9Gi" } }),
      volume("enough", { capacity: { storage: "3Gi" } }),
    ]);
    expect(claimOf(sim)).toMatchObject({ spec: { volumeName: "enough" }, status: { capacity: { storage: "3Gi" } } });
    expect(sim.get("persistentvolume/large").status.phase).toBe("Available");
  });

  it("gets the default class, and notes a named one that was not applied", () => {
    const annotations = { "storageclass.kubernetes.io/is-default-class": "true" };
    const sim = started([claim(), storageClass({ metadata: { name: "fast", annotations } })]);
    expect(claimOf(sim).spec.storageClassName).toBe("fast");
    const other = started([claim({ storageClassName: "gp3" }), pod("web")]);
    expect(other.assumptions).toMatchObject([{ id: "absent:storageclass/gp3", level: "note" }]);
  });

  it.each([
    ["asks for no class", { storageClassName: "" }, [], {}],
    ["names a volume", { volumeName: "late" }, [], {}],
    [
      "has a class that provisions nothing",
      { storageClassName: "fast" },
      [storageClass({ provisioner: "kubernetes.io/no-provisioner" })],
      {},
    ],
    ["has a missing class", { storageClassName: "fast" }, [], { assumeObjectsExist: false }],
  ])("keeps its pod off the nodes until a volume comes, if it %s", (_, spec, others, options) => {
    const sim = started([claim(spec), pod("web"), ...others], options);
    expect(claimOf(sim).status.phase).toBe("Pending");
    expect(whyUnscheduled(sim, "web")).toContain(UNBOUND);
    sim.apply(volume("late", { storageClassName: claimOf(sim).spec.storageClassName }));
    sim.advance("5s");
    expect(sim.pod("web").ready).toBe(true);
  });

  it("says why it cannot have the volume that it names", () => {
    const sim = started([volume("a"), claim({ volumeName: "a", accessModes: ["ReadWriteMany"] })]);
    expect(messages(sim, "VolumeMismatch")).toEqual(['Cannot bind to requested volume "a": incompatible accessMode']);
  });

  it("that was exported from a cluster is taken to have its volume", () => {
    const metadata = { name: "data", annotations: { "pv.kubernetes.io/bind-completed": "yes" } };
    expect(started([{ ...claim({ volumeName: "pvc-1" }), metadata }, pod("web")]).pod("web").ready).toBe(true);
  });

  it("can be applied again once it is bound", () => {
    const sim = started([claim()]);
    const bound = claimOf(sim);
    sim.apply(claim());
    expect(claimOf(sim)).toEqual(bound);
  });

  it("that is not bound stops the mount of a pod that names its node", () => {
    const sim = started([claim({ storageClassName: "" }), pod("web", { nodeName: "node-1" })]);
    expect(messages(sim, "FailedMount")[0]).toContain("error processing PVC default/data: PVC is not bound");
    expect(sim.pod("web").ready).toBe(false);
    sim.apply(volume("late"));
    sim.advance("20s");
    expect(sim.pod("web").ready).toBe(true);
  });

  it("outlasts its deletion until its pod has gone, and takes its volume with it", () => {
    const sim = started([claim(), pod("old")]);
    sim.delete("pvc/data");
    sim.apply(pod("new"));
    sim.advance("1h");
    expect(whyUnscheduled(sim, "new")).toContain('persistentvolumeclaim "data" is being deleted');
    sim.delete("pod/old");
    sim.advance("10s");
    expect([...sim.list("pvc"), ...sim.list("pv")]).toEqual([]);
    expect(sim.get("node/node-1").status.volumesAttached).toBeUndefined();
  });

  it.each([
    ["Retain", "Released", "Pending"],
    ["Recycle", "Bound", "Bound"],
  ])("leaves a volume of the policy %s %s", (persistentVolumeReclaimPolicy, ofVolume, ofSuccessor) => {
    const sim = started([claim({ storageClassName: "" }), volume("a", { persistentVolumeReclaimPolicy })]);
    sim.delete("pvc/data");
    sim.advance("1s");
    sim.apply(claim({ storageClassName: "" }));
    sim.advance("1s");
    expect([sim.get("persistentvolume/a").status.phase, claimOf(sim).status.phase]).toEqual([ofVolume, ofSuccessor]);
  });

  it("holds its volume against deletion, and is lost if the finalizer is taken off", () => {
    const sim = started([claim(), volume("a")]);
    sim.delete("pv/a");
    sim.advance("1m");
    expect(claimOf(sim).status.phase).toBe("Bound");
    sim.patch("pv/a", { metadata: { finalizers: null } });
    sim.apply(pod("web"));
    sim.advance("1s");
    expect(whyUnscheduled(sim, "web")).toContain('bound to non-existent persistentvolume "a"');
  });

  it("is made for an ephemeral volume, and goes with the pod", () => {
    const volumes = [{ name: "data", ephemeral: { volumeClaimTemplate: { spec: claimSpec() } } }];
    const sim = started([pod("web", { volumes })]);
    expect(claimNames(sim)).toEqual(["web-data"]);
    expect(sim.pod("web").ready).toBe(true);
    sim.delete("pod/web");
    sim.advance("10s");
    expect([...sim.list("pvc"), ...sim.list("pv")]).toEqual([]);

    const taken = started([claim({}, "web-data"), pod("web", { volumes })]);
    expect(whyUnscheduled(taken, "web")).toContain("was not created for pod default/web (pod is not owner)");
  });
});

describe("the scheduler", () => {
  const late = storageClass({ volumeBindingMode: "WaitForFirstConsumer" });

  it("lets one pod at a time have a ReadWriteOncePod claim", () => {
    const sim = started([claim({ accessModes: ["ReadWriteOncePod"] }), deployment({ replicas: 2 })], { nodes: 2 });
    const [holder, waiter] = sim.workload("deployment/web").pods.toSorted((a, b) => Number(b.ready) - Number(a.ready));
    expect(whyUnscheduled(sim, waiter.name)).toContain("2 node(s) unavailable due to PersistentVolumeClaim");
    sim.delete(holder);
    sim.advance("15s");
    expect(sim.workload("deployment/web").pods.filter(({ ready }) => ready)).toHaveLength(1);
  });

  it.each([
    ["node affinity", volume("a", inZone("b")), "didn't match PersistentVolume's node affinity"],
    ["zone label", volume("a", {}, undefined, { [ZONE]: "b__c" }), "had no available volume zone"],
  ])("follows a volume's %s", (_, disk, reason) => {
    const sim = started([disk, claim(), pod("web"), pod("other", { nodeSelector: { [ZONE]: "a" } })], { nodes: ZONED });
    expect(sim.pod("web").node).toBe("node-3");
    expect(whyUnscheduled(sim, "other")).toContain(`2 node(s) ${reason}`);
  });

  it.each([
    ["ReadWriteOnce", undefined],
    ["ReadWriteMany", expect.stringMatching(/node-[12]/)],
  ])("keeps the pod of a new %s volume in the zone of its first node, if it is a disk", (mode, node) => {
    const sim = started([claim({ accessModes: [mode] }), pod("old", { nodeSelector: { [ZONE]: "b" } })], {
      nodes: ZONED,
    });
    sim.drain("node-3");
    sim.apply(pod("new"));
    sim.advance("1m");
    expect(sim.pod("new").node).toEqual(node);
  });

  it("binds a claim that waits for its first consumer, within the class's topologies", () => {
    const allowedTopologies = [{ matchLabelExpressions: [{ key: ZONE, values: ["b"] }] }];
    const sim = started([{ ...late, allowedTopologies }, claim({ storageClassName: "fast" })], { nodes: ZONED });
    expect(claimOf(sim).status.phase).toBe("Pending");
    sim.apply(pod("web"));
    sim.advance("5s");
    expect(sim.pod("web")).toMatchObject({ node: "node-3", ready: true });
    expect(claimOf(sim).metadata.annotations["volume.kubernetes.io/selected-node"]).toBe("node-3");
  });

  it("gives each waiting claim a local volume on its pod's node, while there are any", () => {
    const local = (zone) => volume(zone, { storageClassName: "fast", ...inZone(zone) }, { local: { path: "/mnt" } });
    const set = statefulSet({ replicas: 3, podManagementPolicy: "Parallel" }, { storageClassName: "fast" });
    const manifests = [{ ...late, provisioner: "kubernetes.io/no-provisioner" }, local("a"), local("b"), set];
    const sim = started(manifests, { nodes: ZONED });
    for (const name of ["web-0", "web-1"])
      expect(sim.get(`node/${sim.pod(name).node}`).metadata.labels[ZONE]).toBe(
        claimOf(sim, `data-${name}`).spec.volumeName,
      );
    expect(whyUnscheduled(sim, "web-2")).toContain("3 node(s) didn't find available persistent volumes to bind");
  });

  it("binds a waiting claim that is applied after its pod was placed", () => {
    const sim = started([pod("web")]);
    expect(sim.assumptions).toMatchObject([{ id: "absent:persistentvolumeclaim/data" }]);
    sim.apply([late, claim({ storageClassName: "fast" })]);
    sim.advance("1s");
    expect(claimOf(sim).status.phase).toBe("Bound");
  });
});

describe("a StatefulSet", () => {
  it("makes a claim before each pod, guesses nothing, and keeps the claims over a restart and a scale-down", () => {
    const sim = started([statefulSet({ replicas: 2 })], { nodes: 2, strict: true });
    expect(messages(sim, "SuccessfulCreate").slice(0, 2)).toEqual([
      "create Claim data-web-0 Pod web-0 in StatefulSet web success",
      "create Pod web-0 in StatefulSet web successful",
    ]);
    const claims = sim.list("pvc");
    expect(claims.map(({ metadata }) => metadata.labels)).toEqual([{ app: "web" }, { app: "web" }]);
    sim.rolloutRestart("statefulset/web");
    sim.advance("1m");
    expect(sim.workload("statefulset/web").rolledOut).toBe(true);
    sim.patch("statefulset/web", { spec: { replicas: 1 } });
    sim.advance("1m");
    sim.delete("statefulset/web");
    sim.advance("1m");
    expect(sim.list("pvc")).toEqual(claims);
  });

  it.each([
    [{ whenScaled: "Delete" }, "1.34", ["data-web-0"], ["data-web-0"]],
    [{ whenDeleted: "Delete" }, "1.34", ["data-web-0", "data-web-1"], []],
    [{ whenScaled: "Delete", whenDeleted: "Delete" }, "1.34", ["data-web-0"], []],
    [{ whenScaled: "Delete" }, "1.26", ["data-web-0", "data-web-1"], ["data-web-0", "data-web-1"]],
  ])("follows the retention policy %j on %s", (policy, kubernetesVersion, afterScaling, afterDeletion) => {
    const set = statefulSet({ replicas: 2, persistentVolumeClaimRetentionPolicy: policy });
    const sim = started([set], { kubernetesVersion });
    sim.delete("pod/web-0");
    sim.advance("1m");
    expect(messages(sim, "ProvisioningSucceeded")).toHaveLength(2);
    sim.patch("statefulset/web", { spec: { replicas: 1 } });
    sim.advance("1m");
    expect(claimNames(sim)).toEqual(afterScaling);
    sim.delete("statefulset/web");
    sim.advance("1m");
    expect(claimNames(sim)).toEqual(afterDeletion);
  });

  it("makes a new claim for a pod that is deleted together with its old one", () => {
    const sim = started([statefulSet()]);
    const { uid } = claimOf(sim, "data-web-0").metadata;
    sim.delete("pvc/data-web-0");
    sim.delete("pod/web-0");
    sim.advance("20s");
    expect(claimOf(sim, "data-web-0").metadata.uid).not.toBe(uid);
    expect(sim.pod("web-0").ready).toBe(true);
  });
});

describe.each(["OrderedReady", "Parallel"])("a claim of a Pending pod of a StatefulSet that is %s", (policy) => {
  it.each([
    ["1.26", "Pending"],
    ["1.27", "Running"],
  ])("once deleted, leaves the pod on %s %s", (kubernetesVersion, phase) => {
    const sim = started([statefulSet({ podManagementPolicy: policy })], { kubernetesVersion, nodes: ZONED.slice(1) });
    sim.drain(sim.pod("web-0").node);
    sim.advance("1m");
    const stuck = sim.pod("web-0");
    expect(stuck.phase).toBe("Pending");
    sim.delete("pvc/data-web-0");
    sim.advance("1m");
    expect(stuck.phase).toBe(phase);
  });
});

it.each([
  ["1.28", undefined],
  ["1.29", "2025-01-01T00:10:00Z"],
])("on %s, a volume that is bound after ten minutes has the phase time %s", (kubernetesVersion, time) => {
  const sim = new Simulation({ kubernetesVersion });
  sim.apply(volume("disk"));
  sim.advance("10m");
  sim.apply(claim({ storageClassName: "" }));
  sim.advance("1m");
  expect(sim.get("persistentvolume/disk").status).toEqual({ phase: "Bound", lastPhaseTransitionTime: time });
});

describe("among many free volumes", () => {
  it("claims take the smallest that fit, the oldest first, by their sizes as they are by then", () => {
    const sized = (name, storage) => volume(name, { capacity: { storage } });
    const sim = started([
      sized("big", "3Gi"),
      sized("grown", "1Gi"),
      sized("a", "2048Mi"),
      sized("b", "2Gi"),
      sized("small", "1Gi"),
    ]);
    sim.patch("pv/grown", { spec: { capacity: { storage: "4Gi" } } });
    sim.apply(
      ["1", "2", "3", "4", "5"].map((name) =>
        claim({ storageClassName: "", resources: { requests: { storage: "2Gi" } } }, name),
      ),
    );
    sim.advance("1s");
    expect(sim.list("pvc").map(({ spec }) => spec.volumeName)).toEqual(["a", "b", "big", "grown", undefined]);
  });
});

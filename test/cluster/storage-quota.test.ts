import { explain, type Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { assumed, quota } from "./manifests";
import { claim, started, statefulSet, storageClass } from "./volumes-fixtures";

const FAST = "fast.storageclass.storage.k8s.io";
const used = (sim: Simulation) => sim.get("quota/team").status.used;
const sized = (storage: string) => ({ resources: { requests: { storage } } });

describe("a quota on storage", () => {
  it("counts claims and their requests, in all and by class, until they have gone", () => {
    const names = ["requests.storage", "persistentvolumeclaims", "count/persistentvolumeclaims"];
    const hard = [...names, `${FAST}/requests.storage`, `${FAST}/persistentvolumeclaims`].map((name) => [name, "9Gi"]);
    const sim = started([
      claim({ storageClassName: "slow" }, "a"),
      quota(Object.fromEntries(hard)),
      claim({ storageClassName: "fast", ...sized("2Gi") }, "b"),
    ]);
    expect(hard.map(([name]) => used(sim)[name])).toEqual(["3Gi", "2", "2", "2Gi", "1"]);
    expect(assumed(sim, "ignored")).toEqual([]);

    sim.delete("pvc/b");
    sim.advance(0);
    expect(hard.map(([name]) => used(sim)[name])).toEqual(["1Gi", "1", "1", "0", "0"]);
  });

  it("stops a StatefulSet at the claim that does not fit", () => {
    const sim = started([quota({ "requests.storage": "2Gi" }), statefulSet({ replicas: 3 })]);
    const web = sim.workload("statefulset/web");
    expect(web.pods).toHaveLength(2);
    expect(explain(web)).toContain("exceeded quota: team, requested: requests.storage=1Gi, used: requests.storage=2Gi");
  });

  it("charges what a claim grows by, and refuses too much", () => {
    const sim = started([quota({ "requests.storage": "3Gi" }), claim()]);
    sim.patch("pvc/data", { spec: sized("3Gi") });
    expect(used(sim)).toEqual({ "requests.storage": "3Gi" });
    expect(() => sim.patch("pvc/data", { spec: sized("4Gi") })).toThrow("requested: requests.storage=1Gi");
  });

  it("judges a claim with no class by the default class", () => {
    const metadata = { name: "fast", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } };
    const sim = started([storageClass({ metadata }), quota({ [`${FAST}/persistentvolumeclaims`]: "0" })]);
    expect(() => sim.apply(claim())).toThrow('persistentvolumeclaims "data" is forbidden: exceeded quota: team');
  });

  it.each([1, -1])("guesses where the default class was not applied, in either order (%i)", (order) => {
    const objects = [quota({ [`${FAST}/persistentvolumeclaims`]: "0" }), claim()];
    const sim = started(order > 0 ? objects : objects.reverse());
    expect(assumed(sim, "ignored")).toEqual([`ignored:team/${FAST}/persistentvolumeclaims`]);
  });
});

it.each([
  ["1Gi", "minimum storage usage per PersistentVolumeClaim is 2Gi, but request is 1Gi"],
  ["5Gi", "maximum storage usage per PersistentVolumeClaim is 4Gi, but request is 5Gi"],
])("a LimitRange refuses a claim of %s", (size, message) => {
  const limits = [{ type: "PersistentVolumeClaim", min: { storage: "2Gi" }, max: { storage: "4Gi" } }];
  const range = { apiVersion: "v1", kind: "LimitRange", metadata: { name: "sizes" }, spec: { limits } };
  const sim = started([range, claim(sized("3Gi"), "fits")]);
  expect(() => sim.apply(claim(sized(size)))).toThrow(message);
});

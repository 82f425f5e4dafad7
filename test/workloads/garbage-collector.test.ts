import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import { barePod, deployment, names, statefulSet } from "./manifests";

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

test("deleting a Namespace deletes what is in it, and nothing else", () => {
  const sim = new Simulation();
  sim.apply([{ apiVersion: "v1", kind: "Namespace", metadata: { name: "preview" } }, barePod("outside")]);
  sim.apply([statefulSet(), deployment(), custom("a")], { namespace: "preview" });
  sim.advance("10s");
  sim.delete("namespace/preview");
  sim.advance("10s");
  expect(["pod", "deployment", "statefulset", "replicaset"].flatMap((kind) => names(sim, kind))).toEqual(["outside"]);
});

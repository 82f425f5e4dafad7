import { Simulation, timeline } from "kubelet-sim";
import { inspect } from "node:util";
import { expect, it } from "vitest";
import { worldOf } from "../../src/simulation/simulation";
import { pod, recordsOf, started } from "../fixtures";

it("a drain prints its state", () => {
  const drain = started(pod()).sim.drain("node-1");
  expect(inspect(drain)).toContain("pending: [ 'web' ]");
  expect({ ...drain }).toMatchObject({ done: false });
});

it("a step names its namespace, and stays out of a namesake's timeline", () => {
  const { sim, web } = started(pod());
  sim.apply(pod(), { namespace: "team" });
  sim.delete("pod/web", { namespace: "team" });
  expect(recordsOf(sim, "request.made").map(({ namespace }) => namespace)).toEqual(["default", "team", "team"]);
  expect(timeline(web)).not.toContain("delete requested");
});

it("keeps no list of assumptions for a pod that admission refused", () => {
  const sim = new Simulation();
  let uid;
  worldOf(sim).cluster.api.addWebhook((object) => ((uid = object.metadata.uid), object));
  sim.apply({ apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "q" }, spec: { hard: { pods: "0" } } });
  sim.advance("1s");
  expect(() => sim.apply(pod({}, { priorityClassName: "high" }))).toThrow("exceeded quota");
  expect(worldOf(sim).cluster.assumptions.about(uid)).toEqual([]);
});

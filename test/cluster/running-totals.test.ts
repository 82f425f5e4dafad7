// The controllers keep running totals. Whatever happens, those must agree with a plain count.
import fc from "fast-check";
import { ApiError, Simulation, UsageError } from "kubelet-sim";
import { expect, it } from "vitest";
import { budget, deployment, quota, requesting, service } from "./manifests";

const NODES = ["a", "b", "c"];
const PODS_PER_NODE = 3;
const HARD = 7;

const web = (replicas) => deployment("web", replicas, requesting({ cpu: "1" }));
const isLive = ({ status }) => status.phase === "Pending" || status.phase === "Running";
const isReady = ({ status }) => status.conditions?.some(({ type, status }) => type === "Ready" && status === "True");

const step = fc.record({
  verb: fc.constantFrom(
    ..."scale restart delete force evict drain uncordon partition heal powerOff boot shutdown".split(" "),
  ),
  pick: fc.nat(9),
  wait: fc.constantFrom(0, 500, 7000, 70_000, 400_000),
});

function take(sim, { verb, pick }) {
  const node = NODES[pick % NODES.length];
  const pods = sim.workload("deployment/web").pods;
  const pod = pods[pick % pods.length];
  try {
    if (verb === "scale") sim.apply(web(pick));
    else if (verb === "restart") sim.rolloutRestart("deployment/web");
    else if (verb === "uncordon") sim.patch(`node/${node}`, { spec: { unschedulable: false } });
    else if (verb === "force") return pod && sim.delete(pod, { force: true });
    else if (verb === "delete" || verb === "evict") return pod && sim[verb](pod);
    else sim[verb](node);
  } catch (error) {
    if (!(error instanceof ApiError || error instanceof UsageError)) throw error;
  }
}

function checkBooks(sim) {
  const pods = sim.list("pod");
  const loads = NODES.map((node) => pods.filter((pod) => isLive(pod) && pod.spec.nodeName === node).length);
  expect(Math.max(...loads)).toBeLessThanOrEqual(PODS_PER_NODE);

  const hasRoom = (node, index) => loads[index] < PODS_PER_NODE && !sim.get(`node/${node}`).spec.taints;
  if (NODES.some(hasRoom)) expect(pods.filter(({ spec }) => !spec.nodeName)).toEqual([]);

  const healthy = pods.filter((pod) => isReady(pod) && !pod.metadata.deletionTimestamp);
  expect(sim.get("pdb/web").status.currentHealthy).toBe(healthy.length);
  const endpoints = sim.list("endpointslice").flatMap((slice) => slice.endpoints);
  expect(endpoints.map(({ targetRef }) => targetRef.name).sort()).toEqual(
    pods.flatMap((pod) => (isLive(pod) && pod.status.podIP ? pod.metadata.name : [])),
  );
  expect(endpoints.filter(({ conditions }) => conditions.ready)).toHaveLength(healthy.filter(isLive).length);

  const used = Number(sim.get("quota/team").status.used.cpu);
  expect(used).toBeLessThanOrEqual(HARD);
  expect(used).toBeGreaterThanOrEqual(sim.charges("team").filter(({ charged }) => charged).length);
}

it("keeps the running totals of the scheduler, a PodDisruptionBudget, a Service and a quota right through any faults", () => {
  const property = fc.property(fc.array(step, { maxLength: 20, size: "max" }), (steps) => {
    const sim = new Simulation({ nodes: NODES.map((name) => ({ name, allocatable: { cpu: `${PODS_PER_NODE}` } })) });
    sim.behave({ onSigterm: { exitAfter: "5s" } });
    sim.apply([quota({ cpu: HARD }), web(5), service("web"), budget("web", { minAvailable: 2 })]);
    for (const each of steps) {
      take(sim, each);
      sim.advance(each.wait);
      checkBooks(sim);
    }
    sim.advance("2h");
    const charged = sim.charges("team").filter((each) => each.charged);
    expect(sim.get("quota/team").status.used.cpu).toBe(`${charged.length}`);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

it("has nothing to do once a lost node's pods are stuck and a drain is blocked", () => {
  const sim = new Simulation({ nodes: 3 });
  sim.apply([quota({ pods: 10 }), web(3), service("web"), budget("web", { maxUnavailable: 0 })]);
  sim.advance("10s");
  sim.powerOff("node-1");
  const drain = sim.drain("node-2");
  sim.advance("1h");
  const { eventsFired } = sim;
  sim.advance("365d");
  expect(drain.blocked).toHaveLength(1);
  expect(sim.eventsFired).toBe(eventsFired);
});

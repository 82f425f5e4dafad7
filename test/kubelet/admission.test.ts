import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { pod } from "../fixtures";

const ALLOCATABLE = { cpu: "1", memory: "1Gi" };

/** Applies one pod after another, each with that much of the resource, and returns what became of them. */
function statusesOf(resource, amounts, spec) {
  const sim = new Simulation({ nodes: [{ allocatable: ALLOCATABLE }] });
  return amounts.map((amount, index) => {
    sim.apply(pod({ resources: { requests: { [resource]: amount } } }, spec, `pod-${index}`));
    sim.advance("5s");
    return sim.pod(`pod-${index}`).status;
  });
}

describe.for([
  { judge: "the kubelet", spec: { nodeName: "node-1" }, refusals: { cpu: "OutOfcpu", memory: "OutOfmemory" } },
  { judge: "the scheduler", spec: {}, refusals: { cpu: "Pending", memory: "Pending" } },
])("$judge", ({ spec, refusals }) => {
  it.for(["cpu", "memory"])("takes a pod that asks for exactly the node's %s", (resource) => {
    expect(statusesOf(resource, [ALLOCATABLE[resource]], spec)).toEqual(["Running"]);
  });

  it.for([
    ["cpu", ["600m", "401m", "400m", "1m"]],
    ["memory", ["768Mi", "268435457", "256Mi", "1"]],
  ])("takes a pod that asks for exactly the %s that is left, and no more", ([resource, amounts]) => {
    const refused = refusals[resource];
    expect(statusesOf(resource, amounts, spec)).toEqual(["Running", refused, "Running", refused]);
  });

  it("takes a pod that asks for nothing on a full node", () => {
    expect(statusesOf("cpu", ["1", "0"], spec)).toEqual(["Running", "Running"]);
  });

  it("gives out again what a pod that has ended asked for", () => {
    const sim = new Simulation({ nodes: [{ allocatable: ALLOCATABLE }], kubelet: { maxPods: 1 } });
    const wholeNode = { resources: { requests: ALLOCATABLE } };
    sim.behave({ match: { pod: "first" }, exit: { after: "1s", code: 0 } });
    sim.apply(pod(wholeNode, { ...spec, restartPolicy: "Never" }, "first"));
    sim.advance("10s");
    sim.apply(pod(wholeNode, spec, "second"));
    sim.advance("5s");
    expect([sim.pod("first").status, sim.pod("second").status]).toEqual(["Completed", "Running"]);
  });
});

describe.for([
  { needs: { ports: [{ containerPort: 80, hostPort: 8080 }] }, refusal: "NodePorts" },
  { needs: { resources: { requests: { cpu: "1" } } }, refusal: "OutOfcpu" },
])("a pod that is still stopping", ({ needs, refusal }) => {
  it.for([
    [false, refusal],
    [true, "Running"],
  ])("and was deleted with force %s leaves the next one %s", ([force, status]) => {
    const sim = new Simulation({ nodes: [{ allocatable: ALLOCATABLE }] });
    sim.behave({ onSigterm: "ignore" });
    sim.apply(pod(needs, { nodeName: "node-1" }, "old"));
    sim.advance("5s");
    sim.delete("pod/old", { force });
    sim.apply(pod(needs, { nodeName: "node-1" }, "new"));
    sim.advance("5s");
    expect(sim.pod("new").status).toBe(status);
  });
});

import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { pod, recordsOf, timesOf } from "../fixtures";

const burstable = (name, cpu, spec = {}) => pod({ resources: { requests: { cpu } } }, spec, name);
const guaranteed = (name, cpu) => pod({ resources: { limits: { cpu, memory: "64Mi" } } }, {}, name);
const critical = (cpu, name = "critical") =>
  burstable(name, cpu, { nodeName: "node-1", priorityClassName: "system-node-critical" });

function admit(newcomer, residents, kubelet = {}) {
  const sim = new Simulation({ nodes: [{ allocatable: { cpu: "2", memory: "1Gi" } }], kubelet });
  sim.behave({ onSigterm: "ignore" });
  sim.apply(residents);
  sim.advance("10s");
  sim.apply(newcomer);
  sim.advance("5m");
  const victims = recordsOf(sim, "pod.stopping", { reason: "Preempting" }).map(({ pod }) => pod);
  return { sim, victims };
}

it.for([
  ["the smallest pod that is enough", "600m", [burstable("a", "1200m"), burstable("b", "700m")], ["b"]],
  ["one large pod before two small", "1", [burstable("a", "500m"), burstable("b", "1"), burstable("c", "500m")], ["b"]],
  [
    "two Burstable pods before a Guaranteed one",
    "1",
    [guaranteed("a", "1"), burstable("b", "600m"), burstable("c", "400m")],
    ["b", "c"],
  ],
  ["a Guaranteed pod alone, if it has to go anyway", "1", [guaranteed("a", "1500m"), burstable("b", "500m")], ["a"]],
  ["none if there is room", "1", [burstable("a", "1")], []],
])("takes %s", ([, cpu, residents, expected]) => {
  const { sim, victims } = admit(critical(cpu), residents);
  expect([victims, sim.pod("critical").status]).toEqual([expected, "Running"]);
});

it("starts the critical pod only after each victim has had its grace period, in turn", () => {
  const { sim } = admit(critical("2"), [burstable("a", "1"), burstable("b", "1")]);
  expect(timesOf(sim, "container.started", { pod: "critical" })[0]).toSatisfy((at) => at > 70 && at < 73);
  expect(sim.pod("a").object.status).toMatchObject({
    phase: "Failed",
    reason: "Preempting",
    message: "Preempted in order to admit critical pod",
  });
});

it("takes a BestEffort pod for its place on a node with too many", () => {
  expect(admit(critical("1"), [burstable("a", "1"), pod({}, {}, "b")], { maxPods: 2 }).victims).toEqual(["b"]);
});

it("rejects the pod, and stops none, if only its equals hold the room", () => {
  const { sim, victims } = admit(critical("1"), [critical("1500m", "equal"), burstable("a", "100m")]);
  expect(victims).toEqual([]);
  expect(sim.pod("critical").object.status).toMatchObject({
    reason: "UnexpectedAdmissionError",
    message: expect.stringContaining("no set of running pods found to reclaim resources: [(res: cpu, q: 500), ]"),
  });
});

it("starts nothing for a critical pod that is deleted meanwhile", () => {
  const sim = new Simulation({ nodes: [{ allocatable: { cpu: "2" } }] });
  sim.behave({ onSigterm: "ignore" });
  sim.apply(burstable("a", "2"));
  sim.advance("10s");
  sim.apply(critical("1"));
  sim.advance("5s");
  sim.delete("pod/critical");
  sim.advance("5m");
  expect([sim.get("pod/critical"), timesOf(sim, "container.started", { pod: "critical" })]).toEqual([undefined, []]);
});

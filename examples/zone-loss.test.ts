// Six replicas are spread over three zones, and one zone goes dark. Do the other two take its pods?
import { explain, Simulation } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, it } from "vitest";

const ZONE = "topology.kubernetes.io/zone";
const NODES = ["a-1", "a-2", "b-1", "b-2", "c-1", "c-2"];

const manifest = (policy: string) => `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 6
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      topologySpreadConstraints:
        - { maxSkew: 1, topologyKey: ${ZONE}, labelSelector: { matchLabels: { app: web } }, ${policy} }
      containers:
        - { name: app, image: "example/web:1" }
`;

function loseZoneC(policy: string) {
  const sim = new Simulation({ nodes: NODES.map((name) => ({ name, labels: { [ZONE]: name.charAt(0) } })) });
  sim.behave({ listensAfter: "2s", onSigterm: { exitAfter: "1s" } });
  sim.apply(manifest(policy));
  sim.advance("1m");
  const web = sim.workload("deployment/web");
  const zones = () => web.pods.flatMap((pod) => (pod.terminating ? [] : (pod.node?.[0] ?? "pending"))).sort();
  expect(zones()).toEqual(["a", "a", "b", "b", "c", "c"]);

  sim.powerOff("c-1");
  sim.powerOff("c-2");
  // The pods are evicted after 50 s of silence and the default toleration of 5 minutes.
  sim.advance("10m");
  return { sim, web, zones };
}

it("leaves the replacements pending, since the dark zone still counts and now has no pod", () => {
  const { sim, web, zones } = loseZoneC("whenUnsatisfiable: DoNotSchedule");
  sim.advance("1h");
  expect(zones()).toEqual(["a", "a", "b", "b", "pending", "pending"]);
  expect(explain(web)).toContain(
    "2 node(s) had untolerated taint(s), 4 node(s) didn't match pod topology spread constraints",
  );

  sim.boot("c-1");
  expect(web).toRollOutWithin("2m");
  expect(zones()).toEqual(["a", "a", "b", "b", "c", "c"]);
});

it("places them once the zone's Nodes are deleted", () => {
  const { sim, web, zones } = loseZoneC("whenUnsatisfiable: DoNotSchedule");
  sim.delete("node/c-1");
  sim.delete("node/c-2");
  expect(web).toRollOutWithin("2m");
  expect(zones()).toEqual(["a", "a", "a", "b", "b", "b"]);
});

it.each(["whenUnsatisfiable: DoNotSchedule, nodeTaintsPolicy: Honor", "whenUnsatisfiable: ScheduleAnyway"])(
  "places them at once with %s, and nothing moves them back",
  (policy) => {
    const { sim, web, zones } = loseZoneC(policy);
    expect(web.available).toBe(6);

    sim.boot("c-1");
    sim.boot("c-2");
    sim.advance("1h");
    expect(zones()).toEqual(["a", "a", "a", "b", "b", "b"]);
  },
);

import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { container, deployment, pod, service } from "./manifests";

const slices = (sim) => sim.list("endpointslice");
const conditions = (sim) => slices(sim).flatMap(({ endpoints }) => endpoints.map((each) => each.conditions));

it("keeps one empty slice for a Service with no pods, and none for one with no selector", () => {
  const sim = new Simulation();
  sim.apply([service("web"), service("manual", { selector: undefined })]);
  sim.advance(0);
  expect(slices(sim)).toMatchObject([{ metadata: { labels: { "kubernetes.io/service-name": "web" } }, endpoints: [] }]);
});

it.each([
  ["1.34", false, [{ ready: false, serving: true, terminating: true }]],
  ["1.34", true, [{ ready: true, serving: true, terminating: true }]],
  ["1.21", false, []],
  ["1.21", true, [{ ready: true }]],
])("shows a terminating pod as %s does, with publishNotReadyAddresses %s", (kubernetesVersion, publish, expected) => {
  const sim = new Simulation({ kubernetesVersion });
  sim.behave({ onSigterm: "ignore" });
  sim.apply([pod("web"), service("web", { publishNotReadyAddresses: publish })]);
  sim.advance("5s");
  sim.delete("pod/web");
  sim.advance("1s");
  expect(conditions(sim)).toEqual(expected);
});

it("puts pods whose named port differs in different slices", () => {
  const sim = new Simulation();
  const serving = (name, containerPort) =>
    pod(name, container({ ports: [{ name: "http", containerPort }] }), { app: "web" });
  sim.apply([
    serving("old", 8080),
    serving("new", 9090),
    service("web", { ports: [{ port: 80, targetPort: "http" }] }),
  ]);
  sim.advance("5s");
  const ports = slices(sim).map(({ endpoints, ports }) => [endpoints[0].targetRef.name, ports[0].port]);
  expect(Object.fromEntries(ports)).toEqual({ old: 8080, new: 9090 });
});

it("packs 100 endpoints into a slice, and touches one slice for one pod", () => {
  const sim = new Simulation({ nodes: 3 });
  sim.apply([deployment("web", 250), service("web")]);
  sim.advance("10s");
  const before = slices(sim);
  expect(before.map(({ endpoints }) => endpoints.length).sort((a, b) => a - b)).toEqual([50, 100, 100]);
  sim.delete(`pod/${before[1].endpoints[0].targetRef.name}`);
  sim.advance(0);
  expect(slices(sim).map((slice, index) => slice === before[index])).toEqual([true, false, true]);

  sim.delete("deployment/web");
  sim.advance("1m");
  expect(slices(sim)).toMatchObject([{ endpoints: [] }]);
});

it("follows a change of a pod's labels, and of the Service's selector", () => {
  const sim = new Simulation();
  sim.apply([pod("web"), service("web")]);
  sim.advance("5s");
  sim.patch("pod/web", { metadata: { labels: { app: "quarantined" } } });
  sim.advance(0);
  expect(conditions(sim)).toEqual([]);
  sim.patch("service/web", { spec: { selector: { app: "quarantined" } } });
  sim.advance(0);
  expect(conditions(sim)).toMatchObject([{ ready: true }]);
});

it("replaces a deleted slice, and leaves none behind a deleted Service", () => {
  const sim = new Simulation();
  sim.apply([pod("web"), service("web")]);
  sim.advance("5s");
  sim.delete(`endpointslice/${slices(sim)[0].metadata.name}`);
  sim.advance(0);
  expect(conditions(sim)).toMatchObject([{ ready: true }]);
  sim.delete("service/web");
  sim.advance("1s");
  expect(slices(sim)).toEqual([]);
});

it("lists a pod that ended after it turned unready, until the Service is next synced", () => {
  const sim = new Simulation();
  sim.behave({ match: { pod: "once" }, exit: { after: "5s", code: 1 } });
  sim.apply([service("web"), pod("once", { restartPolicy: "Never" }, { app: "web" })]);
  sim.advance("1m");
  expect(sim.pod("once").phase).toBe("Failed");
  expect(conditions(sim)).toMatchObject([{ ready: false }]);
  sim.apply(pod("web"));
  sim.advance("1m");
  expect(conditions(sim)).toMatchObject([{ ready: true }]);
});

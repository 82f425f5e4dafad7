import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { bootstrap } from "../../src/server/bootstrap";
import { container, http, pod } from "../fixtures";

const SYSTEM = ["default", "kube-node-lease", "kube-public", "kube-system"];
const namesOf = (sim: Simulation, kind: string, namespace?: string) =>
  sim.list(kind, { namespace }).map(({ metadata }) => metadata.name);

const deployment = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    replicas: 3,
    selector: { matchLabels: { app: "web" } },
    template: {
      metadata: { labels: { app: "web" } },
      spec: { containers: [container("app", { readinessProbe: http() })] },
    },
  },
};
const service = {
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "web" },
  spec: { selector: { app: "web" }, ports: [{ port: 80, targetPort: 8080 }] },
};

it("makes what every cluster has, once, and only for a server", () => {
  const sim = new Simulation();
  expect(namesOf(sim, "namespace")).toEqual([]);
  bootstrap(sim);
  bootstrap(sim);
  expect(namesOf(sim, "namespace")).toEqual(SYSTEM);
  expect(sim.get("namespace/default")).toMatchObject({
    metadata: { labels: { "kubernetes.io/metadata.name": "default" } },
    status: { phase: "Active" },
  });
  expect(namesOf(sim, "serviceaccount", "kube-system")).toEqual(["default"]);
  expect(namesOf(sim, "configmap", "kube-system")).toEqual(["kube-root-ca.crt"]);
  expect(sim.get("service/kubernetes")!.spec.clusterIP).toBe("10.96.0.1");
});

it("gives an object to each namespace that the test uses, until it is stopped", () => {
  const sim = new Simulation({ namespace: "own" });
  sim.apply({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "w", namespace: "before" } });
  const stop = bootstrap(sim);
  sim.apply(pod(), { namespace: "after" });
  sim.advance(0);
  expect(namesOf(sim, "serviceaccount", "after")).toEqual(["default"]);
  stop();
  sim.apply(pod(), { namespace: "late" });
  sim.advance(0);
  expect(namesOf(sim, "namespace").sort()).toEqual([...SYSTEM, "own", "before", "after"].sort());
});

it("puts back a deleted ServiceAccount, but lets a Namespace go", () => {
  const sim = new Simulation();
  bootstrap(sim);
  sim.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } });
  sim.advance(0);
  sim.delete("serviceaccount/default", { namespace: "shop" });
  sim.advance(0);
  expect(namesOf(sim, "serviceaccount", "shop")).toEqual(["default"]);
  sim.delete("namespace/shop");
  sim.advance("10s");
  expect(namesOf(sim, "namespace")).toEqual(SYSTEM);
  expect(namesOf(sim, "serviceaccount", "shop")).toEqual([]);
});

it("keeps a Service's Endpoints: not ready, ready, and without the pod that is terminating", () => {
  const sim = new Simulation();
  sim.behave({ listensAfter: "20s", onSigterm: "ignore" });
  bootstrap(sim);
  sim.apply([service, pod({ readinessProbe: http() })]);
  sim.advance("10s");
  const { uid } = sim.pod("web");
  const ip = sim.pod("web").object.status.podIP;
  const addresses = [{ ip, nodeName: "node-1", targetRef: { kind: "Pod", namespace: "default", name: "web", uid } }];
  const ports = [{ port: 8080, protocol: "TCP" }];
  expect(sim.get("endpoints/web")!.subsets).toEqual([{ notReadyAddresses: addresses, ports }]);
  sim.advance("30s");
  expect(sim.get("endpoints/web")!.subsets).toEqual([{ addresses, ports }]);
  sim.delete("pod/web");
  sim.advance("1s");
  expect(sim.get("endpoints/web")).not.toHaveProperty("subsets");
  sim.delete("service/web");
  sim.advance(0);
  expect(sim.get("endpoints/web")).toBeUndefined();
});

it("changes no pod's name or times, and costs nothing while idle", () => {
  const play = (isServed: boolean) => {
    const sim = new Simulation({ nodes: 2 });
    sim.behave({ listensAfter: "7s", onSigterm: { exitAfter: "3s" } });
    if (isServed) bootstrap(sim);
    sim.apply([deployment, service], { namespace: "shop" });
    sim.advance("1m");
    sim.rolloutRestart("deployment/web", { namespace: "shop" });
    sim.advance("10m");
    const { eventsFired } = sim;
    sim.advance("24h");
    expect(sim.eventsFired).toBe(eventsFired);
    return sim.trace.flatMap((each) => (each.type.startsWith("container.") ? [[each.at, each.type, each.pod]] : []));
  };
  expect(play(true)).toEqual(play(false));
});

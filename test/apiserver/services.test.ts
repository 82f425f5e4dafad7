import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { worldOf } from "../../src/simulation/simulation";
import { thrownBy } from "../fixtures";

const service = (spec = {}, name = "web") => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name, namespace: "default" },
  spec: { selector: { app: name }, ports: [{ port: 80 }], ...spec },
});
const LOCAL_BALANCER = { type: "LoadBalancer", externalTrafficPolicy: "Local" };

function applied(spec = {}) {
  const sim = new Simulation();
  const [stored] = sim.apply(service(spec));
  return { sim, stored };
}

it("gives a Service an address, its families and a status", () => {
  const { spec, status } = applied().stored;
  expect(spec.clusterIP).toMatch(/^10\.(9[6-9]|10\d|11[01])\.\d+\.\d+$/);
  expect(spec).toEqual({
    type: "ClusterIP",
    clusterIP: spec.clusterIP,
    clusterIPs: [spec.clusterIP],
    ipFamilies: ["IPv4"],
    ipFamilyPolicy: "SingleStack",
    internalTrafficPolicy: "Cluster",
    sessionAffinity: "None",
    selector: { app: "web" },
    ports: [{ port: 80, protocol: "TCP", targetPort: 80 }],
  });
  expect(status).toEqual({ loadBalancer: {} });
});

it("gives no address to a headless or an external one", () => {
  expect(applied({ clusterIP: "None" }).stored.spec).toMatchObject({ clusterIPs: ["None"], ipFamilies: ["IPv4"] });
  expect(applied({ clusterIP: "None", selector: null }).stored.spec.ipFamilyPolicy).toBe("RequireDualStack");
  expect(applied({ type: "ExternalName", externalName: "example.com" }).stored.spec).not.toHaveProperty("clusterIP");
});

it("gives no two Services the same node port", () => {
  const sim = new Simulation();
  const stored = sim.apply(Array.from({ length: 200 }, (_, i) => service(LOCAL_BALANCER, `web-${i}`)));
  const ports = stored.flatMap(({ spec }) => [spec.ports[0].nodePort, spec.healthCheckNodePort]);
  expect(new Set(ports).size).toBe(400);
  expect(ports.every((port) => port >= 30000 && port <= 32767)).toBe(true);
});

it("refuses what another Service has, until that has gone", () => {
  const wanted = { type: "NodePort", ports: [{ port: 80, nodePort: 30080 }] };
  const { sim, stored } = applied(wanted);
  expect(thrownBy(() => sim.apply(service(wanted, "other")))).toMatchObject({
    code: 422,
    serverMessage:
      'Service "other" is invalid: spec.ports[0].nodePort: Invalid value: 30080: provided port is already allocated',
  });
  const { clusterIP } = stored.spec;
  expect(() => sim.apply(service({ clusterIP }, "other"))).toThrow("provided IP is already allocated");
  sim.delete("service/web");
  expect(sim.apply(service({ ...wanted, clusterIP }, "other"))[0].spec).toMatchObject({ ...wanted, clusterIP });
});

it("keeps what it allocated through a replace that leaves it out", () => {
  const { sim, stored } = applied({
    ...LOCAL_BALANCER,
    clusterIP: "10.96.0.9",
    ports: [{ port: 80, nodePort: 30080 }],
  });
  const { api } = worldOf(sim).cluster;
  const object = service(LOCAL_BALANCER);
  expect(api.write("replace", api.review({ verb: "replace", previous: stored, object }))).toBe(stored);
});

it("refuses a change of address", () => {
  expect(() => applied().sim.apply(service({ clusterIP: "None" }))).toThrow(
    'spec.clusterIPs[0]: Invalid value: ["None"]: may not change once set',
  );
});

it("allocates and releases as the type changes", () => {
  const { sim, stored } = applied();
  const withType = (spec: object) => sim.patch("service/web", { spec }).spec;
  expect(withType(LOCAL_BALANCER)).toMatchObject({
    ports: [{ nodePort: expect.any(Number) }],
    healthCheckNodePort: expect.any(Number),
  });
  expect(withType({ type: "ClusterIP" })).toEqual(stored.spec);
  expect(Object.keys(withType({ type: "ExternalName", externalName: "example.com" })).sort()).toEqual([
    "externalName",
    "ports",
    "selector",
    "sessionAffinity",
    "type",
  ]);
});

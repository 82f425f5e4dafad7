import { InputError, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";

const ISTIO = "networking.istio.io";
const GATEWAY_API = "gateway.networking.k8s.io";

const custom = (group, kind, name, spec = {}) => ({ apiVersion: `${group}/v1`, kind, metadata: { name }, spec });
const definition = (group, names, scope) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `${names.plural}.${group}` },
  spec: { group, names, scope },
});
const issuers = definition(
  "cert-manager.io",
  { kind: "ClusterIssuer", plural: "clusterissuers", shortNames: ["ciss"] },
  "Cluster",
);
const issuer = custom("cert-manager.io", "ClusterIssuer", "acme");

describe("two kinds of one name", () => {
  const withBoth = () => {
    const sim = new Simulation();
    sim.apply([
      custom(ISTIO, "Gateway", "edge", { servers: [] }),
      custom(GATEWAY_API, "Gateway", "edge", { listeners: [] }),
    ]);
    return sim;
  };

  it("are kept apart, and a reference can name the group", () => {
    const sim = withBoth();
    expect(sim.get(`gateway.${ISTIO}/edge`).spec).toEqual({ servers: [] });
    expect(sim.get(`gateways.v1.${GATEWAY_API}/edge`).spec).toEqual({ listeners: [] });
    expect(sim.list("gateways")).toHaveLength(2);

    sim.delete(`gateway.${ISTIO}/edge`);
    expect(sim.get("gateway/edge").apiVersion).toBe(`${GATEWAY_API}/v1`);
  });

  it("make a reference with no group an error that gives the choices", () => {
    const sim = withBoth();
    expect(() => sim.delete("gateway/edge")).toThrow(InputError);
    expect(() => sim.get("gateway/edge")).toThrow(`"gateway.${ISTIO}/edge" or "gateway.${GATEWAY_API}/edge"`);
    expect(sim.list("gateways")).toHaveLength(2);
  });

  it("belong to one simulation", () => {
    withBoth();
    expect(() => new Simulation().list("gateways")).toThrow("doesn't have a resource type");
  });
});

describe("a CustomResourceDefinition", () => {
  it.for([
    ["before", [[issuers], [issuer]]],
    ["in the same input, even after", [[issuer, issuers]]],
  ])("gives its scope and its names when it comes %s", ([, inputs]) => {
    const sim = new Simulation();
    for (const input of inputs) sim.apply(input, { namespace: "shop" });
    expect(sim.get("ciss/acme").metadata.namespace).toBeUndefined();
  });

  it("leaves the objects that came before it where they can be found", () => {
    const sim = new Simulation();
    sim.apply(issuer);
    sim.apply(issuers);
    sim.apply(issuer);
    expect(sim.list("ciss").map(({ metadata }) => metadata.namespace)).toEqual(["default"]);
  });

  it("defines nothing if its input is refused", () => {
    const sim = new Simulation();
    expect(() => sim.apply([issuers, { apiVersion: "v1", kind: "Pod", metadata: { name: "empty" } }])).toThrow();
    expect(() => sim.list("ciss")).toThrow("doesn't have a resource type");
  });

  it("takes its objects with it", () => {
    const sim = new Simulation();
    sim.apply([issuers, issuer]);
    sim.delete("crd/clusterissuers.cert-manager.io");
    sim.advance("1s");
    expect(sim.list("clusterissuers")).toEqual([]);
  });
});

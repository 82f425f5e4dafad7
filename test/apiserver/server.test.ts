import { InputError, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { worldOf } from "../../src/simulation/simulation";
import { pod, thrownBy } from "../fixtures";

const configMap = (name, data = {}) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data });
const describeChange = (previous, current) =>
  `${!previous ? "added" : current ? "modified" : "deleted"} ${(current ?? previous).metadata.name}`;

function server(options = {}) {
  const sim = new Simulation(options);
  return { sim, api: worldOf(sim).cluster.api };
}

describe("a client's write", () => {
  const relabelled = (object) => ({ ...object, metadata: { ...object.metadata, labels: { app: "other" } } });
  const failed = (object) => ({ ...relabelled(object), status: { phase: "Failed" } });

  it.for([
    [undefined, "other", "Pending"],
    ["status", "web", "Failed"],
    ["*", "other", "Failed"],
  ])("to the subresource %s gives the label %s and the phase %s", ([subresource, app, phase]) => {
    const { sim, api } = server({ nodes: 0 });
    const [previous] = sim.apply(pod());
    const written = api.write(
      "replace",
      api.review({ verb: "replace", previous, object: failed(previous) }),
      subresource,
    );
    expect([written.metadata.labels.app, written.status.phase]).toEqual([app, phase]);
  });

  it("is refused if it states a version that is not the newest, whatever its verb", () => {
    const { sim, api } = server();
    const [stale] = sim.apply(configMap("a"));
    const [previous] = sim.apply(configMap("a", { key: "new" }));
    const { resourceVersion } = stale.metadata;
    for (const write of [
      () => api.review({ verb: "replace", previous, object: stale }),
      () => sim.patch("cm/a", { metadata: { resourceVersion } }),
      () => sim.apply(stale),
      () => api.delete(previous, { resourceVersion }),
    ])
      expect(thrownBy(write)).toMatchObject({ code: 409, reason: "Conflict" });
    expect(sim.get("cm/a")).toBe(previous);
  });

  it("cannot create what is there, or replace what is not", () => {
    const { sim, api } = server();
    const [previous] = sim.apply(configMap("a"));
    const reviewed = api.review({ verb: "replace", previous, object: previous });
    expect(thrownBy(() => api.write("create", reviewed))).toMatchObject({ code: 409, reason: "AlreadyExists" });
    sim.delete("cm/a");
    expect(thrownBy(() => api.write("replace", reviewed))).toMatchObject({ code: 404 });
  });
});

describe("a watch", () => {
  it("can end itself, at no cost to the next", () => {
    const { sim, api } = server();
    const heard = [];
    const end = api.of("ConfigMap").watch(() => (heard.push("first"), end()));
    api.of("ConfigMap").watch(() => heard.push("second"));
    sim.apply([configMap("a"), configMap("b")]);
    expect(heard).toEqual(["first", "second", "second"]);
  });

  it("of every kind hears the resource version of each write, a removal's too", () => {
    const { sim, api } = server();
    const revisions = [];
    api.watch((_previous, _current, revision) => revisions.push(revision));
    const [{ metadata }] = sim.apply(configMap("a"));
    sim.delete("cm/a");
    expect(revisions).toEqual([Number(metadata.resourceVersion), Number(metadata.resourceVersion) + 1]);
  });

  it("that throws silences no other, now or later", () => {
    const { sim, api } = server();
    const heard = [];
    api.of("ConfigMap").watch(() => {
      throw new Error("broken");
    });
    api.watch((previous, current) => heard.push(describeChange(previous, current)));
    expect(() => sim.apply(configMap("a"))).toThrow("broken");
    expect(heard).toEqual(["added a"]);

    sim.apply(pod());
    sim.advance("5s");
    expect(sim.pod("web").ready).toBe(true);
  });
});

it("refuses a Node whose kubelet could not start, and stores nothing", () => {
  const sim = new Simulation({
    kubelet: { shutdownGracePeriodCriticalPods: "10s" },
    nodes: [{ kubelet: { shutdownGracePeriod: "30s" } }],
  });
  const error = thrownBy(() => sim.apply({ apiVersion: "v1", kind: "Node", metadata: { name: "extra" } }));
  expect(error).toBeInstanceOf(InputError);
  expect(error.path).toBe("options.kubelet.shutdownGracePeriodCriticalPods");
  expect(sim.get("node/extra")).toBeUndefined();

  sim.apply(pod());
  sim.advance("5s");
  expect(sim.pod("web").ready).toBe(true);
});

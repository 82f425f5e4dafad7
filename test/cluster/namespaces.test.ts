import { explain, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { thrownBy } from "../fixtures";
import { daemonSet, statefulSet, template } from "../workloads/manifests";
import { conditionOf, deployment, eventsOf, pod, service } from "./manifests";

const SHOP = { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } };
const SETTINGS = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } };
const RELEASE = { metadata: { finalizers: null } };

const held = (manifest) => ({ ...manifest, metadata: { ...manifest.metadata, finalizers: ["example.com/hold"] } });

/** The Namespace is deleted at 10 s. Its pods take 3 s to stop. */
function terminating(manifests, options = {}) {
  const sim = new Simulation({ namespace: "shop", ...options });
  sim.behave({ onSigterm: { exitAfter: "3s" } });
  sim.apply(manifests);
  sim.advance("10s");
  sim.delete("namespace/shop");
  return sim;
}

function endOf(sim) {
  sim.runUntil(() => !sim.get("namespace/shop"));
  return sim.now / 1000;
}

describe("a Namespace", () => {
  it("is Active, and has a finalizer that no update removes", () => {
    const sim = new Simulation();
    sim.apply([SHOP, SHOP]);
    sim.patch("namespace/shop", { spec: { finalizers: null } });
    expect(sim.get("namespace/shop")).toMatchObject({
      spec: { finalizers: ["kubernetes"] },
      status: { phase: "Active" },
    });
  });

  it.each(["default", "kube-system", "kube-public"])("called %s may not be deleted, applied or not", (name) => {
    const sim = new Simulation();
    const refusal = { code: 403, message: `namespaces "${name}" is forbidden: this namespace may not be deleted` };
    expect(thrownBy(() => sim.delete(`namespace/${name}`))).toMatchObject(refusal);
    expect(sim.list("namespace")).toEqual([]);
    sim.apply({ ...SHOP, metadata: { name } });
    expect(thrownBy(() => sim.delete(`namespace/${name}`))).toMatchObject(refusal);
  });

  it("that was never applied can be deleted if something is in it", () => {
    const sim = terminating(SETTINGS);
    expect(endOf(sim)).toBe(15);
    expect(sim.list("configmap")).toEqual([]);
    expect(() => sim.delete("namespace/other")).toThrow('namespaces "other" not found');
  });

  it("that has gone takes nothing until it is applied again", () => {
    const sim = terminating(SHOP);
    endOf(sim);
    expect(thrownBy(() => sim.apply(SETTINGS))).toMatchObject({ code: 404, message: 'namespaces "shop" not found' });
    expect(sim.apply([SHOP, SETTINGS])).toHaveLength(2);
  });
});

describe("a terminating Namespace", () => {
  it("refuses new objects and Events, but not updates", () => {
    const sim = terminating([SHOP, SETTINGS, pod("web")]);
    expect(sim.get("namespace/shop").status.phase).toBe("Terminating");
    expect(thrownBy(() => sim.apply(pod("late")))).toMatchObject({
      code: 403,
      message:
        'pods "late" is forbidden: unable to create new content in namespace shop because it is being terminated',
    });
    expect(sim.apply({ ...SETTINGS, data: { a: "b" } })).toMatchObject([{ data: { a: "b" } }]);
    sim.advance("6s");
    expect([sim.pod("web").terminating, eventsOf(sim, "Killing")]).toEqual([true, []]);
  });

  it("leaves its content alone for 5 s, then takes all of it and nothing else", () => {
    const database = { apiVersion: "example.com/v1", kind: "Database", metadata: { name: "a" } };
    const outside = { ...pod("outside"), metadata: { name: "outside", namespace: "default" } };
    const sim = terminating([SHOP, deployment("api", 2), service("api"), statefulSet(), database, outside]);
    sim.advance("4999ms");
    expect(sim.list("pod").filter(({ metadata }) => metadata.deletionTimestamp)).toEqual([]);
    expect(endOf(sim)).toBe(20);
    const kinds = ["pod", "deployment", "replicaset", "statefulset", "service", "endpointslice", "database"];
    expect(kinds.flatMap((kind) => sim.list(kind)).map(({ metadata }) => metadata.name)).toEqual(["outside"]);
    expect(sim.list("event", { namespace: "shop" })).toEqual([]);
  });

  it.each([
    ["1.33", ["settings"]],
    ["1.32", []],
  ])("keeps in %s these ConfigMaps while its pods stop: %j", (kubernetesVersion, names) => {
    const sim = terminating([SHOP, SETTINGS, pod("web")], { kubernetesVersion });
    sim.advance("6s");
    expect(sim.list("configmap").map(({ metadata }) => metadata.name)).toEqual(names);
  });

  it("bears with controllers that would make something in it", () => {
    const sim = terminating([SHOP, deployment("api", 1), service("api"), statefulSet(), daemonSet()]);
    const changed = { template: template("example/app:2") };
    sim.apply([statefulSet(changed), daemonSet(changed), deployment("api", 2, { hostname: "new" })]);
    sim.delete(`endpointslice/${sim.list("endpointslice")[0].metadata.name}`);
    sim.advance("1s");
    expect([sim.list("replicaset").length, sim.list("controllerrevision").length]).toEqual([1, 2]);
    expect(conditionOf(sim, "deployment/api", "Progressing").status).toBe("True");
    expect(endOf(sim)).toBe(20);
  });

  it("looks again after half the longest grace period", () => {
    const sim = terminating([SHOP, pod("web", { terminationGracePeriodSeconds: 60 })]);
    sim.partition("node-1");
    sim.after("15s", () => sim.heal("node-1"));
    expect(endOf(sim)).toBe(20 + 31);
  });

  it("reports a pod that has outstayed its grace as a failure, and backs off to a minute", () => {
    const sim = terminating([SHOP, pod("web")]);
    sim.powerOff("node-1");
    sim.advance("1h");
    expect(conditionOf(sim, "namespace/shop", "NamespaceDeletionContentFailure").message).toBe(
      "Failed to delete all resource types, 1 remaining: " +
        "unexpected items still remain in namespace: shop for gvr: /v1, Resource=pods",
    );
    const fired = sim.eventsFired;
    sim.advance("24h");
    expect(sim.eventsFired).toBe(fired);
    sim.delete("pod/web", { force: true });
    expect(sim.runUntil(() => !sim.get("namespace/shop"))).toBeLessThanOrEqual(60_000);
  });
});

describe("a Namespace that a finalizer holds", () => {
  const messageOf = (sim, type) => conditionOf(sim, "namespace/shop", type).message;

  it("names what remains in its conditions", () => {
    const sim = terminating([SHOP, held(SETTINGS), held(deployment("api", 0))]);
    sim.advance("1m");
    expect([messageOf(sim, "NamespaceContentRemaining"), messageOf(sim, "NamespaceFinalizersRemaining")]).toEqual([
      "Some resources are remaining: configmaps. has 1 resource instances, deployments.apps has 1 resource instances",
      "Some content in the namespace has finalizers remaining: example.com/hold in 2 resource instances",
    ]);
  });

  it("is explained, even while its conditions overlook a pod", () => {
    const sim = terminating([SHOP, held(pod("web"))]);
    sim.advance("1m");
    expect(messageOf(sim, "NamespaceContentRemaining")).toBe("All content successfully removed");
    const why = "waiting for pod/web (held by the finalizer example.com/hold)";
    expect(explain(sim, "namespace/shop")).toContain(why);
    expect(() => endOf(sim)).toThrow(`namespace/shop: terminating, ${why}`);
    expect(explain(sim, "pod/web")).toContain(
      "deleted at 15s with 30s of grace, following the delete of namespace/shop",
    );
  });

  it("costs nothing meanwhile, and ends at the next of its retries, which are 8 s apart", () => {
    const sim = terminating([SHOP, held(SETTINGS)]);
    sim.advance("10s");
    const fired = sim.eventsFired;
    sim.advance("801s");
    expect(sim.eventsFired).toBe(fired);
    sim.patch("configmap/settings", RELEASE);
    expect(endOf(sim)).toBe(20 + 808);
  });

  it("stays, empty, for a finalizer of its own", () => {
    const sim = terminating([held(SHOP), SETTINGS]);
    expect(() => endOf(sim)).toThrow("namespace/shop: terminating, held by the finalizer example.com/hold");
    expect(sim.list("configmap")).toEqual([]);
    expect(explain(sim, "namespace/shop")).toContain("held by the finalizer example.com/hold");
    sim.patch("namespace/shop", RELEASE);
    expect(sim.get("namespace/shop")).toBeUndefined();
  });
});

import { describe, expect, it } from "vitest";
import { ApiError, LimitError } from "../../src/errors";
import { applyPatch } from "../../src/apiserver/patch";
import { threeWayMerge } from "../../src/kubectl/merge";
import { admit, frozen, object, pod, workload } from "../objects/fixtures";

const named = (...names: string[]) => names.map((name) => ({ name }));
const live = frozen({
  ...object("v1", "Pod", { containers: named("a", "b", "c"), tolerations: [{ key: "a" }] }),
  metadata: { name: "web", finalizers: ["x/a"] },
  status: { conditions: [{ type: "Ready", status: "False" }] },
});

describe("a strategic patch", () => {
  it.each([
    [
      "merges by name",
      { containers: [{ name: "b", image: "x" }] },
      [{ name: "a" }, { name: "b", image: "x" }, { name: "c" }],
    ],
    ["puts a new item first", { containers: named("n") }, named("n", "a", "b", "c")],
    ["deletes an item", { containers: [{ name: "b", $patch: "delete" }] }, named("a", "c")],
    ["replaces a list", { containers: [{ name: "z" }, { $patch: "replace" }] }, named("z")],
    ["orders a list", { "$setElementOrder/containers": named("c", "b", "a") }, named("c", "b", "a")],
  ])("%s", (_, spec, containers) => {
    expect(applyPatch(live, { spec }, "strategic").spec).toEqual({ ...live.spec, containers });
  });

  it("merges finalizers and conditions, but replaces tolerations", () => {
    const gate = { type: "example.com/gate", status: "True" };
    const patch = {
      metadata: { finalizers: ["x/b"] },
      spec: { tolerations: [{ key: "b" }] },
      status: { conditions: [gate] },
    };
    expect(applyPatch(live, patch, "strategic")).toMatchObject({
      metadata: { finalizers: ["x/b", "x/a"] },
      spec: { tolerations: [{ key: "b" }] },
      status: { conditions: [gate, ...live.status.conditions] },
    });
  });

  it("removes finalizers by null or by directive", () => {
    const patched = (metadata: object) => applyPatch(live, { metadata }, "strategic").metadata;
    expect(patched({ finalizers: null })).toEqual({ name: "web" });
    expect(patched({ "$deleteFromPrimitiveList/finalizers": ["x/a"] })).toEqual({ name: "web", finalizers: [] });
  });

  it("refuses an item without its merge key", () => {
    expect(() => applyPatch(live, { spec: { containers: [{ image: "x" }] } }, "strategic")).toThrow("merge key: name");
  });

  it("replaces lists in a custom kind, as a merge patch does in any", () => {
    const patch = { spec: { containers: named("n") } };
    expect(applyPatch({ ...live, apiVersion: "example.com/v1" }, patch, "strategic")).toMatchObject(patch);
    expect(applyPatch(live, patch, "merge")).toMatchObject(patch);
  });
});

describe("a JSON patch", () => {
  it("applies its operations in order", () => {
    const operations = [
      { op: "test", path: "/metadata/name", value: "web" },
      { op: "remove", path: "/spec/containers/0" },
      { op: "move", from: "/spec/containers/0", path: "/spec/containers/-" },
      { op: "add", path: "/metadata/a~1b", value: 1 },
    ];
    expect(applyPatch(live, operations, "json")).toMatchObject({
      metadata: { "a/b": 1 },
      spec: { containers: named("c", "b") },
    });
  });

  it.each([
    { op: "test", path: "/kind", value: "Job" },
    { op: "remove", path: "/spec/containers/3" },
    { op: "add", path: "/__proto__/polluted", value: 1 },
    { op: "rename", path: "/kind" },
  ])("refuses $op at $path", (operation) => {
    expect(() => applyPatch(live, [operation], "json")).toThrow(ApiError);
  });

  it("limits an object that is copied into itself again and again", () => {
    const operations = Array.from({ length: 60 }, (_, i) => ({ op: "copy", from: "/spec", path: `/spec/copy${i}` }));
    expect(() => applyPatch(live, operations, "json")).toThrow(LimitError);
  });
});

it("keeps __proto__ as data in every kind of patch", () => {
  const patch = JSON.parse('{"__proto__": {"polluted": true}}');
  for (const result of [
    applyPatch(live, patch, "strategic"),
    applyPatch(live, patch, "merge"),
    applyPatch(live, [{ op: "add", path: "/__proto__", value: { polluted: true } }], "json"),
    threeWayMerge({}, patch, live),
  ]) {
    expect(Object.keys(result)).toContain("__proto__");
    expect(result.polluted).toBeUndefined();
  }
});

describe("applying again", () => {
  it("keeps a field that it never set, and removes one that it no longer sets", () => {
    const first = workload("Deployment", { minReadySeconds: 5 });
    const scaled = frozen(admit(workload("Deployment", { minReadySeconds: 5, replicas: 7 })));
    const { spec } = threeWayMerge(first, workload("Deployment"), scaled);
    expect(spec).toHaveProperty("replicas", 7);
    expect(spec).not.toHaveProperty("minReadySeconds");
  });

  it("keeps an injected container and others' annotations", () => {
    const annotated = (containers: object[], annotations?: object) => ({
      ...pod({}, { containers }),
      metadata: { annotations },
    });
    const last = annotated(named("a", "b"), { mine: "1" });
    const current = annotated(named("a", "b", "proxy"), { mine: "1", theirs: "1" });
    expect(threeWayMerge(last, annotated(named("a")), current)).toEqual(
      annotated(named("a", "proxy"), { theirs: "1" }),
    );
  });

  it("drops the defaulted rolling update when the strategy becomes Recreate", () => {
    const [first, strategy] = [workload("Deployment"), { type: "Recreate" }];
    expect(threeWayMerge(first, workload("Deployment", { strategy }), admit(first)).spec).toHaveProperty(
      "strategy",
      strategy,
    );
  });

  it("changes nothing if the manifest is the same, even where a merge key repeats", () => {
    const dns = pod({ ports: [{ containerPort: 53 }, { containerPort: 53, protocol: "UDP" }] });
    expect(threeWayMerge(dns, dns, admit(dns))).toEqual(admit(dns));
  });
});

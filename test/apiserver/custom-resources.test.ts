import { ManifestError, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { custom, definition, version, widgets } from "../server/custom-resources/questions";

const widget = (spec) => custom("Widget", "a", { spec: { size: 1, ...spec } });
const withSpec = (spec) => definition("Widget", [version("v1", { type: "object", properties: { spec } })]);
const notesOf = (sim) => sim.assumptions.map(({ id, level }) => `${level} ${id}`);

function applied(...manifests) {
  const sim = new Simulation();
  sim.apply(manifests);
  return sim;
}

describe("a custom resource that a test applies", () => {
  it("gets the defaults of a definition in the same input, and is unchanged by a second apply", () => {
    const sim = applied(widgets, widget());
    const stored = sim.get("widget/a");
    expect(stored.spec).toEqual({ size: 1, replicas: 1, color: "red", comment: "none", retry: { times: 2 } });
    sim.apply([widgets, widget()]);
    expect(sim.get("widget/a")).toEqual(stored);
    expect(notesOf(sim)).toEqual([]);
  });

  it("can use a field that the same input adds to its definition", () => {
    const sim = applied(withSpec({ type: "object" }), custom("Widget", "a"));
    sim.apply([widgets, widget()]);
    expect(sim.get("widget/a").spec.size).toBe(1);
  });

  it("is refused with its line and a fix if it breaks the schema", () => {
    const sim = applied(widgets);
    const text = "apiVersion: example.com/v1\nkind: Widget\nmetadata: { name: a }\nspec:\n  size: 1\n  color: gren\n";
    const apply = () => sim.apply(text, { filename: "a.yaml" });
    expect(apply).toThrow(ManifestError);
    expect(apply).toThrow(/^a.yaml:6: Widget.example.com "a" is invalid: spec.color: Unsupported.*\n.*"green"/);
    expect(sim.list("widgets")).toEqual([]);
  });

  it("is refused at a version that its definition does not serve", () => {
    expect(() => applied(widgets, { ...widget(), apiVersion: "example.com/v2" })).toThrow("no matches for kind");
  });

  it("loses an unknown field with a note", () => {
    const sim = applied(widgets, widget({ colour: "red" }));
    expect(sim.get("widget/a").spec).not.toHaveProperty("colour");
    expect(notesOf(sim)).toEqual(["note unenforced:a/spec.colour"]);
  });

  it("can have its status patched", () => {
    const sim = applied(widgets, widget());
    expect(sim.patch("widget/a", { status: { ready: 1 } })).toMatchObject({
      metadata: { generation: 1 },
      status: { ready: 1 },
    });
  });

  it("is stored as written, without its nulls, if it has no definition", () => {
    expect(applied(widget({ any: "thing", none: null })).get("widget/a").spec).toEqual({ size: 1, any: "thing" });
  });

  it("keeps fields with the names of a prototype's", () => {
    const spec = JSON.parse('{ "__proto__": 1, "constructor": 2 }');
    const sim = applied(
      withSpec({ type: "object", additionalProperties: { type: "integer" } }),
      custom("Widget", "a", { spec }),
    );
    expect(Object.entries(sim.get("widget/a").spec)).toEqual(Object.entries(spec));
  });

  it.for([
    ["validationRules", { type: "string", "x-kubernetes-validations": [{ rule: "self == 'b'" }] }, "a"],
    ["formats", { type: "string", format: "date-time" }, "a"],
    ["formats", { type: "integer", format: "int32" }, 2 ** 31],
  ])("makes a note of %s once they bear on it", ([part, schema, spec]) => {
    const sim = applied(withSpec(schema), custom("Widget", "empty"));
    expect(notesOf(sim)).toEqual([]);
    sim.apply(custom("Widget", "a", { spec }));
    expect(notesOf(sim)).toEqual([`note unenforced:widgets.example.com/${part}`]);
  });

  it.for([
    ["^[[:alpha:]]+\\z", "abc", "ab1"],
    ["^(a+)+$", "aaa", `${"a".repeat(99)}!`],
  ])("is held to the pattern %s as Go reads it", ([pattern, good, bad]) => {
    const sim = applied(withSpec({ type: "string", pattern }), custom("Widget", "a", { spec: good }));
    expect(() => sim.apply(custom("Widget", "a", { spec: bad }))).toThrow("should match");
  });
});

describe("a definition that a test applies", () => {
  it.for([
    [{ type: "object", required: "size" }, "required: Invalid value"],
    [{ type: "object", properties: { size: "integer" } }, "must be a map of schemas"],
    [{ type: "array", items: [{ type: "string" }] }, "must be a schema"],
  ])("is refused, with the rest of its input, for the schema %j", ([schema, problem]) => {
    const sim = new Simulation();
    expect(() => sim.apply([custom("Gadget", "a"), withSpec(schema)])).toThrow(problem);
    expect(() => sim.list("gadgets")).toThrow("doesn't have a resource type");
  });

  it.for([[[]], [[version("v1")]]])("can be an outline, with a note: %j", ([versions]) => {
    const sim = applied(definition("Widget", versions), widget({ any: 1 }));
    expect(sim.get("widget/a").spec).toEqual({ size: 1, any: 1 });
    expect(notesOf(sim)).toEqual(["note unenforced:widgets.example.com/schema"]);
  });

  it("can have the empty status that code generators write", () => {
    const status = { acceptedNames: { kind: "", plural: "" }, conditions: null, storedVersions: null };
    const sim = applied({ ...widgets, status });
    sim.advance(0);
    expect(sim.get("crd/widgets.example.com").status).toMatchObject({
      acceptedNames: { kind: "Widget" },
      storedVersions: ["v1"],
    });
  });

  it("stays, once deleted, until the finalizers of its objects have gone", () => {
    const sim = applied(widgets, { ...widget(), metadata: { name: "a", finalizers: ["example.com/hold"] } });
    sim.delete("crd/widgets.example.com");
    sim.advance("1h");
    expect(sim.list("crds")).toHaveLength(1);
    sim.patch("widget/a", { metadata: { finalizers: null } });
    sim.advance("1s");
    expect([...sim.list("crds"), ...sim.list("widgets")]).toEqual([]);
  });

  it("leaves the objects of a kind alone if another definition had it first", () => {
    const rival = definition("Gadget", undefined, { names: { kind: "Widget", plural: "gadgets" } });
    const sim = applied(widgets, rival, widget());
    sim.advance("1s");
    sim.delete("crd/gadgets.example.com");
    sim.advance("1s");
    expect(sim.list("crds")).toHaveLength(1);
    expect(sim.list("widgets")).toHaveLength(1);
    expect(() => sim.apply(widget({ size: 0 }))).toThrow("is invalid");
  });
});

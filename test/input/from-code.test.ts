import * as client from "@kubernetes/client-node";
import { ObjectSerializer } from "@kubernetes/client-node/dist/serializer.js";
import { runInNewContext } from "node:vm";
import { CallbackError, check, InputError, runScenario, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { readManifests } from "../../src/objects/read";
import { workload } from "../cli/command";
import { pod, started, thrownBy } from "../fixtures";

describe("an object of @kubernetes/client-node", () => {
  const limits = (memory) => ({ limits: [{ type: "Container", _default: { memory } }] });
  const range: client.V1LimitRange = {
    apiVersion: "v1",
    kind: "LimitRange",
    metadata: { name: "a" },
    spec: limits("64Mi"),
  };
  const memoryOf = (sim) => sim.get("pod/web").spec.containers[0].resources.limits.memory;

  it("gives a LimitRange's _default to pods, in apply, patch, a scenario and check", () => {
    const sim = new Simulation();
    sim.apply(range);
    sim.patch("limitrange/a", { spec: limits("32Mi") });
    sim.apply(pod());
    expect(memoryOf(sim)).toBe("32Mi");
    expect(memoryOf(runScenario({ manifests: [range, pod()], until: "0s" }))).toBe("64Mi");
    expect(check([range, workload()]).workloads).toHaveLength(1);
    expect(range.spec).toEqual(limits("64Mi"));
  });

  it("is refused once it is text, as kubectl would refuse it", () => {
    expect(() => new Simulation().apply(JSON.stringify(range))).toThrow('Did you mean "default"?');
  });

  /** An object of that type with each field that the client renames and the way to it, if it has any. */
  function withRenamedFields(type, outer = []) {
    const [, item] = /^Array<(.+)>$/.exec(type) ?? [];
    const [, value] = /^\{ \[key: string\]: (.+); \}$/.exec(type) ?? [];
    if (item || value) {
      const inner = withRenamedFields(item ?? value, outer);
      return inner && (item ? [inner] : { key: inner });
    }
    // A schema holds schemas.
    if (outer.filter((each) => each === type).length > 1) return undefined;
    const fields = (client[type]?.attributeTypeMap ?? []).flatMap((field) => {
      const inner = withRenamedFields(field.type, [...outer, type]);
      const own = field.name === field.baseName ? undefined : field.type.startsWith("Array") ? [] : {};
      return (inner ?? own) ? [[field.name, inner ?? own]] : [];
    });
    return fields.length > 0 ? Object.fromEntries(fields) : undefined;
  }

  it("is read as the client would send it, for every field that the client renames", () => {
    const isKind = (type) => client[type]?.attributeTypeMap?.some((field) => field.type === "V1ObjectMeta");
    const types = Object.keys(client).filter((type) => isKind(type) && withRenamedFields(type));
    const groups = {
      LimitRange: "",
      NetworkPolicy: "networking.k8s.io/",
      CustomResourceDefinition: "apiextensions.k8s.io/",
      ResourceSlice: "resource.k8s.io/",
    };
    expect(types).toEqual(expect.arrayContaining(Object.keys(groups).map((kind) => `V1${kind}`)));
    for (const type of types) {
      const [, version, kind] = /^(V\d(?:(?:alpha|beta)\d)?)(.+)$/.exec(type);
      const object = { apiVersion: groups[kind] + version.toLowerCase(), kind, ...withRenamedFields(type) };
      const sent = JSON.parse(JSON.stringify(ObjectSerializer.serialize(object, type)));
      expect(readManifests(object)[0].object, type).toEqual(sent);
    }
  });

  it("keeps a user's own key that looks renamed", () => {
    const data = { _default: "a", _from: "b" };
    const [stored] = new Simulation().apply({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" }, data });
    expect(stored.data).toEqual(data);
  });
});

describe("a cdk8s chart that was not synthesised", () => {
  /** As in the constructs package, a construct and its node refer to each other. */
  class Node {
    constructor(readonly host: object) {}
    findAll() {
      return [this.host];
    }
  }
  class Chart {
    readonly node = new Node(this);
  }

  it.each([
    ["apply", () => new Simulation().apply(new Chart())],
    ["a list", () => new Simulation().apply([pod(), new Chart()])],
    ["a scenario", () => runScenario({ manifests: [new Chart()], until: "1s" })],
    ["check", () => check(new Chart())],
  ])("points to Testing.synth in %s", (_, act) => {
    expect(act).toThrow(InputError);
    expect(act).toThrow("Testing.synth(chart)");
  });
});

describe("an async predicate", () => {
  it.each([
    ["that resolves", async () => true],
    ["that rejects", () => Promise.reject(new Error("late"))],
    ["from another realm, as under Jest", runInNewContext("async () => false")],
  ])("is a CallbackError, and no time passes: one %s", (_, predicate) => {
    const { sim } = started(pod());
    const error = thrownBy(() => sim.runUntil(predicate));
    expect(error).toBeInstanceOf(CallbackError);
    expect(error.message).toMatch(/predicate.*leave out `async`/);
    expect(sim.now).toBe(10_000);
  });

  it("differs from one that throws, whose error is passed on", () => {
    expect(() => started(pod()).sim.runUntil(() => JSON.parse("{"))).toThrow(SyntaxError);
  });
});

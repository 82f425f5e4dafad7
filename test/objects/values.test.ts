import { describe, expect, it } from "vitest";
import { InputError } from "../../src/errors";
import { addQuantities, formatQuantity, formatResourceList, parseQuantity } from "../../src/objects/quantity";
import { matchesNodeAffinity, matchesSelector, parseSelector, tolerates } from "../../src/objects/selector";
import type { Node } from "../../src/objects/types";
import { podLimits, podRequests, qosClass } from "../../src/objects/usage";
import { admit, pod } from "./fixtures";

describe("quantities", () => {
  it.each([
    ["1.5Gi", "1536Mi"],
    ["0.5", "500m"],
    ["1000", "1k"],
    ["1024Mi", "1Gi"],
    ["0.1Gi", "107374182400m"],
    ["129e6", "129e6"],
    ["1e4", "10e3"],
    ["0.1n", "1n"],
    ["-0", "0"],
  ])("prints %s as %s", (text, canonical) => {
    expect(formatQuantity(parseQuantity(text))).toBe(canonical);
  });

  it("adds exactly", () => {
    expect(formatQuantity(addQuantities(parseQuantity("0.1"), parseQuantity("0.2")))).toBe("300m");
  });

  it.each(["", "1K", "1 Gi", "Mi", "1mi"])("refuses %j", (text) => {
    expect(() => parseQuantity(text)).toThrow(InputError);
  });
});

describe("selectors", () => {
  it.each([
    ["", true],
    ["app=web, tier in (a, b)", true],
    ["app!=web", false],
    ["absent notin (a),!other", true],
    ["size>2", true],
    ["constructor", false],
  ])("finds %j to be %s", (text, matches) => {
    expect(matchesSelector(parseSelector(text), { app: "web", tier: "b", size: "10" })).toBe(matches);
  });

  it.each(["a=b,", "a in b", "!a=b", "a b", "a>b"])("refuses %j", (text) => {
    expect(() => parseSelector(text)).toThrow(InputError);
  });

  it("matches a node that meets any one of the required terms", () => {
    const node = admit<Node>({ apiVersion: "v1", kind: "Node", metadata: { name: "node-1" } });
    const requiring = (...nodeSelectorTerms: object[]) =>
      admit(
        pod(
          {},
          { affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } } },
        ),
      ).spec;
    const byName = { matchFields: [{ key: "metadata.name", operator: "In", values: ["node-1"] }] };
    expect(matchesNodeAffinity(requiring({}), node)).toBe(false);
    expect(matchesNodeAffinity(requiring({}, byName), node)).toBe(true);
  });

  it("tolerates a taint by its key, value and effect", () => {
    const taint = { key: "gpu", value: "a", effect: "NoSchedule" } as const;
    expect(tolerates({ operator: "Exists" }, taint)).toBe(true);
    expect(tolerates({ key: "gpu" }, taint)).toBe(false);
    expect(tolerates({ key: "gpu", value: "a", effect: "NoExecute" }, taint)).toBe(false);
  });
});

describe("a pod's usage", () => {
  const cpu = (amount: string) => ({ resources: { requests: { cpu: amount } } });

  it("is the larger of its running and its starting containers, plus overhead", () => {
    const withInit = (amount: string) => {
      const sidecar = { name: "proxy", image: "a", restartPolicy: "Always", ...cpu("100m") };
      const initContainers = [sidecar, { name: "init", image: "a", ...cpu(amount) }];
      return admit(pod(cpu("500m"), { initContainers, overhead: { cpu: "10m" } })).spec;
    };
    expect(formatResourceList(podRequests(withInit("200m")))).toEqual({ cpu: "610m" });
    expect(formatResourceList(podRequests(withInit("1")))).toEqual({ cpu: "1110m" });
    expect(podLimits(withInit("1")).size).toBe(0);
  });

  it("decides its QoS class", () => {
    const containers = [{}, cpu("1"), { resources: { limits: { cpu: 1, memory: "1Gi" } } }];
    expect(containers.map((each) => qosClass(admit(pod(each)).spec))).toEqual([
      "BestEffort",
      "Burstable",
      "Guaranteed",
    ]);
  });
});

import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { treatmentOfHandler } from "../../lab/commands";
import { keepsItsName } from "../../lab/images";
import { readPlayable } from "../../lab/refusals";

const settings = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } };
const envFrom = [{ configMapRef: { name: "settings" } }];

function pod(container: object, spec: object = {}) {
  const containers = [{ name: "app", image: "example/app:1", ...container }];
  return { apiVersion: "v1", kind: "Pod", metadata: { name: "test" }, spec: { containers, ...spec } };
}

const read = (scenario: object) =>
  readPlayable("sample", stringify({ kubernetesVersion: "1.34.3", until: "10s", ...scenario }));

describe("the lab refuses", () => {
  const cat = { exec: { command: ["cat", "/tmp/healthy"] } };
  it.for<[string, object]>([
    ["assuming that configmap/settings exists", { manifests: [pod({ envFrom })] }],
    ["the program node", { manifests: [pod({ command: ["node", "app.js"] })] }],
    ["the type of the volume host", { manifests: [pod({}, { volumes: [{ name: "host", hostPath: { path: "/" } }] })] }],
    [
      "onSigterm for a command line that does not run server",
      { manifests: [pod({ command: ["sleep", "60"] })], behaviors: [{ onSigterm: "ignore" }] },
    ],
    [
      "a behaviour for a liveness probe that runs a real program",
      { manifests: [pod({ livenessProbe: cat })], behaviors: [{ probes: { liveness: { takes: "2s" } } }] },
    ],
    ["logs", { manifests: [pod({})], behaviors: [{ logs: ["hello"] }] }],
    ["terminationMessage", { manifests: [pod({})], behaviors: [{ terminationMessage: "bye" }] }],
    ["a Node, unless", { manifests: [{ apiVersion: "v1", kind: "Node", metadata: { name: "node-2" } }] }],
  ])("%s", ([reason, scenario]) => {
    expect(() => read(scenario)).toThrow(reason);
  });
});

it("accepts a pod whose ConfigMap was applied before it", () => {
  expect(read({ manifests: [settings, pod({ envFrom })] }).manifests).toHaveLength(2);
});

it.for<[string[], string]>([
  [["/bin/check"], "puppet"],
  [["cat", "/tmp/healthy"], "real"],
  [["/usr/bin/curl", "localhost"], "missing"],
  [["/bin/sh -c", "server"], "missing"],
  [["wget", "localhost"], "foreign"],
])("treats the probe %j as %s", ([command, treatment]) => {
  expect(treatmentOfHandler(command, { missingPrograms: ["curl"] })).toBe(treatment);
});

it("gives the kubelet only the image names that it must fail on", () => {
  const failing = ["web:", "web:${TAG}", "org/Web:1", "localhost:1/missing:1"];
  const working = ["web", "example/app:1", "registry.k8s.io/busybox:1.27.2", "registry:5000/a_b/c-d:V1"];
  expect([...failing, ...working].filter(keepsItsName)).toEqual(failing);
});

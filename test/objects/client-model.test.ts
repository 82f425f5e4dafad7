import { readFileSync } from "node:fs";
import type { V1Pod } from "@kubernetes/client-node";
import { ObjectSerializer } from "@kubernetes/client-node/dist/serializer.js";
import { Simulation, toClientModel } from "kubelet-sim";
import ts from "typescript";
import { expect, it } from "vitest";
import { container, pod } from "../fixtures";

const template = (app: string, spec = {}) => ({
  metadata: { labels: { app } },
  spec: { containers: [container("app")], ...spec },
});
const workload = (kind: string, name: string) => ({
  apiVersion: "apps/v1",
  kind,
  metadata: { name },
  spec: { selector: { matchLabels: { app: name } }, template: template(name) },
});
const object = (apiVersion: string, kind: string, fields: object, name = "web") => ({
  apiVersion,
  kind,
  metadata: { name },
  ...fields,
});

/** Users' keys that are also the names of times and of renamed fields. */
const lookalikes = { startTime: "2025", default: "yes", from: "here", "a-b": "c", time: "1" };
const schema = {
  type: "object",
  "x-kubernetes-preserve-unknown-fields": true,
  properties: {
    default: {
      "x-kubernetes-preserve-unknown-fields": true,
      default: { from: "a" },
      enum: [{ from: "a" }, { startTime: "b" }],
    },
    "start-time": { type: "array", items: { type: "string", default: "c" } },
  },
};

function busyCluster() {
  const sim = new Simulation({ nodes: 2 });
  const job = { template: template("job", { restartPolicy: "Never" }) };
  sim.behave({ match: { pod: "crash" }, exit: { after: "3s", code: 1 } });
  sim.apply([
    { ...pod({}, {}, "crash"), metadata: { name: "crash", labels: lookalikes, annotations: lookalikes } },
    workload("Deployment", "web"),
    workload("StatefulSet", "db"),
    workload("DaemonSet", "agent"),
    object("batch/v1", "CronJob", { spec: { schedule: "* * * * *", jobTemplate: { spec: job } } }),
    object("v1", "Namespace", {}),
    object("v1", "Service", { spec: { type: "NodePort", selector: { app: "web" }, ports: [{ port: 80 }] } }),
    object("v1", "ConfigMap", { data: lookalikes }),
    object("v1", "Secret", { stringData: lookalikes }),
    object("v1", "LimitRange", { spec: { limits: [{ type: "Container", default: { cpu: "1" } }] } }),
    object("v1", "ResourceQuota", { spec: { hard: { pods: "50" } } }),
    object("policy/v1", "PodDisruptionBudget", {
      spec: { minAvailable: 0, selector: { matchLabels: { app: "db" } } },
    }),
    object("networking.k8s.io/v1", "NetworkPolicy", {
      spec: { podSelector: {}, ingress: [{ from: [{ podSelector: { matchLabels: lookalikes } }] }] },
    }),
    object(
      "apiextensions.k8s.io/v1",
      "CustomResourceDefinition",
      {
        spec: {
          group: "example.com",
          scope: "Namespaced",
          names: { kind: "Widget", plural: "widgets" },
          versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: schema } }],
        },
      },
      "widgets.example.com",
    ),
    object("example.com/v1", "Widget", { spec: lookalikes }),
  ]);
  sim.advance("2m");
  sim.powerOff(sim.pod("db-0").object.spec.nodeName === "node-1" ? "node-2" : "node-1");
  sim.advance("1m");
  sim.evict("pod/db-0");
  return sim;
}

const sim = busyCluster();

it.each([
  ...["Pod", "Node", "Namespace", "Service", "EndpointSlice", "ConfigMap", "Secret", "LimitRange", "ResourceQuota"],
  ...["Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ControllerRevision", "Job", "CronJob"],
  ...["PodDisruptionBudget", "NetworkPolicy", "CustomResourceDefinition", "Event", "Widget"],
])("gives of a %s what the client's own deserializer gives", (kind) => {
  const objects = sim.list(kind);
  expect(objects).not.toEqual([]);
  for (const each of objects) {
    const sent = JSON.parse(JSON.stringify(each));
    expect(toClientModel(each)).toEqual(
      ObjectSerializer.deserialize(sent, `${kind === "Event" ? "Core" : ""}V1${kind}`),
    );
  }
});

it("gives a copy that the caller may change", () => {
  const model: V1Pod = toClientModel(sim.pod("crash").object);
  expect(model.status!.startTime).toEqual(new Date("2025-01-01T00:00:00Z"));
  model.metadata!.labels!.from = "there";
  model.spec!.containers.pop();
  expect(sim.pod("crash").object.metadata.labels).toEqual(lookalikes);
});

it("has a type that fits the client's model of each kind", { timeout: 120_000 }, () => {
  const file = "test/objects/client-model.types.ts";
  const { options } = ts.parseJsonConfigFileContent(JSON.parse(readFileSync("tsconfig.json", "utf8")), ts.sys, ".");
  const program = ts.createProgram([file], { ...options, types: [] });
  const errors = program.getSemanticDiagnostics(program.getSourceFile(file));
  expect(errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n"))).toEqual([]);
});

// Small manifests, and ways to read the API, for the tests of this folder.
import type { Simulation } from "kubelet-sim";

const APP = { name: "app", image: "example/app:1" };

/** A pod spec whose one container has these fields. */
export const container = (fields: object) => ({ containers: [{ ...APP, ...fields }] });

export const requesting = (requests: object) => container({ resources: { requests } });

export const pod = (name: string, spec: object = {}, labels: object = { app: name }) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, labels },
  spec: { containers: [APP], ...spec },
});

export const deployment = (name: string, replicas: number, spec: object = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name },
  spec: {
    replicas,
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers: [APP], ...spec } },
  },
});

export const service = (name: string, spec: object = {}) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name },
  spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 8080 }], ...spec },
});

export const quota = (hard: object, spec: object = {}, name = "team") => ({
  apiVersion: "v1",
  kind: "ResourceQuota",
  metadata: { name },
  spec: { hard, ...spec },
});

export const budget = (app: string, spec: object, name = app) => ({
  apiVersion: "policy/v1",
  kind: "PodDisruptionBudget",
  metadata: { name },
  spec: { selector: { matchLabels: { app } }, ...spec },
});

export const priorityClass = (name: string, value: number, fields: object = {}) => ({
  apiVersion: "scheduling.k8s.io/v1",
  kind: "PriorityClass",
  metadata: { name },
  value,
  ...fields,
});

export const conditionOf = (sim: Simulation, reference: string, type: string) =>
  sim.get(reference).status.conditions?.find((condition) => condition.type === type);

export const taintsOf = (sim: Simulation, node: string) =>
  (sim.get(`node/${node}`).spec.taints ?? []).map(({ key, effect }) => `${key.split("/").at(-1)}:${effect}`);

export const eventsOf = (sim: Simulation, reason: string) =>
  sim.list("event").flatMap((event) => (event.reason === reason ? event.message : []));

export const assumed = (sim: Simulation, kind: string) =>
  sim.assumptions.flatMap((assumption) => (assumption.kind === kind ? assumption.id : []));

export const decisions = (sim: Simulation, subject: string) =>
  sim.trace.filter((record) => record.type === "controller.decided" && record.subject === subject);

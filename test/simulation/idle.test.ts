import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { exec, http, pod } from "../fixtures";

const probed = { startupProbe: http(), livenessProbe: exec(), readinessProbe: http() };

function eventsInAYear(sim) {
  sim.advance("15m");
  const before = sim.eventsFired;
  sim.advance("365d");
  return sim.eventsFired - before;
}

it("fires no queue event in a year of 100 healthy probed pods", () => {
  const sim = new Simulation();
  sim.apply(Array.from({ length: 100 }, (_, index) => pod(probed, {}, `web-${index}`)));
  expect(eventsInAYear(sim)).toBe(0);
  expect(sim.list("pod").filter(({ metadata }) => sim.pod(metadata.name).ready)).toHaveLength(100);
});

it("fires none in a year of 100 nodes with quotas and Deployments", () => {
  const sim = new Simulation({ nodes: 100 });
  for (const namespace of ["a", "b", "c"]) {
    const { metadata, spec } = pod(probed);
    const deployment = { replicas: 100, selector: { matchLabels: metadata.labels }, template: { metadata, spec } };
    const manifests = [
      { apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "team" }, spec: { hard: { pods: "200" } } },
      { apiVersion: "apps/v1", kind: "Deployment", metadata, spec: deployment },
      { apiVersion: "v1", kind: "Service", metadata, spec: { selector: metadata.labels, ports: [{ port: 80 }] } },
    ];
    sim.apply(manifests, { namespace });
  }
  expect(eventsInAYear(sim)).toBe(0);
  expect(sim.workload("deployment/web", { namespace: "c" }).available).toBe(100);
});

it("fires none in a year of healthy pods with needs, after an outage too", () => {
  const sim = new Simulation();
  const uses = ["start", "startup", "readiness", "liveness", "requests"];
  const needs = [
    { service: "db", for: uses },
    { external: "cache", for: ["readiness"] },
  ];
  sim.behave({ match: { pod: "web-*" }, needs });
  const spec = { selector: { app: "db" }, ports: [{ port: 8080 }] };
  sim.apply([{ apiVersion: "v1", kind: "Service", metadata: { name: "db" }, spec }, pod(probed, {}, "db")]);
  sim.apply(Array.from({ length: 50 }, (_, index) => pod(probed, {}, `web-${index}`)));
  sim.outage("cache", "2m");
  expect(eventsInAYear(sim)).toBe(0);
  expect(sim.list("pod").filter(({ metadata }) => sim.pod(metadata.name).ready)).toHaveLength(51);
});

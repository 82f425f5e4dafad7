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

it("fires none in a year of pods whose memory and disk have levelled off", () => {
  const sim = new Simulation({ nodes: [{ allocatable: { memory: "16Gi", "ephemeral-storage": "100Gi" } }] });
  const warmUp = [
    { at: "0s", uses: "10Mi" },
    { at: "5m", uses: "100Mi" },
  ];
  sim.behave({ memory: warmUp, disk: "50Mi" });
  const resources = { limits: { memory: "128Mi", "ephemeral-storage": "100Mi" } };
  sim.apply(Array.from({ length: 100 }, (_, index) => pod({ ...probed, resources }, {}, `web-${index}`)));
  expect(eventsInAYear(sim)).toBe(0);
  expect(sim.list("pod").filter(({ metadata }) => sim.pod(metadata.name).ready)).toHaveLength(100);
});

it("fires none while a leak of two years is on its way to the node's threshold", () => {
  const sim = new Simulation({ nodes: [{ allocatable: { memory: "1Gi" } }] });
  const leak = [
    { at: "0s", uses: "0" },
    { at: "730d", uses: "1100Mi" },
  ];
  sim.behave({ memory: leak, onSigterm: "ignore" });
  sim.apply(pod(probed));
  expect(eventsInAYear(sim)).toBe(0);
  sim.advance("365d");
  expect(sim.pod("web").object.status.reason).toBe("Evicted");
  expect(eventsInAYear(sim)).toBe(0);
});

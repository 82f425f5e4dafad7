import { Simulation } from "kubelet-sim";

export const http = { httpGet: { port: 80 } };
const spec = (container) => ({ containers: [{ name: "app", image: "example/app", ...container }] });

export const podOf = (container = {}, name = "web") => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name },
  spec: spec(container),
});

export function deploymentOf(container = {}, rest = {}) {
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: spec(container) };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web" },
    spec: { selector: { matchLabels: labels }, template, ...rest },
  };
}

/** A workload of another kind with the same template. */
export function workloadOf(kind, podSpec = {}, rest = {}) {
  const { metadata, spec } = deploymentOf();
  const template = { ...spec.template, spec: { ...spec.template.spec, ...podSpec } };
  if (kind === "Job") return { apiVersion: "batch/v1", kind, metadata, spec: { template, ...rest } };
  return { apiVersion: "apps/v1", kind, metadata, spec: { ...spec, template, ...rest } };
}

export function ran(manifests, behaviors = [], time = "1m", options = {}) {
  const sim = new Simulation(options);
  sim.behave(...[behaviors].flat());
  sim.apply(manifests);
  sim.advance(time);
  return sim;
}

export function withPod(container = {}, behavior = {}, options = {}) {
  const sim = new Simulation(options);
  sim.behave(behavior);
  sim.apply(podOf(container));
  return { sim, pod: sim.pod("web") };
}

export function withDeployment(container = {}, behavior = {}, rest = {}) {
  const sim = new Simulation({ nodes: 2 });
  sim.behave(behavior);
  sim.apply(deploymentOf(container, rest));
  return { sim, web: sim.workload("deployment/web") };
}

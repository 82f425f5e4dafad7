import { Simulation, type Behavior, type SimulationOptions, type Traffic } from "kubelet-sim";

export const app = { name: "app", image: "example/web:1" };

export const stated = { rate: 100, requestTakes: 0, routingLag: 0 };
export const proxy = { name: "proxy", image: "example/proxy:1" };
export const listening = { ...app, ports: [{ name: "http", containerPort: 8080 }] };
export const guesses = (traffic: Traffic) => traffic.assumptions.map(({ id }) => id);
export const story = (traffic: Traffic) =>
  traffic.windows.map(({ outcome, requests, cause }) => [outcome, requests, cause]);

export function service(spec: object = {}) {
  const defaults = { selector: { app: "web" }, ports: [{ port: 80, targetPort: 8080 }] };
  return { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec: { ...defaults, ...spec } };
}

export function pod(name: string, spec: object = {}) {
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, labels: { app: "web" } },
    spec: { containers: [app], ...spec },
  };
}

export function deployment(replicas: number, spec: object = {}, strategy?: object) {
  const { metadata, spec: podSpec } = pod("web", spec);
  const template = { metadata: { labels: metadata.labels }, spec: podSpec };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web" },
    spec: { replicas, strategy, selector: { matchLabels: metadata.labels }, template },
  };
}

/** The objects, a minute after they were applied. */
export function running(objects: object[], behavior: Behavior = {}, options?: SimulationOptions) {
  const sim = new Simulation(options);
  sim.behave({ listensAfter: 0, onSigterm: { exitAfter: 0 }, ...behavior });
  sim.apply(objects);
  sim.advance("1m");
  return sim;
}

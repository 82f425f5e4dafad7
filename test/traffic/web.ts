import { Simulation, type Behavior, type SimulationOptions } from "kubelet-sim";

export const app = { name: "app", image: "example/web:1" };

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

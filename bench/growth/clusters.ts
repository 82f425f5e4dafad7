// The objects and the clusters that the pieces begin with.
import { strictEqual } from "node:assert";
import { Simulation, type PodHandle, type SimulationOptions } from "kubelet-sim";

export const PODS_ON_A_NODE = 20;
export const QUICK = { listensAfter: "1s", onSigterm: { exitAfter: "1s" } };

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export const names = (count: number) => times(count, (index) => `web-${index}`);

export const container = {
  name: "app",
  image: "app:1.0",
  ports: [{ containerPort: 8080 }],
  readinessProbe: { httpGet: { path: "/", port: 8080 } },
  resources: { requests: { cpu: "100m" } },
};

export const object = (apiVersion: string, kind: string, name: string, fields: object = {}) => ({
  apiVersion,
  kind,
  metadata: { name, labels: { app: name } },
  ...fields,
});

export const selecting = (app: string) => ({ matchLabels: { app } });

export const pod = (name: string, spec: object = {}) =>
  object("v1", "Pod", name, { spec: { containers: [container], ...spec } });

export function workload(kind: string, name: string, spec: object, podSpec: object = {}) {
  const template = { metadata: { labels: { app: name } }, spec: { containers: [container], ...podSpec } };
  return object("apps/v1", kind, name, { spec: { selector: selecting(name), template, ...spec } });
}

export const deployment = (name: string, replicas: number, podSpec?: object) =>
  workload("Deployment", name, { replicas }, podSpec);

export const service = (name: string) =>
  object("v1", "Service", name, { spec: { selector: { app: name }, ports: [{ port: 80, targetPort: 8080 }] } });

export const budget = (name: string) =>
  object("policy/v1", "PodDisruptionBudget", name, { spec: { selector: selecting(name), maxUnavailable: 1 } });

export const quota = (pods: number) => object("v1", "ResourceQuota", "quota", { spec: { hard: { pods } } });

/** With nodes for that many pods, and nothing to guess. */
export function emptyCluster(pods: number, options?: SimulationOptions): Simulation {
  const sim = new Simulation({ nodes: Math.ceil(pods / PODS_ON_A_NODE), ...options });
  sim.behave({ match: { image: container.image }, ...QUICK });
  return sim;
}

export function settle(sim: Simulation, ...manifests: object[]): Simulation {
  if (manifests.length > 0) sim.apply(manifests);
  sim.advance("2m");
  return sim;
}

export function checkReady(sim: Simulation, count: number): void {
  const isReady = ({ type, status }: { type: string; status: string }) => type === "Ready" && status === "True";
  strictEqual(sim.list("pod").filter(({ status }) => status.conditions?.some(isReady)).length, count);
}

/** The pods `web-0` and so on, with no controller. */
export function barePods(count: number, options?: SimulationOptions): Simulation {
  return settle(emptyCluster(count, options), ...names(count).map((name) => pod(name)));
}

/** The Deployment `web`, behind a Service. */
export function oneDeployment(replicas: number, options?: SimulationOptions): Simulation {
  return settle(emptyCluster(replicas, options), deployment("web", replicas), service("web"));
}

/** The Deployments `web-0` and so on, each of two pods behind a Service. */
export function manyDeployments(count: number): Simulation {
  return settle(emptyCluster(2 * count), ...names(count).flatMap((name) => [deployment(name, 2), service(name)]));
}

export const podsOf = (sim: Simulation): readonly PodHandle[] => sim.workload("deployment/web").pods;

export const workloadsOf = (sim: Simulation) =>
  sim.list("deployment").map(({ metadata }) => sim.workload(`deployment/${metadata.name}`));

export const nodesOf = (sim: Simulation) => sim.list("node").map(({ metadata }) => metadata.name);

/** Adds a pod of which nothing is declared. A matcher must then work out whether that guess can reach its subject. */
export function withOpenGuess(sim: Simulation): Simulation {
  settle(sim, pod("stranger", { containers: [{ ...container, image: "stranger:1.0" }] }));
  strictEqual(sim.assumptions.filter(({ level }) => level === "guess").length, 1);
  return sim;
}

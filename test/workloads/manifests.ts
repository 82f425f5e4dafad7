import type { Simulation } from "kubelet-sim";

export const template = (image = "example/app:1", spec = {}) => ({
  metadata: { labels: { app: "web" } },
  spec: {
    containers: [{ name: "app", image, readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 1 } }],
    ...spec,
  },
});

const workload =
  (kind: string) =>
  (spec = {}) => ({
    apiVersion: "apps/v1",
    kind,
    metadata: { name: "web" },
    spec: { selector: { matchLabels: { app: "web" } }, template: template(), ...spec },
  });

export const replicaSet = workload("ReplicaSet");
export const deployment = workload("Deployment");
export const statefulSet = workload("StatefulSet");
export const daemonSet = workload("DaemonSet");

const jobSpec = (spec = {}, restartPolicy = "Never") => ({
  template: { spec: { restartPolicy, containers: [{ name: "app", image: "example/app:1" }] } },
  ...spec,
});

export const job = (spec = {}, restartPolicy = "Never") => ({
  apiVersion: "batch/v1",
  kind: "Job",
  metadata: { name: "batch" },
  spec: jobSpec(spec, restartPolicy),
});

export const cronJob = (spec = {}) => ({
  apiVersion: "batch/v1",
  kind: "CronJob",
  metadata: { name: "report" },
  spec: { schedule: "0 * * * *", jobTemplate: { spec: jobSpec() }, ...spec },
});

export const barePod = (name: string, metadata = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, labels: { app: "web" }, ...metadata },
  spec: template().spec,
});

export const oldestFirst = (sim: Simulation, kind: string) =>
  sim
    .list(kind)
    .toSorted((a, b) => Date.parse(a.metadata.creationTimestamp) - Date.parse(b.metadata.creationTimestamp));

export const names = (sim: Simulation, kind: string) => oldestFirst(sim, kind).map(({ metadata }) => metadata.name);

export const activePods = (sim: Simulation) =>
  oldestFirst(sim, "pod").filter(
    ({ metadata, status }) => !metadata.deletionTimestamp && ["Pending", "Running"].includes(status.phase),
  );

export const images = (sim: Simulation) => activePods(sim).map(({ spec }) => spec.containers[0].image);

export const sizes = (sim: Simulation) => oldestFirst(sim, "replicaset").map(({ spec }) => spec.replicas);

export const condition = (sim: Simulation, reference: string, type: string) =>
  sim.get(reference).status.conditions?.find((each) => each.type === type);

export const messages = (sim: Simulation, reason: string) =>
  sim
    .list("event")
    .filter((event) => event.reason === reason)
    .map(({ message }) => message);

export const decisions = (sim: Simulation) =>
  sim.trace.filter(({ type }) => type === "controller.decided").map(({ message }) => message);

/** The instants, in whole seconds, at which objects of a kind were created. */
export const createdAt = (sim: Simulation, kind: string) =>
  sim.trace
    .filter(({ type, object }) => type === "object.added" && object.kind === kind)
    .map(({ at }) => Math.floor(at / 1000));

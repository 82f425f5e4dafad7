// What the controllers and the scheduler do for large workloads, and for many small ones.
import { ok, strictEqual } from "node:assert";
import type { Simulation, SimulationOptions } from "kubelet-sim";
import {
  budget,
  checkReady,
  container,
  deployment,
  emptyCluster,
  names,
  nodesOf,
  object,
  oneDeployment,
  PODS_ON_A_NODE,
  quota,
  selecting,
  service,
  settle,
  times,
  workload,
} from "./clusters";
import { tenfold, type Piece } from "./piece";

const PODS = 60;
const HOST = "kubernetes.io/hostname";
const ZONE = "topology.kubernetes.io/zone";
const PARALLEL = { podManagementPolicy: "Parallel" };
const CLAIM = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
const WITH_CLAIMS = { ...PARALLEL, volumeClaimTemplates: [{ metadata: { name: "data" }, spec: CLAIM }] };

const zoned = (nodes: number): SimulationOptions => ({
  nodes: times(nodes, (index) => ({ labels: { [ZONE]: `zone-${index % 3}` } })),
});

/** Starts that many pods, and then replaces them all. */
function roll(
  name: string,
  manifestsOf: (pods: number) => object[],
  nodesFor = (pods: number) => pods / PODS_ON_A_NODE,
): Piece {
  return tenfold(`controller ${name}`, PODS, (pods) => () => {
    const sim = emptyCluster(pods, zoned(nodesFor(pods)));
    const applied = sim.apply(manifestsOf(pods));
    sim.advance("12h");
    const workloads = applied
      .filter(({ apiVersion }) => apiVersion === "apps/v1")
      .map(({ kind, metadata: { name, namespace } }) => sim.workload(`${kind}/${name}`, { namespace }));
    for (const each of workloads) sim.rolloutRestart(each);
    sim.advance("12h");
    ok(workloads.every(({ rolledOut }) => rolledOut));
    checkReady(sim, pods);
  });
}

const statefulSet = (name: string, replicas: number, spec: object = {}) =>
  workload("StatefulSet", name, { replicas, serviceName: name, ...spec });

const spread = (name: string, topologyKey: string, whenUnsatisfiable: string) => ({
  topologySpreadConstraints: [{ maxSkew: 1, topologyKey, whenUnsatisfiable, labelSelector: selecting(name) }],
});

const affinity = (kind: string, name: string, topologyKey: string) => ({
  affinity: {
    [kind]: { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey, labelSelector: selecting(name) }] },
  },
});

const storageClass = (provisioner: string, volumeBindingMode: string) => ({
  ...object("storage.k8s.io/v1", "StorageClass", "disk", { provisioner, volumeBindingMode }),
  metadata: { name: "disk", annotations: { "storageclass.kubernetes.io/is-default-class": "true" } },
});

const volume = (name: string) =>
  object("v1", "PersistentVolume", name, {
    spec: { accessModes: CLAIM.accessModes, capacity: { storage: "1Gi" }, hostPath: { path: `/${name}` } },
  });

const inNamespace = (namespace: string, manifest: { metadata: object }) => ({
  ...manifest,
  metadata: { ...manifest.metadata, namespace },
});

const pairs = (pods: number, make: (name: string) => object | object[]) => names(pods / 2).flatMap(make);

const jobSpec = (spec: object = {}) => ({
  template: { spec: { restartPolicy: "Never", containers: [container] } },
  ...spec,
});
const job = (name: string, spec?: object) => object("batch/v1", "Job", name, { spec: jobSpec(spec) });
const cronJob = (name: string) =>
  object("batch/v1", "CronJob", name, { spec: { schedule: "@hourly", jobTemplate: { spec: jobSpec() } } });

/** Runs that many pods to their end. */
function complete(
  name: string,
  manifestsOf: (pods: number) => object[],
  hoursFor: (pods: number) => number = () => 24,
): Piece {
  return tenfold(`controller ${name}`, PODS, (pods) => () => {
    const sim = emptyCluster(pods);
    sim.behave({ exit: { after: "10s", code: 0 } });
    let exits = 0;
    sim.on("container.exited", () => exits++);
    sim.apply(manifestsOf(pods));
    sim.advance(`${hoursFor(pods)}h30m`);
    strictEqual(exits, pods);
  });
}

const [NONE, ALL] = [0, 1];

/** @param share Of the number of pods, how many must be Ready an hour later. */
function change(
  name: string,
  start: (pods: number) => Simulation,
  share: number,
  act: (sim: Simulation, pods: number) => void,
): Piece {
  return tenfold(`controller ${name}`, PODS, (pods) => {
    const sim = start(pods);
    return () => {
      act(sim, pods);
      sim.advance("1h");
      checkReady(sim, share * pods);
    };
  });
}

function fullCluster(pods: number): Simulation {
  const sim = emptyCluster(pods, { kubelet: { maxPods: PODS_ON_A_NODE } });
  const urgent = object("scheduling.k8s.io/v1", "PriorityClass", "urgent", { value: 1000 });
  return settle(sim, urgent, deployment("web", pods), budget("web"));
}

const graceful = (pods: number) => oneDeployment(pods, { kubelet: { shutdownGracePeriod: "30s" } });
const inTeam = (pods: number) =>
  settle(emptyCluster(pods), ...pairs(pods, (name) => inNamespace("team", deployment(name, 2))));
const inTeams = (pods: number) =>
  settle(emptyCluster(pods), ...pairs(pods, (name) => inNamespace(name, deployment("web", 2))));

export const CONTROLLERS: Piece[] = [
  roll("Deployment, behind a Service", (pods) => [deployment("web", pods), service("web"), budget("web")]),
  roll("Deployment, one pod at a time", (replicas) => [
    workload("Deployment", "web", { replicas, strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } } }),
  ]),
  roll("StatefulSet", (pods) => [statefulSet("web", pods)]),
  roll("StatefulSet, in parallel", (pods) => [statefulSet("web", pods, PARALLEL)]),
  roll("StatefulSets", (pods) => pairs(pods, (name) => statefulSet(name, 2))),
  roll(
    "DaemonSet",
    () => [workload("DaemonSet", "web", {})],
    (pods) => pods,
  ),
  roll("Services and budgets", (pods) => pairs(pods, (name) => [deployment(name, 2), service(name), budget(name)])),
  roll("quota", (pods) => [quota(2 * pods), deployment("web", pods)]),
  roll("quotas, one to a namespace", (pods) =>
    pairs(pods, (name) => [quota(4), deployment("web", 2)].map((each) => inNamespace(name, each))),
  ),
  roll("claims, provisioned", (pods) => [
    storageClass("ebs.csi.aws.com", "WaitForFirstConsumer"),
    statefulSet("web", pods, WITH_CLAIMS),
  ]),
  roll("claims, of volumes that exist", (pods) => [...names(pods).map(volume), statefulSet("web", pods, WITH_CLAIMS)]),
  roll("spread over zones", (pods) => [deployment("web", pods, spread("web", ZONE, "DoNotSchedule"))]),
  roll("spread over nodes, preferred", (pods) => [deployment("web", pods, spread("web", HOST, "ScheduleAnyway"))]),
  roll("affinity", (pods) => [deployment("web", pods, affinity("podAffinity", "web", ZONE))]),
  roll("anti-affinity, in each workload", (pods) =>
    pairs(pods, (name) => deployment(name, 2, affinity("podAntiAffinity", name, HOST))),
  ),

  complete("Job", (pods) => [job("web", { completions: pods, parallelism: pods })]),
  complete("Job, indexed", (pods) => [job("web", { completions: pods, parallelism: 5, completionMode: "Indexed" })]),
  complete("Jobs", (pods) => names(pods).map((name) => job(name, { ttlSecondsAfterFinished: 60 }))),
  complete(
    "CronJob",
    () => [cronJob("web")],
    (pods) => pods,
  ),
  complete(
    "CronJobs",
    (pods) => names(pods).map(cronJob),
    () => 1,
  ),

  change("preemption", fullCluster, ALL, (sim, pods) =>
    sim.apply(deployment("urgent", pods / 2, { priorityClassName: "urgent" })),
  ),
  change("pods that wait for room", fullCluster, ALL, (sim, pods) =>
    settle(sim, deployment("next", pods)).delete("deployment/web"),
  ),
  change("scale to nothing", oneDeployment, NONE, (sim) => sim.apply(deployment("web", 0))),
  change("foreground deletion", oneDeployment, NONE, (sim) => sim.delete("deployment/web", { cascade: "foreground" })),
  change("orphaning deletion", oneDeployment, ALL, (sim) => sim.delete("deployment/web", { cascade: "orphan" })),
  change("namespace deletion", inTeam, NONE, (sim) => sim.delete("namespace/team")),
  change("deletion of each namespace", inTeams, NONE, (sim, pods) => {
    for (const name of names(pods / 2)) sim.delete(`namespace/${name}`);
  }),
  change("loss of a fifth of the nodes", oneDeployment, ALL, (sim) => {
    for (const node of nodesOf(sim).filter((_, index) => index % 5 === 0)) sim.powerOff(node);
  }),
  change("graceful shutdown of every node", graceful, NONE, (sim) => {
    for (const node of nodesOf(sim)) sim.shutdown(node);
  }),
];

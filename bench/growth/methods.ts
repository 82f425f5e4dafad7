// Each method of a Simulation and of its handles, called on every object of a cluster, or once on the whole.
import { ok, strictEqual, throws } from "node:assert";
import { Simulation, TimeoutError } from "kubelet-sim";
import {
  barePods,
  budget,
  checkReady,
  container,
  deployment,
  emptyCluster,
  manyDeployments,
  names,
  nodesOf,
  oneDeployment,
  pod,
  PODS_ON_A_NODE,
  podsOf,
  QUICK,
  quota,
  settle,
  times,
  workloadsOf,
} from "./clusters";
import { tenfold, type Piece } from "./piece";

const PODS = 60;
const WORKLOADS = 30;
const TRAFFIC = { rate: 10, routingLag: "1s" };
const BALANCER = { registersAfter: "5s", deregistersAfter: "5s" };

/** The call on each subject, and the ten minutes that follow. It must return something, or leave a record. */
function onEach(
  name: string,
  size: number,
  start: (size: number) => Simulation,
  subjectsOf: (sim: Simulation) => string[],
) {
  return (method: string, call: (sim: Simulation, subject: string) => unknown): Piece =>
    tenfold(`method ${method}, on each ${name}`, size, (count) => {
      const sim = start(count);
      const [subjects, fired] = [subjectsOf(sim), sim.eventsFired];
      return () => {
        const answers = subjects.map((subject) => call(sim, subject));
        sim.advance("10m");
        ok(answers.every(Boolean) || sim.eventsFired > fired);
      };
    });
}

const namesOf = (kind: string) => (sim: Simulation) => sim.list(kind).map(({ metadata }) => metadata.name);
const onEachPod = onEach("pod", PODS, oneDeployment, namesOf("pod"));
const onEachEvent = onEach("Event", PODS, barePods, namesOf("event"));
const onEachWorkload = onEach("workload", WORKLOADS, manyDeployments, namesOf("deployment"));
const onEachNode = onEach("node", PODS, oneDeployment, nodesOf);

function onWhole(method: string, call: (sim: Simulation, pods: number) => unknown): Piece {
  return tenfold(`method ${method}`, PODS, (pods) => {
    const sim = oneDeployment(pods);
    return () => call(sim, pods);
  });
}

function roll(sim: Simulation): void {
  const workloads = workloadsOf(sim);
  for (const each of workloads) sim.rolloutRestart(each);
  sim.advance("30m");
  ok(workloads.every(({ rolledOut }) => rolledOut));
}

function rollUnderTraffic(sim: Simulation, kind: string, options: object = TRAFFIC): void {
  const traffics = workloadsOf(sim).map(({ name }) => sim.traffic(`${kind}/${name}`, { rate: 10, ...options }));
  roll(sim);
  ok(traffics.every(({ served, windows, assumptions }) => served > 0 && windows && assumptions));
}

function rollBehindBalancers(sim: Simulation): void {
  for (const { name } of workloadsOf(sim)) sim.loadBalancer(`service/${name}`, BALANCER);
  rollUnderTraffic(sim, "service", {});
}

function onMany(method: string, call: (sim: Simulation) => unknown): Piece {
  return tenfold(`method ${method}`, WORKLOADS, (count) => {
    const sim = manyDeployments(count);
    return () => call(sim);
  });
}

export const METHODS: Piece[] = [
  tenfold("method new Simulation, of many nodes", 100, (nodes) => () => new Simulation({ nodes })),
  tenfold("method apply, of each pod", PODS, (pods) => () => {
    const sim = emptyCluster(pods);
    for (const name of names(pods)) sim.apply(pod(name));
    checkReady(settle(sim), pods);
  }),
  tenfold("method behave, for each workload", WORKLOADS, (count) => () => {
    const sim = new Simulation({ nodes: Math.ceil(count / PODS_ON_A_NODE) });
    for (const name of names(count)) sim.behave({ match: { labels: { app: name } }, ...QUICK });
    checkReady(settle(sim, ...names(count).map((name) => deployment(name, 1))), count);
  }),
  tenfold("method accept, of each guess", PODS, (pods) => {
    const sim = settle(new Simulation({ nodes: pods / PODS_ON_A_NODE }), ...names(pods).map((name) => pod(name)));
    return () => {
      for (const { id } of sim.assumptions) sim.accept(id);
      strictEqual(sim.assumptions.filter(({ accepted }) => accepted).length, pods);
    };
  }),
  tenfold("method admit", PODS, (pods) => () => {
    const sim = emptyCluster(pods);
    sim.admit((each) => each);
    checkReady(settle(sim, deployment("web", pods)), pods);
  }),
  tenfold("method outage", PODS, (pods) => {
    const sim = emptyCluster(pods);
    sim.behave({ needs: [{ external: "db", for: ["readiness"] }] });
    settle(sim, deployment("web", pods));
    return () => {
      sim.outage("db", "3m");
      checkReady(settle(sim), 0);
      checkReady(settle(sim), pods);
    };
  }),
  tenfold("method charges", PODS, (pods) => {
    const sim = settle(oneDeployment(pods), quota(pods));
    return () => strictEqual(sim.charges("quota").length, pods);
  }),
  tenfold("method evict, under a budget for each workload", WORKLOADS, (count) => {
    const sim = settle(manyDeployments(count), ...names(count).map(budget));
    return () => {
      for (const { pods } of workloadsOf(sim)) sim.evict(pods[0]!);
      checkReady(settle(sim), 2 * count);
    };
  }),

  onEachPod("get", (sim, name) => sim.get(`pod/${name}`)),
  onEachPod("pod, and all of its handle", (sim, name) => ({ ...sim.pod(name) })),
  onEachPod("delete", (sim, name) => sim.delete(`pod/${name}`)),
  onEachPod("evict", (sim, name) => sim.evict(name)),
  onEachPod("patch", (sim, name) => sim.patch(`pod/${name}`, { metadata: { labels: { tier: "front" } } })),
  onEachPod("resize", (sim, name) =>
    sim.resize(name, { spec: { containers: [{ name: container.name, resources: { requests: { cpu: "50m" } } }] } }),
  ),
  onEachPod("hang", (sim, name) => sim.hang(name)),
  onEachPod("crash", (sim, name) => sim.crash(name)),
  onEachPod("after", (sim, name) => sim.after("1s", () => sim.pod(name))),
  onEachPod("traffic", (sim, name) => sim.traffic(`pod/${name}`, TRAFFIC)),
  onEachEvent("get", (sim, name) => sim.get(`event/${name}`)),

  onEachWorkload("workload, and all of its handle", (sim, name) => ({ ...sim.workload(`deployment/${name}`) })),
  onEachWorkload("list by label", (sim, app) => sim.list("pod", { labels: { app } }).length),
  onEachWorkload("endpoints", (sim, name) => sim.endpoints(name).length),
  onEachWorkload("rolloutRestart", (sim, name) => sim.rolloutRestart(`deployment/${name}`)),
  onEachWorkload("apply again", (sim, name) => sim.apply(deployment(name, 3))),
  onEachWorkload("delete", (sim, name) => sim.delete(`deployment/${name}`)),

  onEachNode("drain", (sim, node) => sim.drain(node)),
  onEachNode("shutdown", (sim, node) => sim.shutdown(node)),
  onEachNode("restartKubelet", (sim, node) => sim.restartKubelet(node)),
  onEachNode("powerOff and boot", (sim, node) => {
    sim.powerOff(node);
    sim.after("2m", () => sim.boot(node));
  }),
  onEachNode("partition and heal", (sim, node) => {
    sim.partition(node);
    sim.after("2m", () => sim.heal(node));
  }),

  onWhole("list", (sim, pods) => ok(sim.list("pod").length === pods && sim.list("event").length > pods)),
  onWhole("podTable", (sim, pods) => ok(sim.podTable().split("\n").length > pods)),
  onWhole("trace", (sim, pods) => ok(sim.trace.length > pods)),
  onWhole("runUntil, to its timeout", (sim) => throws(() => sim.runUntil(() => false), TimeoutError)),
  onWhole("on, through a rollout", (sim, pods) => {
    let heard = 0;
    sim.on("container.started", () => heard++);
    roll(sim);
    strictEqual(heard, pods);
  }),
  onWhole("pods of a workload", (sim, pods) => times(10, () => strictEqual(podsOf(sim).length, pods))),
  onWhole("traffic, to a Service that rolls", (sim) => rollUnderTraffic(sim, "service")),
  onWhole("traffic, kept alive", (sim) => rollUnderTraffic(sim, "service", { ...TRAFFIC, keepAlive: "client" })),
  onWhole("traffic, to a workload that rolls", (sim) => rollUnderTraffic(sim, "deployment")),
  onWhole("loadBalancer, of a Service that rolls", rollBehindBalancers),
  onMany("traffic, to each Service", (sim) => rollUnderTraffic(sim, "service")),
  onMany("traffic, to each workload", (sim) => rollUnderTraffic(sim, "deployment")),
  onMany("loadBalancer, of each Service", rollBehindBalancers),
];

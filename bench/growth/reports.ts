// The functions that tell of a run, and those that make runs of their own.
import { match, ok, strictEqual } from "node:assert";
import { explain, findBoundary, runScenario, sweep, timeline, timelineSvg, type Simulation } from "kubelet-sim";
import { matchers } from "kubelet-sim/matchers";
import {
  checkReady,
  deployment,
  emptyCluster,
  manyDeployments,
  names,
  oneDeployment,
  pod,
  PODS_ON_A_NODE,
  podsOf,
  QUICK,
  settle,
  withOpenGuess,
  workloadsOf,
} from "./clusters";
import { tenfold, type Piece } from "./piece";

const PODS = 60;

function rolled(pods: number): Simulation {
  const sim = oneDeployment(pods);
  sim.traffic("service/web", { rate: 100, routingLag: "1s", requestTakes: "10ms" });
  sim.rolloutRestart("deployment/web");
  sim.advance("30m");
  return sim;
}

const guessed = (pods: number) => withOpenGuess(rolled(pods));
const many = (pods: number) => manyDeployments(pods / 2);
const unplaced = (pods: number) =>
  settle(emptyCluster(pods), deployment("web", pods, { nodeSelector: { disk: "ssd" } }));

/** Its size is in hours. */
function crashLooping(hours: number): Simulation {
  const sim = emptyCluster(1);
  sim.behave({ exit: { after: "10s", code: 1 } });
  sim.apply(deployment("web", 1));
  sim.advance(`${hours}h`);
  return sim;
}

function report(
  name: string,
  start: (size: number) => Simulation,
  tell: (sim: Simulation) => string[],
  size = PODS,
): Piece {
  return tenfold(`report ${name}`, size, (count) => {
    const sim = start(count);
    return () => tell(sim).forEach((text) => match(text, /web/));
  });
}

const explainPods = (sim: Simulation) => podsOf(sim).map((each) => explain(each));
const explainWorkloads = (sim: Simulation) => workloadsOf(sim).map((each) => explain(each));
const podTimelines = (sim: Simulation) => podsOf(sim).map((each) => timeline(each));
const workloadTimelines = (sim: Simulation) => workloadsOf(sim).map((each) => timeline(each));

function becomesReady(sim: Simulation, listensAfter: number): void {
  sim.behave({ listensAfter });
  checkReady(settle(sim, pod("web")), 1);
}

export const REPORTS: Piece[] = [
  report("explain, of each pod", rolled, explainPods),
  report("explain, of each pod beside a guess", guessed, explainPods),
  report("explain, of each pod that has no node", unplaced, explainPods),
  report("explain, of each workload", many, explainWorkloads),
  report("explain, of a workload", rolled, explainWorkloads),
  report("explain, of a workload beside a guess", guessed, explainWorkloads),
  report("explain, of a long crash loop", crashLooping, explainPods, 10),
  report("timeline, of each pod", rolled, podTimelines),
  report("timeline, of each workload", many, workloadTimelines),
  report("timeline, of a workload", rolled, workloadTimelines),
  report("timeline, of a long crash loop", crashLooping, podTimelines, 10),
  report("timeline, of the simulation", rolled, (sim) => [timeline(sim)]),
  report("timelineSvg, of each pod", rolled, (sim) => podsOf(sim).map((each) => timelineSvg(each))),
  report("timelineSvg, of a long crash loop", crashLooping, (sim) => [timelineSvg(sim)], 10),
  report("timelineSvg, of the simulation", rolled, (sim) => [timelineSvg(sim)]),
  report("a matcher's message, of each pod", rolled, (sim) =>
    podsOf(sim).map((each) => matchers.toHaveRestarted.call({}, each).message()),
  ),

  tenfold(
    "report sweep, of many seeds",
    20,
    (seeds) => () => sweep((sim) => becomesReady(sim, 1000), { seeds }).throwIfFailed(),
  ),
  tenfold("report findBoundary, of many seeds", 3, (seeds) => () => {
    ok(findBoundary(becomesReady, { from: 0, to: 600_000, seeds }).value);
  }),
  tenfold("report runScenario, with a step for each pod", PODS, (pods) => () => {
    const sim = runScenario({
      nodes: pods / PODS_ON_A_NODE,
      behaviors: [QUICK],
      manifests: names(pods).map((name) => pod(name)),
      steps: names(pods).map((app, index) => ({ at: `${60 + index}s`, delete: "pod", labels: { app } })),
      until: "1h",
    });
    strictEqual(sim.list("pod").length, 0);
  }),
];

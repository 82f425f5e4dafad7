// One matcher on each of 200 pods, and on each of 800.
import { strictEqual } from "node:assert";
import type { PodHandle, Simulation, WorkloadHandle } from "kubelet-sim";
import { matchers } from "kubelet-sim/matchers";
import { manyDeployments, names, oneDeployment, podsOf, withOpenGuess, workloadsOf } from "./clusters";
import type { Piece } from "./piece";

type Result = { readonly pass: boolean };
type Surround = (sim: Simulation) => Simulation;

const ALREADY = { mayAlreadyHold: true };

function onEach<Subject>(
  name: string,
  subjectsOf: (pods: number, surround: Surround) => readonly Subject[],
  match: (subject: Subject) => Result,
  expected = true,
): Piece[] {
  const piece = (suffix: string, surround: Surround, isRepeatable: boolean): Piece => ({
    name: `matcher ${name}${suffix}`,
    sizes: [200, 800],
    isRepeatable,
    prepare(pods) {
      const subjects = subjectsOf(pods, surround);
      return () => {
        for (const subject of subjects) strictEqual(match(subject).pass, expected);
      };
    },
  });
  // With no guess open a pass can take a millisecond, and needs many rounds. Beside one, the first pass does the most.
  return [piece("", (sim) => sim, true), piece(", beside a guess", withOpenGuess, false)];
}

const running = (count: number, surround: Surround) => podsOf(surround(oneDeployment(count)));

function stopped(count: number, surround: Surround): readonly PodHandle[] {
  const sim = surround(oneDeployment(count));
  const pods = podsOf(sim);
  sim.delete("deployment/web");
  sim.advance("1m");
  return pods;
}

const workloads = (pods: number, surround: Surround): WorkloadHandle[] =>
  workloadsOf(surround(manyDeployments(pods / 2)));

function traffics(pods: number, surround: Surround) {
  const sim = surround(manyDeployments(pods / 2));
  for (const name of names(pods / 2)) sim.traffic(`service/${name}`, { rate: 10, routingLag: "1s" });
  sim.advance("1m");
  return sim.traffics;
}

export const MATCHERS: Piece[] = [
  onEach("toBeReady", running, (pod) => matchers.toBeReady.call({}, pod)),
  onEach("toBecomeReadyWithin", running, (pod) => matchers.toBecomeReadyWithin.call({}, pod, "1s", ALREADY)),
  onEach("toStayReadyFor", running, (pod) => matchers.toStayReadyFor.call({}, pod, "1s")),
  onEach("toSatisfyFor", running, (pod) => matchers.toSatisfyFor.call({}, pod, () => pod.ready, "1s")),
  onEach("toHaveRestarted", running, (pod) => matchers.toHaveRestarted.call({}, pod, 0)),
  onEach("toHaveEvent", running, (pod) => matchers.toHaveEvent.call({}, pod, "Started")),
  onEach("toHaveStoppedGracefully", stopped, (pod) => matchers.toHaveStoppedGracefully.call({}, pod)),
  onEach("toHaveBeenKilled", stopped, (pod) => matchers.toHaveBeenKilled.call({}, pod), false),
  onEach("toRollOutWithin", workloads, (workload) => matchers.toRollOutWithin.call({}, workload, "1s", ALREADY)),
  onEach("toKeepReady", workloads, (workload) => matchers.toKeepReady.call({}, workload, 2, "1s")),
  onEach("toHaveFailedNoRequest", traffics, (traffic) => matchers.toHaveFailedNoRequest.call({}, traffic)),
].flat();

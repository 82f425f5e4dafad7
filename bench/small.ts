// The work that takes milliseconds, measured warm, as it is in a sweep.
import { strictEqual } from "node:assert";
import { Simulation } from "kubelet-sim";
import { Bench } from "tinybench";
import { fireBareHeap } from "./bare-heap";
import { pod, PROBE_PERIOD, probedPods, PROBES, WATCHED_FOR } from "./manifests";

const quick = { listensAfter: "0s", onSigterm: { exitAfter: "1s" } };
const web = pod("web");

export function startPods(): Simulation {
  const sim = new Simulation();
  sim.behave(quick);
  const pods = sim.apply(probedPods).map(({ metadata }) => sim.pod(metadata.name));
  sim.runUntil(() => pods.every(({ ready }) => ready));
  return sim;
}

function stopPods(sim: Simulation): void {
  const pods = probedPods.map(({ metadata }) => sim.pod(metadata.name));
  for (const each of pods) sim.delete(each);
  sim.runUntil(() => pods.every(({ deleted }) => deleted));
}

function watchProbes(sim: Simulation): void {
  let heard = 0;
  sim.on("probe.finished", () => heard++);
  sim.advance(WATCHED_FOR);
  strictEqual(heard, PROBES);
}

function oneLife(): void {
  const sim = new Simulation();
  sim.behave(quick);
  sim.apply(web);
  const handle = sim.pod("web");
  sim.runUntil(() => handle.ready);
  sim.delete(handle);
  sim.runUntil(() => handle.deleted);
}

function fireHeap(): void {
  let heard = 0;
  fireBareHeap(probedPods.length, PROBE_PERIOD, WATCHED_FOR, () => heard++);
  strictEqual(heard, PROBES);
}

/** The median of each, in milliseconds. */
export function measureSmallWork(): Record<string, number> {
  let sim: Simulation;
  const onStartedPods = { beforeEach: () => void (sim = startPods()) };
  const bench = new Bench({ time: 2000, warmupTime: 5000, throws: true })
    .add("start", startPods)
    .add("stop", () => stopPods(sim), onStartedPods)
    .add("probes", () => watchProbes(sim), onStartedPods)
    .add("heap", fireHeap)
    .add("life", oneLife);
  return Object.fromEntries(
    bench.runSync().map(({ name, result }) => [name, result.state === "completed" ? result.latency.p50 : NaN]),
  );
}

import fc from "fast-check";
import { ApiError, Simulation, UsageError } from "kubelet-sim";
import { parseDuration } from "../../src/clock/duration";
import { deploymentScenario, endingScenario, lifecycleScenario } from "../generator";
import { ZONE } from "../generator/scheduling";

const VERSIONS = ["1.34.3", "1.34.3", "1.34.3", "1.29.4", "1.25.3", "1.37"];
const VERSIONS_WITH_ENDINGS = ["1.34.3", "1.34.3", "1.37"];
const RECOVERIES = { shutdown: "boot", powerOff: "boot", partition: "heal", restartKubelet: undefined };

/** A fault of one node, and its end. */
const fault = fc
  .record({
    verb: fc.constantFrom(...Object.keys(RECOVERIES)),
    node: fc.constantFrom("node-1", "node-2"),
    at: fc.nat(60),
    lasts: fc.integer({ min: 30, max: 500 }),
  })
  .map(({ verb, node, at, lasts }) => [
    { at: `${at}s`, [verb]: node },
    ...(RECOVERIES[verb] ? [{ at: `${at + lasts}s`, [RECOVERIES[verb]]: node }] : []),
  ]);

const withFaults = (scenarios) =>
  fc
    .record({ scenario: scenarios, faults: fc.array(fault, { maxLength: 2 }), seed: fc.nat(1000) })
    .map(({ scenario, faults, seed }) => ({
      ...scenario,
      seed,
      steps: [...scenario.steps, ...faults.flat()].toSorted((a, b) => parseDuration(a.at) - parseDuration(b.at)),
      until: "10m",
    }));

/** A cordoned second node keeps the first one crowded. With no volumes given, claims get disks that must be attached. */
const endingOnTwoNodes = fc
  .record({
    scenario: fc.constantFrom(...VERSIONS_WITH_ENDINGS).chain(endingScenario),
    unschedulable: fc.boolean(),
    zone: fc.constantFrom("a", "b"),
    hasVolumes: fc.boolean(),
  })
  .map(({ scenario, unschedulable, zone, hasVolumes }) => {
    const [{ allocatable } = {}] = scenario.nodes ?? [];
    const nodes = [
      { name: "node-1", allocatable, labels: { [ZONE]: "a" } },
      { name: "node-2", allocatable, labels: { [ZONE]: zone }, unschedulable },
    ];
    const manifests = scenario.manifests.filter(({ kind }) => hasVolumes || kind !== "PersistentVolume");
    return { ...scenario, nodes, manifests };
  });

export const lifecycleCase = withFaults(fc.constantFrom(...VERSIONS).chain(lifecycleScenario));
export const endingCase = withFaults(endingOnTwoNodes);
export const deploymentCase = withFaults(deploymentScenario("1.34.3"));

function take(sim, step) {
  const [, [verb, target], ...options] = Object.entries(step);
  try {
    sim[verb](target, step.with ?? step.duration ?? Object.fromEntries(options));
  } catch (error) {
    // Generated steps can come too late for their pod, or find their node already down.
    if (!(error instanceof ApiError || error instanceof UsageError)) throw error;
  }
}

/** @param stride The longest single advance. */
export function play(
  { nodes = 2, kubelet, manifests, behaviors, steps, until, ...settings },
  { stride = Infinity, trace, prepare } = {},
) {
  const sim = new Simulation({
    ...settings,
    trace,
    nodes,
    kubelet: { shutdownGracePeriod: "20s", ...kubelet },
  });
  prepare?.(sim);
  sim.behave(...behaviors);
  if (manifests.length > 0) sim.apply(manifests);
  for (const step of [...steps, { at: until }]) {
    const at = parseDuration(step.at);
    do sim.advance(Math.min(stride, at - sim.now));
    while (sim.now < at);
    if (Object.keys(step).length > 1) take(sim, step);
  }
  return sim;
}

/** Set RUNS for a longer search. */
export function holds(arbitrary, check) {
  fc.assert(fc.property(arbitrary, check), { seed: 1, numRuns: Number(process.env.RUNS ?? 40), endOnFailure: true });
}

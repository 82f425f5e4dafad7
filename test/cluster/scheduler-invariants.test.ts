// Crowded clusters, drawn at random, in which priorities, spreads and affinities all pull at once.
import { Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { Random } from "../../src/clock/random";
import { budget, deployment, priorityClass, requesting } from "./manifests";

const ZONE = "topology.kubernetes.io/zone";
const HOST = "kubernetes.io/hostname";
const APPS = ["a", "b", "c", "d"];
const NODES = ["node-1", "node-2", "node-3", "node-4"];
const CPUS = 4;

function crowd(seed: number) {
  const random = new Random(seed);
  const pick = (...choices) => choices[random.below(choices.length)];
  const term = (app, topologyKey = pick(ZONE, HOST)) => ({
    topologyKey,
    labelSelector: { matchLabels: { app } },
  });
  const requiring = (field, required) => ({
    affinity: { [field]: { requiredDuringSchedulingIgnoredDuringExecution: [required] } },
  });
  const spreading = (app) => ({
    topologySpreadConstraints: [{ ...term(app), maxSkew: 1, whenUnsatisfiable: "DoNotSchedule" }],
  });

  const nodes = NODES.map((name) => ({ name, labels: { [ZONE]: pick("x", "y") }, allocatable: { cpu: String(CPUS) } }));
  const sim = new Simulation({ nodes, kubernetesVersion: pick("1.25", "1.34", "1.36") });
  sim.behave({ onSigterm: "ignore" });
  sim.apply([1, 2, 3].map((value) => priorityClass(`p${value}`, value)));
  for (const app of APPS) {
    // Anti-affinity by zone, or affinity to a lower priority, can keep preemption going for ever.
    const [near, apart] = [
      requiring("podAffinity", term(app)),
      requiring("podAntiAffinity", term(pick(...APPS), HOST)),
    ];
    const spec = {
      ...requesting({ cpu: pick("1", "2", "3") }),
      ...pick({}, spreading(app), near, apart),
      priorityClassName: pick("p1", "p2", "p3"),
      terminationGracePeriodSeconds: pick(0, 5, 20),
    };
    sim.apply([deployment(app, 1 + random.below(5), spec), budget(app, { maxUnavailable: pick(0, 1) })]);
    sim.advance(pick(0, 3000));
  }
  sim.rolloutRestart(`deployment/${pick(...APPS)}`);
  sim.advance("3s");
  sim.patch(`node/${pick(...NODES)}`, { spec: { unschedulable: true } });
  return sim;
}

const placesOf = (sim) => sim.list("pod").map(({ metadata, spec }) => `${metadata.name} ${spec.nodeName}`);

it.each(Array.from({ length: 40 }, (_, seed) => seed))("cluster %i comes to rest with no pod left behind", (seed) => {
  const sim = crowd(seed);
  sim.advance("30m");
  const pods = sim.list("pod");
  expect(pods.filter(({ metadata, status }) => metadata.deletionTimestamp ?? status.nominatedNodeName)).toEqual([]);
  for (const node of NODES) {
    const requests = pods.flatMap(({ spec }) => (spec.nodeName === node ? spec.containers[0].resources.requests : []));
    expect(requests.reduce((sum, { cpu }) => sum + Number(cpu), 0)).toBeLessThanOrEqual(CPUS);
  }

  // Any change of a node has every waiting pod try again, which would show one that had missed its chance.
  const places = placesOf(sim);
  sim.patch("node/node-1", { metadata: { labels: { poked: "yes" } } });
  sim.advance("1m");
  expect(placesOf(sim)).toEqual(places);
});

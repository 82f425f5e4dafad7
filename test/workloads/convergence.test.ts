import fc from "fast-check";
import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import { activePods, daemonSet, deployment, images, statefulSet, template } from "./manifests";

const NODES = 3;
const rolling = (maxSurge, maxUnavailable) => ({ rollingUpdate: { maxSurge, maxUnavailable } });

const WORKLOADS = {
  "a rolling Deployment": (spec) => deployment(spec),
  "a Deployment without surge": (spec) => deployment({ ...spec, strategy: rolling(0, 1) }),
  "a Deployment that recreates": (spec) => deployment({ ...spec, strategy: { type: "Recreate" } }),
  "an ordered StatefulSet": (spec) => statefulSet(spec),
  "a parallel StatefulSet": (spec) => statefulSet({ ...spec, podManagementPolicy: "Parallel" }),
  "a DaemonSet": (spec) => daemonSet({ ...spec, replicas: undefined }),
  "a DaemonSet that surges": (spec) => daemonSet({ ...spec, replicas: undefined, updateStrategy: rolling(1, 0) }),
};

const step = fc.record({
  replicas: fc.nat(6),
  tag: fc.nat(2),
  minReadySeconds: fc.constantFrom(0, 0, 4),
  fault: fc.constantFrom("none", "delete", "forceDelete", "relabel"),
  wait: fc.constantFrom(0, 500, 3000, 9000, 40_000),
});

test.each(Object.entries(WORKLOADS))("%s converges after any changes, and then rests", (_, manifestOf) => {
  const converges = fc.property(fc.array(step, { minLength: 1, maxLength: 6 }), (steps) => {
    const sim = new Simulation({ nodes: NODES });
    sim.behave({ listensAfter: "3s", onSigterm: { exitAfter: "5s", code: 0 } });
    const manifests = steps.map(({ replicas, tag, minReadySeconds }) =>
      manifestOf({ replicas, minReadySeconds, template: template(`example/app:${tag}`) }),
    );
    const { kind, spec } = manifests.at(-1);
    steps.forEach(({ fault, wait }, nth) => {
      sim.apply(manifests[nth]);
      sim.advance(wait);
      const [name] = activePods(sim).map(({ metadata }) => `pod/${metadata.name}`);
      if (name && fault === "delete") sim.delete(name);
      if (name && fault === "forceDelete") sim.delete(name, { gracePeriodSeconds: 0 });
      if (name && fault === "relabel") {
        sim.patch(name, { metadata: { labels: { app: "debug" } } });
        sim.advance("1s");
        if (sim.get(name)) sim.delete(name);
      }
    });
    // A surge can wait for the DaemonSet's resync, every 12 h, on each node.
    sim.advance("2d");

    const wanted = spec.replicas ?? NODES;
    expect(images(sim)).toEqual(Array(wanted).fill(spec.template.spec.containers[0].image));
    expect(sim.workload(`${kind}/web`)).toMatchObject({ rolledOut: true, available: wanted });
    const { eventsFired } = sim;
    sim.advance("365d");
    expect(sim.eventsFired).toBe(eventsFired);
  });
  fc.assert(converges, { numRuns: 25, seed: 1 });
});

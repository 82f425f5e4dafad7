import { Simulation } from "kubelet-sim";
import { matchers } from "kubelet-sim/matchers";
import "kubelet-sim/vitest";
import { expect } from "vitest";

expect.extend(matchers);

const sim = new Simulation();
const pod = sim.pod("web");

// The predicate gets the type of what `expect` was given.
expect(pod).toSatisfyFor(({ restarts }) => restarts === 0, "1m");
expect(pod).not.toSatisfyFor(({ ready }) => ready, "1m");
expect.soft(sim).toSatisfyFor(({ now }) => now > 0, "1m");
expect(sim.workload("job/a")).toSatisfyFor(({ object }) => !object.status.failed, "1m");
await expect(Promise.resolve(pod)).resolves.toBeReady();

// @ts-expect-error -- a pod has no pods
expect(pod).toSatisfyFor(({ pods }) => pods.length > 0, "1m");
// @ts-expect-error -- a number of times
expect(pod).not.toHaveRestarted("twice");

// It is compiled together with the manual's recipes for Jest, which declare the matchers.
import { expect as imported, jest as importedJest } from "@jest/globals";
import { Simulation } from "kubelet-sim";
import { serve } from "kubelet-sim/server";

const sim = new Simulation();
const pod = sim.pod("web");

expect(pod).not.toSatisfyFor(({ ready }) => ready, "1m");
imported(pod).not.toSatisfyFor(({ ready }) => ready, "1m");
void serve(sim, { timers: jest });
void serve(sim, { timers: importedJest });

// @ts-expect-error -- it needs a duration
expect(pod).toStayReadyFor();
// @ts-expect-error -- it needs a duration
imported(pod).toStayReadyFor();
// @ts-expect-error -- a pod has no pods
expect(pod).toSatisfyFor(({ pods }) => pods.length > 0, "1m");
// @ts-expect-error -- a pod has no pods
imported(pod).toSatisfyFor(({ pods }) => pods.length > 0, "1m");

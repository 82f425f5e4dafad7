import { Simulation, type Pod } from "kubelet-sim";
import { matchers } from "kubelet-sim/matchers";

new Simulation().get("pod/web") satisfies Pod | undefined;
matchers.toBeReady satisfies object;

import type { V1Deployment, V1Pod } from "@kubernetes/client-node";
import { Simulation } from "kubelet-sim";

declare const pod: V1Pod;
declare const deployment: V1Deployment;

new Simulation().apply(pod);
new Simulation().apply([pod, deployment]);

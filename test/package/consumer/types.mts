import { Simulation, type Deployment, type Pod, type Rules } from "kubelet-sim";
import { matchers } from "kubelet-sim/matchers";

const rules: Partial<Rules> = { execProbeTimeout: false };
const sim = new Simulation({ rules, latencies: { sandboxStart: "1s" } });

sim.get("pod/web") satisfies Pod | undefined;
sim.list("deployment") satisfies Deployment[];
matchers.toBeReady satisfies object;

// @ts-expect-error -- a Pod has no replicas
void sim.get("pod/web")?.spec.replicas;
// @ts-expect-error -- a misspelt option
new Simulation({ kubernetesVerison: "1.34" });
// @ts-expect-error -- no such rule
new Simulation({ rules: { execProbeTimeouts: false } });
// @ts-expect-error -- no such reaction
sim.behave({ onSigterm: "ignored" });
// @ts-expect-error -- no such type of record
sim.on("podExploded", () => {});
// @ts-expect-error -- a handle is a view
sim.pod("web").ready = true;

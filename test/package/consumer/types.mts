import { Simulation, type Deployment, type Pod, type Rules } from "kubelet-sim";
import { matchers } from "kubelet-sim/matchers";
import { serve, type Server } from "kubelet-sim/server";

const rules: Partial<Rules> = { execProbeTimeout: false };
const sim = new Simulation({ rules, latencies: { sandboxStart: "1s" } });

sim.get("pod/web") satisfies Pod | undefined;
sim.list("deployment") satisfies Deployment[];
matchers.toBeReady satisfies object;
serve(sim, { speed: 20 }) satisfies Promise<Server>;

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
// @ts-expect-error -- only a server in lockstep can run
void serve(sim).then((server) => server.run);
// @ts-expect-error -- a handle is a view
sim.pod("web").ready = true;

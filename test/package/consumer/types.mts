import { Simulation, type Deployment, type Job, type Pod, type Rules, type WorkloadHandle } from "kubelet-sim";
import { matchers } from "kubelet-sim/matchers";
import { serve, type Server } from "kubelet-sim/server";

const rules: Partial<Rules> = { execProbeTimeout: false };
const sim = new Simulation({ rules, latencies: { sandboxStart: "1s" } });

sim.get("pod/web") satisfies Pod | undefined;
sim.list("deployment") satisfies Deployment[];
sim.list("deploy") satisfies Deployment[];
sim.get("deployments.apps/web") satisfies Deployment | undefined;
sim.patch("job/a", { spec: { suspend: true } }) satisfies Job;
matchers.toBeReady satisfies object;
serve(sim, { speed: 20 }) satisfies Promise<Server>;

const [job, deployment] = [sim.workload("job/a"), sim.workload(`deploy/${sim.pod("web").name}`)];
job.object.status.succeeded satisfies number | undefined;
deployment.object satisfies Deployment;
sim.workload("rollout.argoproj.io/web").object.status satisfies unknown;

// Handles of all kinds can be mixed.
[job].push(deployment, sim.workload(job.ref));
new Map([
  ["a", job],
  ["b", deployment],
]) satisfies Map<string, WorkloadHandle>;
void (job === deployment);

// @ts-expect-error -- a Job has no replicas
void job.object.spec.replicas;
// @ts-expect-error -- this Service is a custom kind
void sim.get("services.serving.knative.dev/web")?.spec.ports;
// @ts-expect-error -- a hook returns a pod, or nothing
sim.admit((pod) => pod.spec.containers.push({ name: "proxy", image: "proxy" }));
// @ts-expect-error -- a hook is synchronous
sim.admit(async (pod) => pod);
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

// kubernetes#113278: each graceful reboot leaves the node's pods behind as Failed.
import { explain, Simulation, type Pod, type SimulationOptions } from "kubelet-sim";
import "kubelet-sim/vitest";
import { expect, it } from "vitest";

const manifest = `
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 2
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      containers:
        - { name: app, image: "example/app:1" }
`;
const MESSAGE = "Pod was terminated in response to imminent node shutdown.";

function cluster(options: SimulationOptions, code = 0) {
  const kubelet = { shutdownGracePeriod: "45s", shutdownGracePeriodCriticalPods: "30s" };
  const sim = new Simulation({ kubelet, ...options });
  sim.accept("allNodesLost:cluster"); // It really has one node.
  sim.behave({ onSigterm: { exitAfter: "1s", code } });
  sim.apply(manifest);
  const web = sim.workload("deployment/web");
  expect(web).toRollOutWithin("1m");

  /** Returns the pods that are left behind. */
  function rebootNightly(nights: number) {
    for (let night = 0; night < nights; night++) {
      sim.advance("23h");
      sim.shutdown("node-1");
      sim.advance("2m");
      sim.boot("node-1");
      sim.advance("58m");
      expect(web.available).toBe(2);
    }
    return web.pods.filter((pod) => !pod.ready);
  }
  return { sim, rebootNightly };
}

it("piles up Failed pods on 1.25.3, until pod GC's threshold", () => {
  const { rebootNightly } = cluster({
    kubernetesVersion: "1.25.3",
    controllerManager: { terminatedPodGcThreshold: 9 },
  });
  const left = rebootNightly(3);
  expect(left.map((pod) => [pod.phase, pod.object.status.message])).toEqual(Array(6).fill(["Failed", MESSAGE]));
  expect(explain(left[0]!)).toMatchInlineSnapshot(`
    "Pod web-7cdd768cdc-9zwpc has ended in phase Failed (Terminated: Pod was terminated in response to imminent node shutdown.).
    Its kubelet stopped it with 15s of grace, following the shutdown of node/node-1 at 47h1.086s.
    Container app got SIGTERM at 47h1.086s, and exited 0 at 47h2.086s.
    Its ReplicaSet replaces it but never deletes it, so it stays until the cluster has more ended pods than terminatedPodGcThreshold (9)."
  `);
  expect(rebootNightly(7)).toHaveLength(9);
});

it.each([
  [0, "Succeeded"],
  [143, "Failed"],
])("still does on 1.34, where an app that exits %i is left %s", (code, phase) => {
  const left = cluster({ kubernetesVersion: "1.34" }, code).rebootNightly(3);
  expect(left.map((pod) => pod.phase)).toEqual(Array(6).fill(phase));
  expect(left[0]).toHaveStoppedGracefully();
});

it("would leave none if a shutdown deleted its pods, as the report asks", () => {
  expect(cluster({ rules: { shutdownDeletesPods: true } }).rebootNightly(3)).toEqual([]);
});

it("leaves none with a controller that cleans up", () => {
  const { sim, rebootNightly } = cluster({ kubernetesVersion: "1.25.3" });
  sim.on("object.modified", ({ object }) => {
    if (object.kind !== "Pod") return;
    const { metadata, status } = object as Pod;
    const ref = `pod/${metadata.name}`;
    if (status.phase === "Failed" && status.message === MESSAGE && sim.get(ref)) sim.delete(ref);
  });
  expect(rebootNightly(3)).toEqual([]);
});

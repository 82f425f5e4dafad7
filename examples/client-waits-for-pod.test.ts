// A function that waits for a pod, as many CI runners have one. It takes a bad image to fail the pod, but no such pod
// ever fails: it stays Pending, and the function waits out its whole timeout.
import { CoreV1Api, KubeConfig, type V1Pod } from "@kubernetes/client-node";
import { Simulation } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { expect, onTestFinished, test, vi } from "vitest";

const POD = { name: "build", namespace: "default" };

async function waitForPod(api: CoreV1Api, whyItFailed: (pod: V1Pod) => string | undefined): Promise<V1Pod> {
  const deadline = Date.now() + 10 * 60_000;
  while (Date.now() < deadline) {
    const pod = await api.readNamespacedPod(POD);
    if (pod.status?.phase === "Running") return pod;
    const why = whyItFailed(pod);
    if (why) throw new Error(why);
    await new Promise((resolve) => setTimeout(resolve, 5000));
  }
  throw new Error("timed out");
}

function byPhase({ status }: V1Pod): string | undefined {
  return status?.phase === "Failed" ? "the pod failed" : undefined;
}

function byPhaseOrContainer(pod: V1Pod): string | undefined {
  const reasons = pod.status?.containerStatuses?.map(({ state }) => state?.waiting?.reason);
  return reasons?.find((reason) => reason === "ImagePullBackOff" || reason === "InvalidImageName") ?? byPhase(pod);
}

async function startPod(image: string) {
  const sim = new Simulation();
  sim.behave(
    { match: { image: "example/builder:1" }, imagePull: { takes: "12s" } },
    { match: { image: "example/builder:typo" }, imagePull: { takes: "1s", fails: true } },
  );
  vi.useFakeTimers();
  const server = await serve(sim, { timers: vi });
  onTestFinished(async () => {
    await server.close();
    vi.useRealTimers();
  });

  const config = new KubeConfig();
  config.loadFromFile(server.kubeconfig);
  const api = config.makeApiClient(CoreV1Api);
  const body = { metadata: POD, spec: { restartPolicy: "Never", containers: [{ name: "build", image }] } };
  await api.createNamespacedPod({ namespace: POD.namespace, body });
  return { sim, server, api };
}

test("a good image: it returns at its first look after the pull", async () => {
  const { sim, server, api } = await startPod("example/builder:1");
  const pod = await server.run(() => waitForPod(api, byPhase));
  expect(pod.status?.phase).toBe("Running");
  expect(sim.now).toBe(15_000);
});

test("a bad image: it waits for ten minutes, and does not say why", async () => {
  const { sim, server, api } = await startPod("example/builder:typo");
  await expect(server.run(() => waitForPod(api, byPhase))).rejects.toThrow("timed out");
  expect(sim.now).toBe(600_000);
  expect(sim.pod("build").phase).toBe("Pending");
});

test("the fix reads the container's state, and gives up after 15 s", async () => {
  const { sim, server, api } = await startPod("example/builder:typo");
  await expect(server.run(() => waitForPod(api, byPhaseOrContainer))).rejects.toThrow("ImagePullBackOff");
  expect(sim.now).toBe(15_000);
});

// A small operator keeps one pod for each Website, and says in the Website's status whether that pod is Ready. The
// tests break its watches and refuse its writes, as a real API server does now and then.
import {
  CoreV1Api,
  CustomObjectsApi,
  KubeConfig,
  makeInformer,
  type KubernetesObject,
  type ListPromise,
  type V1Pod,
} from "@kubernetes/client-node";
import { Simulation, toClientModel } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { expect, onTestFinished, test, vi } from "vitest";

interface Website extends KubernetesObject {
  spec: { image: string };
  status?: { ready: boolean };
}

const namespace = "default";
const WEBSITES = { group: "example.com", version: "v1", plural: "websites", namespace };
const RETRY_AFTER = 5000;

function podFor({ apiVersion = "", kind = "", metadata: { name = "", uid = "" } = {}, spec }: Website): V1Pod {
  const readinessProbe = { httpGet: { path: "/", port: 8080 }, periodSeconds: 1 };
  return {
    metadata: { name, ownerReferences: [{ apiVersion, kind, name, uid, controller: true }] },
    spec: { containers: [{ name: "web", image: spec.image, readinessProbe }] },
  };
}

async function startOperator(config: KubeConfig, { restartsWatches = true } = {}): Promise<() => Promise<void>> {
  const core = config.makeApiClient(CoreV1Api);
  const custom = config.makeApiClient(CustomObjectsApi);

  function follow<T extends KubernetesObject>(path: string, list: ListPromise<T>) {
    const informer = makeInformer(config, path, list);
    informer.on("change", ({ metadata }: T) => void reconcile(metadata?.name ?? ""));
    // An informer goes on by itself when a watch times out, but not when its connection breaks.
    if (restartsWatches) informer.on("error", () => setTimeout(() => informer.start(), RETRY_AFTER));
    return informer;
  }
  const pods = follow(`/api/v1/namespaces/${namespace}/pods`, () => core.listNamespacedPod({ namespace }));
  const websites = follow<Website>(`/apis/example.com/v1/namespaces/${namespace}/websites`, () =>
    custom.listNamespacedCustomObject(WEBSITES),
  );

  async function reconcile(name: string): Promise<void> {
    const website = websites.get(name, namespace);
    if (!website) return;
    const pod = pods.get(name, namespace);
    const ready = pod?.status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false;
    try {
      if (!pod) await core.createNamespacedPod({ namespace, body: podFor(website) });
      else if (website.status?.ready !== ready)
        await custom.replaceNamespacedCustomObjectStatus({
          ...WEBSITES,
          name,
          body: { ...website, status: { ready } },
        });
    } catch {
      setTimeout(() => reconcile(name), RETRY_AFTER);
    }
  }

  await pods.start();
  await websites.start();
  return async () => void (await Promise.all([pods.stop(), websites.stop()]));
}

const MANIFESTS = `
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: websites.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Website, plural: websites }
  versions:
    - name: v1
      served: true
      storage: true
      subresources: { status: {} }
      schema: { openAPIV3Schema: { type: object, x-kubernetes-preserve-unknown-fields: true } }
---
apiVersion: example.com/v1
kind: Website
metadata: { name: shop }
spec: { image: example/shop:1 }
`;

async function withReadyWebsite(options?: { restartsWatches: boolean }) {
  const sim = new Simulation();
  sim.behave({ listensAfter: "10s", onSigterm: { exitAfter: "1s" } });
  sim.apply(MANIFESTS);
  vi.useFakeTimers();
  const server = await serve(sim, { timers: vi });
  const config = new KubeConfig();
  config.loadFromFile(server.kubeconfig);
  const stop = await server.run(() => startOperator(config, options));
  onTestFinished(async () => {
    await stop();
    await server.close();
    vi.useRealTimers();
  });

  const isReady = () => (toClientModel(sim.get("website/shop")!) as Website).status?.ready;
  await server.runUntil(isReady, { within: "15s" });
  return { sim, server, isReady };
}

test("it replaces a pod that went while its watch was down", async () => {
  const { sim, server, isReady } = await withReadyWebsite();
  expect(server.dropWatches()).toBe(2);
  sim.delete("pod/shop", { force: true });

  await server.runUntil(() => !isReady(), { within: "6s" });
  await server.runUntil(isReady, { within: "15s" });
});

test("it lists again when the history has moved on", async () => {
  const { sim, server, isReady } = await withReadyWebsite();
  server.dropWatches();
  sim.crash("pod/shop");
  await server.advance("4s");
  server.expireHistory();

  await server.runUntil(() => !isReady(), { within: "2s" });
  await server.runUntil(isReady, { within: "15s" });
});

test("it tries again after a conflict", async () => {
  const { sim, server, isReady } = await withReadyWebsite();
  server.failRequests({ code: 409, resource: "websites/status" });
  sim.crash("pod/shop");

  await server.runUntil(() => !isReady(), { within: "7s" });
});

test("without its handler for errors, it never hears of a pod again", async () => {
  const { sim, server, isReady } = await withReadyWebsite({ restartsWatches: false });
  server.dropWatches();
  sim.delete("pod/shop", { force: true });
  await server.advance("1h");

  expect(sim.get("pod/shop")).toBeUndefined();
  expect(isReady()).toBe(true);
});

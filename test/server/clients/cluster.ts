import { Simulation, type SimulationOptions } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { onTestFinished, vi } from "vitest";

/** A served simulation that lasts as long as the test. */
export async function startCluster({ speed = 100, ...options }: SimulationOptions & { speed?: number } = {}) {
  const sim = new Simulation({ kubernetesVersion: "1.34", ...options });
  sim.behave({ onSigterm: { exitAfter: "1s" } });
  const server = await serve(sim, { speed });
  onTestFinished(() => server.close());
  return { sim, server };
}

/** The timeout only ends a test that has failed, so it allows for a busy machine. */
export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 10 });

export const pod = (name: string, container = {}, spec = {}) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, namespace: "default", labels: { app: name } },
  spec: { containers: [{ name: "app", image: "example/app:1", ...container }], ...spec },
});

export const deployment = (name: string, replicas = 2, container = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name, namespace: "default" },
  spec: {
    replicas,
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: pod(name, container).spec },
  },
});

export const budget = (name: string, minAvailable: number) => ({
  apiVersion: "policy/v1",
  kind: "PodDisruptionBudget",
  metadata: { name, namespace: "default" },
  spec: { minAvailable, selector: { matchLabels: { app: name } } },
});

const objectOf = (properties: object) => ({ type: "object", properties });
const condition = objectOf({ type: { type: "string" }, status: { type: "string" } });
const widgetSchema = objectOf({
  spec: objectOf({ size: { type: "integer" } }),
  status: objectOf({ built: { type: "boolean" }, conditions: { type: "array", items: condition } }),
});

export const widgetDefinition = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Widget", plural: "widgets", shortNames: ["wd"] },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        subresources: { status: {} },
        schema: { openAPIV3Schema: widgetSchema },
        additionalPrinterColumns: [
          { name: "Size", type: "integer", jsonPath: ".spec.size" },
          { name: "Ready", type: "string", jsonPath: '.status.conditions[?(@.type=="Ready")].status' },
        ],
      },
    ],
  },
};

export const widget = (name: string, size = 1) => ({
  apiVersion: "example.com/v1",
  kind: "Widget",
  metadata: { name, namespace: "default" },
  spec: { size },
});

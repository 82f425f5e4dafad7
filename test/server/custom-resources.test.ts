import * as k8s from "@kubernetes/client-node";
import { Simulation } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import real from "./custom-resources/answers.json";
import { ANYTHING, ask, custom, definition, QUESTIONS, version, widgets } from "./custom-resources/questions";

async function served(...manifests) {
  const sim = new Simulation();
  if (manifests.length > 0) sim.apply(manifests);
  const server = await serve(sim, { speed: 0 });
  onTestFinished(() => server.close());
  const config = new k8s.KubeConfig();
  config.loadFromFile(server.kubeconfig);
  return { sim, server, config, objects: config.makeApiClient(k8s.CustomObjectsApi) };
}

describe("the answers of a real API server", () => {
  const answers = {};
  beforeAll(async () => {
    const sim = new Simulation();
    const server = await serve(sim, { speed: 0 });
    for (const [name, question] of Object.entries(QUESTIONS)) {
      answers[name] = await ask(server, question);
      sim.advance(0);
    }
    await server.close();
  }, 60_000);

  /** The real message has a dump of one of Go's values. */
  const DUMPS = ["no storage version", "one version twice"];
  /** The real 404 is a line of text, or names the object. */
  const CODES = [
    "list the kind in conflict",
    "a version that is not served",
    "the kind has gone",
    "no status subresource",
  ];
  const exact = Object.keys(QUESTIONS).filter((name) => ![...DUMPS, ...CODES, "a strict patch"].includes(name));

  it.for(exact)("%s", (name) => {
    const { code, warning, body } = real[name];
    expect(answers[name]).toEqual({ code, warning, body });
  });

  it.for(DUMPS)("%s, but for the value that it quotes", (name) => {
    const gist = ({ body }) => body.details.causes.map(({ field, message }) => [field, message.split(": ").at(-1)]);
    expect(gist(answers[name])).toEqual(gist(real[name]));
  });

  it.for(CODES)("%s, by its code", (name) => {
    expect(answers[name].code).toBe(real[name].code);
  });

  it("a strict patch, but for its code and the object that it quotes", () => {
    const problem = 'strict decoding error: unknown field "spec.sise"';
    for (const { body } of [answers["a strict patch"], real["a strict patch"]]) expect(body.message).toContain(problem);
  });
});

describe("client-node", () => {
  const WIDGETS = { group: "example.com", version: "v1", namespace: "default", plural: "widgets" };
  const widget = custom("Widget", "a", { spec: { size: 2 } });

  it("defines a kind, and finds it established", async () => {
    const { sim, config, objects } = await served();
    const api = config.makeApiClient(k8s.ApiextensionsV1Api);
    await expect(objects.listNamespacedCustomObject(WIDGETS)).rejects.toMatchObject({ code: 404 });

    await api.createCustomResourceDefinition({ body: definition("Widget", [version("v1", { type: "object" })]) });
    sim.advance(0);
    const { status } = await api.readCustomResourceDefinition({ name: "widgets.example.com" });
    expect(status.conditions).toContainEqual(expect.objectContaining({ type: "Established", status: "True" }));
    expect((await objects.listNamespacedCustomObject(WIDGETS)).items).toEqual([]);
  });

  it("watches an object's generation move with its spec, and not with its status", async () => {
    const { config, objects } = await served(widgets, widget);
    const seen = [];
    const watch = await new k8s.Watch(config).watch(
      "/apis/example.com/v1/widgets",
      {},
      (type, { metadata, status }) => seen.push([type, metadata.generation, status?.ready]),
      () => undefined,
    );
    onTestFinished(() => watch.abort());

    const a = { ...WIDGETS, name: "a" };
    const stored = await objects.getNamespacedCustomObject(a);
    const ready = await objects.replaceNamespacedCustomObjectStatus({
      ...a,
      body: { ...stored, status: { ready: 1 } },
    });
    await objects.replaceNamespacedCustomObject({ ...a, body: { ...ready, spec: { size: 3 }, status: {} } });
    await vi.waitUntil(() => seen.length === 3, 30_000);
    expect(seen).toEqual([
      ["ADDED", 1, undefined],
      ["MODIFIED", 1, 1],
      ["MODIFIED", 2, 1],
    ]);
  });

  it("reaches a kind that the test applied with no definition", async () => {
    const { sim, config, objects } = await served(widget);
    const stored = await k8s.KubernetesObjectApi.makeApiClient(config).read(widget);
    const body = { ...stored, status: { ready: 1 } };
    await objects.replaceNamespacedCustomObjectStatus({ ...WIDGETS, name: "a", body });
    expect(sim.get("widget/a").status).toEqual({ ready: 1 });
  });

  it("gets an object under its own version if only a webhook could convert it", async () => {
    const versions = [version("v1", ANYTHING), version("v2", ANYTHING, { storage: false })];
    const { sim, objects } = await served(
      definition("Widget", versions, { conversion: { strategy: "Webhook" } }),
      widget,
    );
    const { items } = await objects.listNamespacedCustomObject({ ...WIDGETS, version: "v2" });
    expect(items.map(({ apiVersion }) => apiVersion)).toEqual(["example.com/v1"]);
    expect(sim.assumptions.map(({ id }) => id)).toContain("unenforced:widgets.example.com/conversion");
  });
});

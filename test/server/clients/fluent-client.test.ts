import { GenericKind, K8s, kind, RegisterKind } from "kubernetes-fluent-client";
import { expect, onTestFinished, test, vi } from "vitest";
import { budget, deployment, eventually, pod, startCluster, widget, widgetDefinition } from "./cluster";

class Widget extends GenericKind {}
RegisterKind(Widget, { group: "example.com", version: "v1", kind: "Widget" });

const inDefault = (model) => K8s(model).InNamespace("default");

async function connect(options = {}) {
  const cluster = await startCluster(options);
  vi.stubEnv("KUBECONFIG", cluster.server.kubeconfig);
  onTestFinished(() => void vi.unstubAllEnvs());
  return cluster;
}

test("Create, Get and Delete take a pod through its life", async () => {
  await connect();
  await K8s(kind.Pod).Create(pod("web"));
  await K8s(kind.Pod).Create(pod("db"));
  await eventually(async () => {
    const { items } = await inDefault(kind.Pod).WithLabel("app", "web").WithField("status.phase", "Running").Get();
    expect(items).toMatchObject([{ metadata: { name: "web" } }]);
  });

  await inDefault(kind.Pod).Delete("web");
  await eventually(() => expect(inDefault(kind.Pod).Get("web")).rejects.toMatchObject({ status: 404 }));
});

test("Apply creates, changes, and removes what it no longer sets", async () => {
  await connect({ speed: 0 });
  const withMode = deployment("web", 2, { env: [{ name: "MODE", value: "fast" }] });
  const created = await K8s(kind.Deployment).Apply(withMode);
  expect(await K8s(kind.Deployment).Apply(withMode)).toEqual(created);

  const { metadata, spec } = await K8s(kind.Deployment).Apply(deployment("web", 3));
  expect([metadata?.generation, spec?.replicas]).toEqual([2, 3]);
  expect(spec?.template.spec?.containers[0].env).toBeUndefined();
});

test("Apply needs force to take back what Scale has changed", async () => {
  await connect();
  await K8s(kind.Deployment).Apply(deployment("web", 2));
  await inDefault(kind.Deployment).Scale(4, "web");
  await eventually(async () => expect((await inDefault(kind.Deployment).Get("web")).status.readyReplicas).toBe(4));

  await expect(K8s(kind.Deployment).Apply(deployment("web", 2))).rejects.toMatchObject({
    status: 409,
    data: { details: { causes: [{ field: ".spec.replicas" }] } },
  });
  expect((await K8s(kind.Deployment).Apply(deployment("web", 2), { force: true })).spec?.replicas).toBe(2);
});

test("Patch, PatchStatus and Finalize work on a custom resource", async () => {
  await connect();
  await K8s(kind.CustomResourceDefinition).Apply(widgetDefinition);
  await K8s(Widget).Apply(widget("first"));
  await K8s(Widget, { namespace: "default", name: "first" }).Patch([{ op: "replace", path: "/spec/size", value: 2 }]);
  await K8s(Widget).PatchStatus({ ...widget("first"), status: { built: true } });
  await inDefault(Widget).Finalize("add", "example.com/clean-up", "first");

  await inDefault(Widget).Delete("first");
  expect(await inDefault(Widget).Get("first")).toMatchObject({
    metadata: { deletionTimestamp: expect.any(String), finalizers: ["example.com/clean-up"] },
    spec: { size: 2 },
    status: { built: true },
  });
  await inDefault(Widget).Finalize("remove", "example.com/clean-up", "first");
  await expect(inDefault(Widget).Get("first")).rejects.toMatchObject({ status: 404 });
});

test("Watch sees a pod come and go, across a dropped watch", async () => {
  const { sim, server } = await connect();
  const seen: string[] = [];
  const watcher = inDefault(kind.Pod).Watch((web, phase) => void seen.push(`${phase} ${web.status.phase}`));
  onTestFinished(() => watcher.close());
  await watcher.start();

  sim.apply(pod("web"));
  await eventually(() => expect(seen).toContain("MODIFIED Running"));
  expect(server.dropWatches({ gracefully: true })).toBe(1);
  sim.delete("pod/web");
  await eventually(() => expect(seen.at(-1)).toMatch(/^DELETED/));
  expect(seen[0]).toBe("ADDED Pending");
});

test("Logs reads every pod of a Deployment", async () => {
  const { sim } = await connect({ speed: 0 });
  sim.apply(deployment("web", 2, { command: ["sh", "-c", "echo listening; sleep 3600"] }));
  sim.advance("10s");
  const { items } = await inDefault(kind.Pod).Get();
  expect(items).toHaveLength(2);
  expect(await inDefault(kind.Deployment).Logs("web")).toEqual(
    items.map(({ metadata }) => `[pod/${metadata.name}] listening`),
  );
});

test("Evict keeps to a disruption budget", async () => {
  const { sim } = await connect({ speed: 0 });
  sim.apply([deployment("web", 2), budget("web", 1)]);
  sim.advance("10s");
  const [first, second] = (await inDefault(kind.Pod).Get()).items.map(({ metadata }) => metadata.name);

  await inDefault(kind.Pod).Evict(first);
  expect((await inDefault(kind.Pod).Get(first)).metadata.deletionTimestamp).toBeDefined();
  await expect(inDefault(kind.Pod).Evict(second)).rejects.toMatchObject({ status: 429 });
});

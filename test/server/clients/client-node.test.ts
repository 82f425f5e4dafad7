import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import * as k8s from "@kubernetes/client-node";
import { describe, expect, onTestFinished, test } from "vitest";
import { budget, deployment, eventually, pod, startCluster, widget, widgetDefinition } from "./cluster";

const namespace = "default";
const PODS = "/api/v1/namespaces/default/pods";
const sentAs = (strategy: string) => k8s.setHeaderOptions("Content-Type", strategy);

async function connect(options = {}) {
  const { sim, server } = await startCluster(options);
  const config = new k8s.KubeConfig();
  config.loadFromFile(server.kubeconfig);
  return { sim, server, config, core: config.makeApiClient(k8s.CoreV1Api), apps: config.makeApiClient(k8s.AppsV1Api) };
}

const isReady = ({ status }: k8s.V1Pod) =>
  status?.conditions?.some(({ type, status }) => type === "Ready" && status === "True") ?? false;

async function refusalOf(request: Promise<unknown>) {
  const error = await request.then(
    () => expect.unreachable("The request succeeded"),
    (error) => error,
  );
  expect(error).toBeInstanceOf(k8s.ApiException);
  return JSON.parse(error.body);
}

describe("typed calls", () => {
  test("take a pod through its life", async () => {
    const { core } = await connect();
    const created = await core.createNamespacedPod({ namespace, body: pod("web") });
    expect(created.status?.phase).toBe("Pending");

    const running = await eventually(async () => {
      const web = await core.readNamespacedPod({ namespace, name: "web" });
      expect(isReady(web)).toBe(true);
      return web;
    });
    expect(running.spec).toMatchObject({ nodeName: "node-1", serviceAccountName: "default" });
    expect(running.status?.containerStatuses).toMatchObject([
      { imageID: expect.stringContaining("sha256:"), state: { running: { startedAt: expect.any(Date) } } },
    ]);
    const events = await core.listNamespacedEvent({ namespace, fieldSelector: "involvedObject.name=web" });
    expect(events.items.map(({ reason }) => reason)).toEqual(expect.arrayContaining(["Scheduled", "Started"]));

    const deleted = await core.deleteNamespacedPod({ namespace, name: "web" });
    expect(deleted.metadata?.deletionTimestamp).toBeInstanceOf(Date);
    await eventually(async () => expect((await core.listNamespacedPod({ namespace })).items).toEqual([]));
  });

  test("run a Job to its end, and delete it with its pods", async () => {
    const { sim, config, core } = await connect();
    sim.behave({ exit: { after: "5s", code: 3 } });
    const batch = config.makeApiClient(k8s.BatchV1Api);
    const template = { spec: pod("task", {}, { restartPolicy: "Never" }).spec };
    const body = { metadata: { generateName: "task-" }, spec: { backoffLimit: 1, template } };
    const name = (await batch.createNamespacedJob({ namespace, body })).metadata!.name!;

    await eventually(async () => {
      const { status } = await batch.readNamespacedJobStatus({ namespace, name });
      expect(status?.conditions?.at(-1)).toMatchObject({ type: "Failed", reason: "BackoffLimitExceeded" });
    });
    const { items } = await core.listNamespacedPod({ namespace, labelSelector: `job-name=${name}` });
    expect(items.map(({ status }) => status?.containerStatuses?.[0].state?.terminated?.exitCode)).toEqual([3, 3]);

    await batch.deleteNamespacedJob({ namespace, name, propagationPolicy: "Background" });
    await eventually(async () => expect((await core.listNamespacedPod({ namespace })).items).toEqual([]));
  });

  test("patch, replace and scale a Deployment", async () => {
    const { apps } = await connect({ speed: 0 });
    const web = { namespace, name: "web" };
    await apps.createNamespacedDeployment({ namespace, body: deployment("web") });

    await apps.patchNamespacedDeployment({ ...web, body: [{ op: "add", path: "/spec/minReadySeconds", value: 5 }] });
    const containers = [{ name: "app", env: [{ name: "MODE", value: "fast" }] }];
    const patched = await apps.patchNamespacedDeployment(
      { ...web, body: { spec: { template: { spec: { containers } } } } },
      sentAs(k8s.PatchStrategy.StrategicMergePatch),
    );
    patched.spec!.paused = true;
    await apps.replaceNamespacedDeployment({ ...web, body: patched });
    const scale = await apps.readNamespacedDeploymentScale(web);
    await apps.replaceNamespacedDeploymentScale({ ...web, body: { ...scale, spec: { replicas: 5 } } });

    expect(await apps.readNamespacedDeployment(web)).toMatchObject({
      metadata: { generation: 5 },
      spec: {
        minReadySeconds: 5,
        paused: true,
        replicas: 5,
        template: { spec: { containers: [{ ...containers[0], image: "example/app:1" }] } },
      },
    });
    const stale = apps.replaceNamespacedDeployment({ ...web, body: patched });
    expect(await refusalOf(stale)).toMatchObject({ code: 409, reason: "Conflict" });
  });

  test("replace a running pod with what they read, and a label", async () => {
    const { sim, core } = await connect({ speed: 0 });
    await core.createNamespacedPod({ namespace, body: pod("web") });
    sim.advance("10s");
    const body = await core.readNamespacedPod({ namespace, name: "web" });
    body.metadata!.labels!.tier = "edge";
    const replaced = await core.replaceNamespacedPod({ namespace, name: "web", body });
    expect(replaced).toEqual({ ...body, metadata: { ...body.metadata, resourceVersion: expect.any(String) } });
  });

  test("list in pages", async () => {
    const { sim, core } = await connect({ speed: 0 });
    sim.apply(["a", "b", "c"].map((name) => pod(name)));
    const first = await core.listPodForAllNamespaces({ limit: 2 });
    const second = await core.listPodForAllNamespaces({ limit: 2, _continue: first.metadata?._continue });
    expect([first, second].map(({ items }) => items.map(({ metadata }) => metadata?.name))).toEqual([
      ["a", "b"],
      ["c"],
    ]);
  });

  test("are refused with a Status", async () => {
    const { sim, core } = await connect({ speed: 0 });
    sim.apply([pod("web"), budget("web", 1)]);
    sim.advance("10s");
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: "web" } };

    expect(await refusalOf(core.readNamespacedPod({ namespace, name: "db" }))).toMatchObject({
      code: 404,
      message: 'pods "db" not found',
    });
    expect(await refusalOf(core.createNamespacedPod({ namespace, body: pod("web") }))).toMatchObject({
      code: 409,
      reason: "AlreadyExists",
    });
    expect(await refusalOf(core.createNamespacedPod({ namespace, body: pod("db", { image: "" }) }))).toMatchObject({
      code: 422,
      details: { causes: [{ field: "spec.containers[0].image" }] },
    });
    expect(await refusalOf(core.createNamespacedPodEviction({ namespace, name: "web", body: eviction }))).toMatchObject(
      {
        code: 429,
        message: "Cannot evict pod as it would violate the pod's disruption budget.",
      },
    );
  });

  test("find what every cluster has", async () => {
    const { config, core } = await connect();
    expect(await config.makeApiClient(k8s.VersionApi).getCode()).toMatchObject({ major: "1", minor: "34" });
    expect((await core.listNamespace()).items.map(({ metadata }) => metadata?.name)).toContain("kube-system");
    expect((await core.listNode()).items[0].status?.nodeInfo?.kubeletVersion).toMatch(/^v1\.34\.\d+$/);
    const body = { metadata: { name: "login" }, stringData: { user: "admin" } };
    expect((await core.createNamespacedSecret({ namespace, body })).data).toEqual({ user: btoa("admin") });
  });

  test("renew a Lease, whose times have microseconds", async () => {
    const { config } = await connect();
    const leases = config.makeApiClient(k8s.CoordinationV1Api);
    const spec = { holderIdentity: "a", renewTime: new k8s.V1MicroTime("2030-01-01T00:00:00.250Z") };
    const lease = await leases.createNamespacedLease({ namespace, body: { metadata: { name: "leader" }, spec } });
    lease.spec!.renewTime = new k8s.V1MicroTime("2030-01-01T00:00:02.500Z");
    const renewed = await leases.replaceNamespacedLease({ namespace, name: "leader", body: lease });
    expect(new Date(renewed.spec!.renewTime!).toISOString()).toBe("2030-01-01T00:00:02.500Z");
  });

  test("define a custom resource, and keep its status apart from its spec", async () => {
    const { config } = await connect();
    await config.makeApiClient(k8s.ApiextensionsV1Api).createCustomResourceDefinition({ body: widgetDefinition });
    const custom = config.makeApiClient(k8s.CustomObjectsApi);
    const widgets = { group: "example.com", version: "v1", plural: "widgets", namespace };
    await custom.createNamespacedCustomObject({ ...widgets, body: widget("first") });
    await custom.patchNamespacedCustomObjectStatus(
      { ...widgets, name: "first", body: { spec: { size: 9 }, status: { built: true } } },
      sentAs(k8s.PatchStrategy.MergePatch),
    );
    expect((await custom.listNamespacedCustomObject(widgets)).items).toMatchObject([
      { metadata: { generation: 1 }, spec: { size: 1 }, status: { built: true } },
    ]);
  });
});

describe("Watch", () => {
  test("sees each phase of a pod, in order", async () => {
    const { sim, config, core } = await connect();
    sim.behave({ exit: { after: "10s" } });
    const { metadata } = await core.listNamespacedPod({ namespace });
    const seen = new Set<string>();
    const watching = await new k8s.Watch(config).watch(
      PODS,
      { resourceVersion: metadata?.resourceVersion, fieldSelector: "metadata.name=task" },
      (type, object) => seen.add(`${type} ${object.status.phase}`),
      () => {},
    );
    onTestFinished(() => watching.abort());

    await core.createNamespacedPod({ namespace, body: pod("task", {}, { restartPolicy: "Never" }) });
    await eventually(() => expect(seen).toContain("MODIFIED Succeeded"));
    await core.deleteNamespacedPod({ namespace, name: "task" });
    await eventually(() => expect(seen).toContain("DELETED Succeeded"));
    expect([...seen]).toEqual([
      "ADDED Pending",
      "MODIFIED Pending",
      "MODIFIED Running",
      "MODIFIED Succeeded",
      "DELETED Succeeded",
    ]);
  });

  test.each([
    { gracefully: true, outcome: null },
    { gracefully: false, outcome: expect.any(Error) },
  ])("is told of a dropped watch (gracefully: $gracefully)", async ({ gracefully, outcome }) => {
    const { server, config } = await connect();
    const outcomes: unknown[] = [];
    await new k8s.Watch(config).watch(
      PODS,
      {},
      () => {},
      (error) => outcomes.push(error),
    );
    server.dropWatches({ gracefully });
    await eventually(() => expect(outcomes).toEqual([outcome]));
  });
});

describe("an informer", () => {
  async function inform() {
    const connection = await connect();
    const { config, core } = connection;
    const informer = k8s.makeInformer(config, PODS, () => core.listNamespacedPod({ namespace }));
    onTestFinished(() => informer.stop());
    const names = () => informer.list().map(({ metadata }) => metadata?.name);
    return { ...connection, informer, names };
  }

  test("follows a rollout", async () => {
    const { sim, informer } = await inform();
    const deleted: k8s.V1Pod[] = [];
    informer.on("delete", (gone) => deleted.push(gone));
    await informer.start();
    const readyImages = () => informer.list().flatMap((each) => (isReady(each) ? each.spec!.containers[0].image : []));

    sim.apply(deployment("web", 3));
    await eventually(() => expect(readyImages()).toEqual(Array(3).fill("example/app:1")));
    sim.apply(deployment("web", 3, { image: "example/app:2" }));
    await eventually(() => expect(deleted).toHaveLength(3));
    expect(readyImages()).toEqual(Array(3).fill("example/app:2"));
  });

  test("lists again when its history has expired", async () => {
    const { sim, server, informer, names } = await inform();
    sim.apply(pod("old"));
    await informer.start();
    expect(names()).toEqual(["old"]);

    expect(server.dropWatches({ gracefully: true })).toBe(1);
    sim.delete("pod/old", { gracePeriodSeconds: 0, force: true });
    sim.apply(pod("new"));
    server.expireHistory();
    await eventually(() => expect(names()).toEqual(["new"]));
  });
});

describe("KubernetesObjectApi", () => {
  test("creates, applies, lists and deletes any kind", async () => {
    const { config } = await connect({ speed: 0 });
    const client = k8s.KubernetesObjectApi.makeApiClient(config);
    const apply = (object: k8s.KubernetesObject) =>
      client.patch(object, undefined, undefined, "installer", false, k8s.PatchStrategy.ServerSideApply);

    await client.create(widgetDefinition);
    for (const object of [widget("first"), deployment("web"), widget("first", 2), deployment("web", 4)])
      await apply(object);
    expect(await client.read(deployment("web"))).toMatchObject({ metadata: { generation: 2 }, spec: { replicas: 4 } });
    expect((await client.list("example.com/v1", "Widget", namespace)).items).toMatchObject([widget("first", 2)]);

    await client.delete(widget("first"));
    await expect(client.read(widget("first"))).rejects.toMatchObject({ code: 404 });
  });
});

describe("Log", () => {
  const task = pod("task", { command: ["sh", "-c", "echo one; sleep 60; echo two"] }, { restartPolicy: "Never" });

  test("follows a container to its end", async () => {
    const { sim, config, core } = await connect({ speed: 0 });
    sim.apply(task);
    sim.advance("10s");
    expect(await core.readNamespacedPodLog({ namespace, name: "task" })).toBe("one\n");

    const stream = new PassThrough();
    await new k8s.Log(config).log(namespace, "task", "app", stream, { follow: true });
    sim.advance("2m");
    expect(await text(stream)).toBe("one\ntwo\n");
  });

  test("is refused while the container waits to start", async () => {
    const { sim, core } = await connect({ speed: 0 });
    sim.behave({ imagePull: { takes: "1m" } });
    sim.apply(task);
    sim.advance("10s");
    expect(await refusalOf(core.readNamespacedPodLog({ namespace, name: "task" }))).toMatchObject({
      code: 400,
      message: 'container "app" in pod "task" is waiting to start: ContainerCreating',
    });
  });
});

test("Exec fails, and does not hang", async () => {
  const { sim, config } = await connect({ speed: 0 });
  sim.apply(pod("web"));
  sim.advance("10s");
  const exec = new k8s.Exec(config).exec(namespace, "web", "app", ["ls"], new PassThrough(), null, null, false);
  await expect(exec).rejects.toMatchObject({ message: "Unexpected server response: 501" });
});

// The values are those of a Kubernetes 1.34.3 cluster, but for what describes a machine.
import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { container, pod, started } from "../fixtures";

describe("a pod", () => {
  it("runs as the default ServiceAccount, unless it names one", () => {
    const sim = new Simulation();
    const [plain, named] = sim.apply([pod(), pod({}, { serviceAccountName: "ci" }, "runner")]);
    expect(plain.spec).toMatchObject({
      serviceAccountName: "default",
      serviceAccount: "default",
      enableServiceLinks: true,
    });
    expect(named.spec).toMatchObject({ serviceAccountName: "ci", serviceAccount: "ci" });
    expect(sim.apply(pod())).toEqual([plain]);
  });

  it.each([
    ["nginx", "docker.io/library/nginx"],
    ["example/app:1", "docker.io/example/app"],
    ["localhost:5000/app", "localhost:5000/app"],
    ["ghcr.io/example/app:1", "ghcr.io/example/app"],
  ])("has an imageID for %s", (image, repository) => {
    const [name, digest] = started(pod({ image })).web.object.status.containerStatuses![0].imageID.split("@");
    expect(name).toBe(repository);
    expect(digest).toMatch(/^sha256:[a-f\d]{64}$/);
  });

  it("keeps a pinned digest, and has an empty imageID until a container is made", () => {
    const digest = `sha256:${"a".repeat(64)}`;
    const behavior = { imagePull: { takes: "20s" } };
    const { sim, web } = started(pod({ image: `nginx:1@${digest}` }), { behavior });
    expect(web.object.status.containerStatuses![0].imageID).toBe("");
    sim.advance("20s");
    expect(web.object.status.containerStatuses![0].imageID).toBe(`docker.io/library/nginx@${digest}`);
  });

  it("has hostIPs from 1.29", () => {
    expect(started(pod()).web.object.status.hostIPs).toEqual([{ ip: "172.16.0.1" }]);
    expect(started(pod(), { kubernetesVersion: "1.28" }).web.object.status.hostIPs).toBeUndefined();
  });
});

describe("a Node", () => {
  it.each([
    ["1.34", "v1.34.0"],
    ["1.31.4", "v1.31.4"],
    ["v1.28.3-gke.1", "v1.28.3-gke.1"],
  ])("of %s has a semantic version", (kubernetesVersion, kubeletVersion) => {
    expect(new Simulation({ kubernetesVersion }).get("node/node-1")!.status.nodeInfo).toMatchObject({ kubeletVersion });
  });

  it("describes its machine as its labels do", () => {
    const sim = new Simulation({ nodes: [{ labels: { "kubernetes.io/arch": "arm64" } }] });
    expect(sim.get("node/node-1")).toMatchObject({
      metadata: { labels: { "beta.kubernetes.io/arch": "arm64", "beta.kubernetes.io/os": "linux" } },
      status: {
        addresses: [{ type: "InternalIP" }, { type: "Hostname", address: "node-1" }],
        daemonEndpoints: { kubeletEndpoint: { Port: 10250 } },
        nodeInfo: { architecture: "arm64", operatingSystem: "linux" },
      },
    });
  });
});

it("moves a Secret's stringData into its data, over a key of the same name", () => {
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "s" } };
  const sim = new Simulation();
  const [stored] = sim.apply({ ...secret, data: { a: "eQ==", b: "eA==" }, stringData: { a: "héllo" } });
  expect(stored).toMatchObject({ type: "Opaque", data: { a: "aMOpbGxv", b: "eA==" } });
  expect(stored).not.toHaveProperty("stringData");
  expect(sim.patch("secret/s", { stringData: { b: "z" } })).toMatchObject({ data: { a: "aMOpbGxv", b: "eg==" } });
});

it("labels a Namespace with its name, for good", () => {
  const sim = new Simulation();
  sim.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } });
  const patched = sim.patch("namespace/shop", { metadata: { labels: null } });
  expect(patched.metadata.labels).toEqual({ "kubernetes.io/metadata.name": "shop" });
});

describe.each(["StatefulSet", "DaemonSet"])("a %s", (kind) => {
  const manifest = (cause: string, spec = {}) => ({
    apiVersion: "apps/v1",
    kind,
    metadata: { name: "db", annotations: { "kubernetes.io/change-cause": cause } },
    spec: {
      selector: { matchLabels: { app: "db" } },
      template: { metadata: { labels: { app: "db" } }, spec: { containers: [container("app")], ...spec } },
    },
  });

  it("shows 0 for the counts that a client takes for granted", () => {
    const zeros = { currentNumberScheduled: 0, desiredNumberScheduled: 0, numberMisscheduled: 0, numberReady: 0 };
    expect(new Simulation().apply(manifest("first"))[0].status).toEqual(kind === "DaemonSet" ? zeros : { replicas: 0 });
  });

  it("keeps revisions that `kubectl rollout history` can list and `undo` can send back", () => {
    const sim = new Simulation();
    const history = () =>
      sim
        .list("controllerrevision")
        .map((each) => [each.revision, each.metadata.annotations!["kubernetes.io/change-cause"]]);
    sim.apply(manifest("first"));
    sim.advance("1m");
    sim.apply(manifest("second", { containers: [container("app"), container("extra")] }));
    sim.advance("1m");

    sim.patch(`${kind}/db`, sim.list("controllerrevision")[0].data);
    sim.advance("1m");
    expect(history()).toEqual([
      [3, "first"],
      [2, "second"],
    ]);
    expect(sim.list("pod").map(({ spec }) => spec.containers.length)).toEqual([1]);
  });
});

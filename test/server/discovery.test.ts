import * as k8s from "@kubernetes/client-node";
import { Simulation } from "kubelet-sim";
import { serve } from "kubelet-sim/server";
import { describe, expect, it, onTestFinished } from "vitest";
import { ANYTHING, ask, definition, version } from "./custom-resources/questions";

async function served(options = {}) {
  const sim = new Simulation(options);
  const server = await serve(sim, { speed: 0 });
  onTestFinished(() => server.close());
  const config = new k8s.KubeConfig();
  config.loadFromFile(server.kubeconfig);
  const get = async (path) => (await ask(server, ["GET", path])).body;
  return { sim, server, get, client: (api) => config.makeApiClient(api) };
}

describe("/version", () => {
  it.for([
    ["1.34", "34", "v1.34.0"],
    ["v1.28.3-gke.1", "28", "v1.28.3-gke.1"],
  ])("of %s is a semantic version", async ([kubernetesVersion, minor, gitVersion]) => {
    const { client } = await served({ kubernetesVersion });
    expect(await client(k8s.VersionApi).getCode()).toMatchObject({ major: "1", minor, gitVersion });
  });
});

describe("discovery", () => {
  it("gives a kind its names, its categories and its subresources", async () => {
    const { client } = await served();
    const { resources } = await client(k8s.AppsV1Api).getAPIResources();
    expect(resources.filter(({ name }) => name.startsWith("deployments"))).toMatchObject([
      {
        name: "deployments",
        singularName: "deployment",
        shortNames: ["deploy"],
        categories: ["all"],
        namespaced: true,
      },
      { name: "deployments/scale", group: "autoscaling", version: "v1", kind: "Scale" },
      { name: "deployments/status", kind: "Deployment", verbs: ["get", "patch", "update"] },
    ]);
  });

  it.for([
    ["1.20", { batch: ["v1", "v1beta1"], policy: ["v1beta1"], autoscaling: ["v1", "v2beta2"] }, "v1beta1", false],
    [
      "1.24",
      { batch: ["v1", "v1beta1"], policy: ["v1", "v1beta1"], autoscaling: ["v2", "v1", "v2beta2"] },
      "v1",
      false,
    ],
    ["1.34", { batch: ["v1"], policy: ["v1"], autoscaling: ["v2", "v1"] }, "v1", true],
  ])("lists what %s serves", async ([kubernetesVersion, expected, eviction, hasResize]) => {
    const { client } = await served({ kubernetesVersion });
    const { groups } = await client(k8s.ApisApi).getAPIVersions();
    const versions = groups.map(({ name, versions }) => [name, versions.map((each) => each.version)]);
    expect(Object.fromEntries(versions)).toMatchObject(expected);

    const { resources } = await client(k8s.CoreV1Api).getAPIResources();
    expect(resources.find(({ name }) => name === "pods/eviction")).toMatchObject({
      group: "policy",
      version: eviction,
    });
    expect(resources.some(({ name }) => name === "pods/resize")).toBe(hasResize);
  });

  it("lists nothing that cannot be listed, or that kubectl would have to validate itself", async () => {
    const { get } = await served();
    const { groups } = await get("/apis");
    const { paths } = await get("/openapi/v3");
    const prefixes = groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => `apis/${groupVersion}`));
    for (const prefix of ["api/v1", ...prefixes]) {
      const stored = (await get(`/${prefix}`)).resources.filter(({ verbs }) => verbs.includes("list"));
      for (const { name, kind } of stored) expect((await get(`/${prefix}/${name}`)).kind).toBe(`${kind}List`);

      const patches = Object.values((await get(paths[prefix].serverRelativeURL)).paths).map(({ patch }) => patch);
      const validated = patches.filter(({ parameters }) => parameters.some(({ name }) => name === "fieldValidation"));
      const kinds = validated.map((patch) => patch["x-kubernetes-group-version-kind"].kind);
      expect(kinds.sort()).toEqual(stored.map(({ kind }) => kind).sort());
    }
  });

  it("follows a definition as it comes and goes, and prefers its most stable version", async () => {
    const { sim, server, get } = await served();
    const names = ["v1alpha1", "old", "v2beta1", "v1", "v10", "v2beta3"];
    sim.apply(
      definition(
        "Widget",
        names.map((name) => version(name, ANYTHING, { storage: name === "v1" })),
      ),
    );
    const { versions, preferredVersion } = await get("/apis/example.com");
    expect(versions.map((each) => each.version)).toEqual(["v10", "v1", "v2beta3", "v2beta1", "v1alpha1", "old"]);
    expect(preferredVersion.version).toBe("v10");

    sim.delete("crd/widgets.example.com");
    sim.advance(0);
    expect((await ask(server, ["GET", "/apis/example.com"])).code).toBe(404);
  });

  it("has an empty OpenAPI v2 document in protobuf, which kubectl needs for a List", async () => {
    const { server } = await served();
    const Accept = "application/com.github.proto-openapi.spec.v2@v1.0+protobuf";
    const response = await fetch(`${server.url}/openapi/v2`, {
      headers: { Accept, Authorization: `Bearer ${server.token}` },
    });
    expect([response.status, await response.text()]).toEqual([200, ""]);
  });

  it.for(["/api/v2", "/openapi/v2", "/apis/apps/v2", "/apis/constructor", "/openapi/v3/apis/apps", "/version/1"])(
    "has no %s",
    async (path) => {
      const { server } = await served();
      expect((await ask(server, ["GET", path])).code).toBe(404);
    },
  );
});

describe("an object at another version", () => {
  const web = { namespace: "default", name: "web" };
  const base = {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
    minReplicas: 1,
    maxReplicas: 3,
  };
  const autoscaler = (version, spec) => ({
    apiVersion: `autoscaling/${version}`,
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "web" },
    spec: { ...base, ...spec },
  });
  const cpu = { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 50 } } };

  it.for([
    ["v1", { targetCPUUtilizationPercentage: 50 }],
    ["v2beta1", { metrics: [{ type: "Resource", resource: { name: "cpu", targetAverageUtilization: 50 } }] }],
  ])("is converted from an autoscaler of %s", async ([version, spec]) => {
    const { sim, get } = await served({ kubernetesVersion: "1.24" });
    sim.apply(autoscaler(version, spec));
    const { items } = await get("/apis/autoscaling/v2/horizontalpodautoscalers");
    expect(items.map((item) => item.spec)).toEqual([{ ...base, metrics: [cpu] }]);
  });

  it("loses nothing when a client of v1 changes an autoscaler of v2", async () => {
    const { sim, get, client } = await served();
    const metrics = [
      { type: "Resource", resource: { name: "memory", target: { type: "AverageValue", averageValue: "1Gi" } } },
      { type: "Pods", pods: { metric: { name: "rps" }, target: { type: "AverageValue", averageValue: "5" } } },
      { type: "External", external: { metric: { name: "lag", selector: {} }, target: { type: "Value", value: "9" } } },
      {
        type: "Object",
        object: {
          describedObject: base.scaleTargetRef,
          metric: { name: "hits" },
          target: { type: "Value", value: "2" },
        },
      },
      cpu,
    ];
    const behavior = {
      scaleDown: { stabilizationWindowSeconds: 5, policies: [{ type: "Pods", value: 1, periodSeconds: 9 }] },
    };
    sim.apply(autoscaler("v2", { metrics, behavior }));

    const v1 = client(k8s.AutoscalingV1Api);
    const body = await v1.readNamespacedHorizontalPodAutoscaler(web);
    expect(body.spec).toEqual({ ...base, targetCPUUtilizationPercentage: 50 });
    body.spec.maxReplicas = 4;
    await v1.replaceNamespacedHorizontalPodAutoscaler({ ...web, body });

    const v2 = await get("/apis/autoscaling/v2/namespaces/default/horizontalpodautoscalers/web");
    expect(v2.spec).toEqual({ ...base, maxReplicas: 4, metrics, behavior });
    expect(v2.metadata.annotations).toBeUndefined();
  });

  it("is relabelled only if its shape is the same", async () => {
    const { sim, get } = await served({ kubernetesVersion: "1.21" });
    sim.apply([
      { apiVersion: "policy/v1beta1", kind: "PodDisruptionBudget", metadata: web, spec: { minAvailable: 1 } },
      {
        apiVersion: "networking.k8s.io/v1beta1",
        kind: "Ingress",
        metadata: web,
        spec: { backend: { serviceName: "web" } },
      },
    ]);
    expect((await get("/apis/policy/v1/namespaces/default/poddisruptionbudgets/web")).apiVersion).toBe("policy/v1");
    const { items } = await get("/apis/networking.k8s.io/v1/ingresses");
    expect(items.map(({ apiVersion }) => apiVersion)).toEqual(["networking.k8s.io/v1beta1"]);
  });
});

describe("the reviews", () => {
  it("say that the one user may do anything", async () => {
    const { client } = await served();
    const api = client(k8s.AuthorizationV1Api);
    const spec = { resourceAttributes: { verb: "delete", resource: "nodes" } };
    expect(await api.createSelfSubjectAccessReview({ body: { spec } })).toMatchObject({
      spec,
      status: { allowed: true },
    });

    const { status } = await api.createSelfSubjectRulesReview({ body: { spec: { namespace: "default" } } });
    expect(status.resourceRules).toEqual([{ verbs: ["*"], apiGroups: ["*"], resources: ["*"] }]);

    const user = await client(k8s.AuthenticationV1Api).createSelfSubjectReview({ body: {} });
    expect(user.status.userInfo).toEqual({
      username: "kubelet-sim",
      groups: ["system:masters", "system:authenticated"],
    });
  });

  it("answer a question in protobuf", async () => {
    const { server } = await served();
    const path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
    const { body } = await ask(server, ["POST", path, "k8s", "application/vnd.kubernetes.protobuf"]);
    expect(body.status).toEqual({ allowed: true });
  });

  it.for([
    ["POST", "selfsubjectaccessreviews", { spec: {} }, 422],
    ["POST", "selfsubjectaccessreviews", { spec: { resourceAttributes: {}, nonResourceAttributes: {} } }, 422],
    ["POST", "selfsubjectrulesreviews", { spec: {} }, 400],
    ["GET", "selfsubjectaccessreviews", undefined, 405],
  ])("refuse a %s to %s of %j", async ([method, plural, body, code]) => {
    const { server } = await served();
    expect((await ask(server, [method, `/apis/authorization.k8s.io/v1/${plural}`, body])).code).toBe(code);
  });
});

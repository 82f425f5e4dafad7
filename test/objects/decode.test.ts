import { describe, expect, it } from "vitest";
import { decode, defaultPodSpec } from "../../src/objects/decode";
import { isBuiltInNamespaced, resolveKind, resourceOf, groupKindOf } from "../../src/objects/kinds";
import type { Deployment, Job, LimitRange, Service } from "../../src/objects/types";
import { admit, cronJob, frozen, job, object, on, pod, refusal, workload } from "./fixtures";

function droppedFields(manifest, rules) {
  const paths = [];
  decode(manifest, rules, { onDropped: (path) => paths.push(path) });
  return paths;
}

describe("decoding", () => {
  it.each([
    [pod({ securityContext: "restricted" }), "spec.containers[0].securityContext"],
    [pod({}, { volumes: [{ name: "config", configMap: "settings" }] }), "spec.volumes[0].configMap"],
  ])("names a struct of the wrong type once", (manifest, path) => {
    expect(refusal(manifest).causes.map(({ message }) => message)).toEqual([
      `cannot unmarshal string into field ${path} of type object`,
    ]);
  });

  it.each(["1", 1.5, 2 ** 31])("refuses %j as an exit code, which is an int32", (code) => {
    const restartPolicyRules = [{ action: "Restart", exitCodes: { operator: "In", values: [code] } }];
    const { message } = refusal(pod({ restartPolicy: "Never", restartPolicyRules }));
    expect(message).toContain("exitCodes.values[0] of type int32");
  });

  it("applies a pod's defaults, taking a probe's 0 as unset but keeping a grace period of 0", () => {
    const { spec, status } = admit(pod({ readinessProbe: { httpGet: { port: 80 }, periodSeconds: 0 } }));
    expect(spec).toMatchObject({ restartPolicy: "Always", terminationGracePeriodSeconds: 30 });
    expect(spec.containers[0]!.readinessProbe).toEqual({
      httpGet: { port: 80, path: "/", scheme: "HTTP" },
      timeoutSeconds: 1,
      periodSeconds: 10,
      successThreshold: 1,
      failureThreshold: 3,
    });
    expect(status).toEqual({ phase: "Pending" });
    expect(admit(pod({}, { terminationGracePeriodSeconds: 0 })).spec.terminationGracePeriodSeconds).toBe(0);
  });

  it.each([
    ["nginx", "Always"],
    ["localhost:5000/nginx", "Always"],
    ["nginx:latest", "Always"],
    ["nginx:1.27", "IfNotPresent"],
    ["nginx@sha256:abc", "IfNotPresent"],
  ])("pulls %s by the policy %s", (image, policy) => {
    expect(admit(pod({ image })).spec.containers[0]!.imagePullPolicy).toBe(policy);
  });

  it("treats null and empty fields as absent", () => {
    const blank = pod({ args: [], livenessProbe: null }, { nodeName: "", nodeSelector: {}, hostNetwork: false });
    expect(admit(blank)).toStrictEqual(admit(pod()));
  });

  it("makes quantities canonical, and requests what is only limited", () => {
    const { resources } = admit(
      pod({ resources: { limits: { cpu: 0.5, memory: "1.5Gi" }, requests: { cpu: "0.1m" } } }),
    ).spec.containers[0]!;
    expect(resources).toEqual({ limits: { cpu: "500m", memory: "1536Mi" }, requests: { cpu: "1m", memory: "1536Mi" } });
  });

  it("leaves the pod-only defaults out of a template", () => {
    const containers = pod({ resources: { limits: { cpu: 1 } }, ports: [{ containerPort: 80 }] }).spec.containers;
    const { spec } = frozen(admit<Deployment>(workload("Deployment", {}, { containers, hostNetwork: true }))).spec
      .template;
    expect(spec.containers[0]!.resources.requests).toBeUndefined();
    const ofPod = defaultPodSpec(spec);
    expect(ofPod.containers[0]).toMatchObject({ resources: { requests: { cpu: "1" } }, ports: [{ hostPort: 80 }] });
    expect(defaultPodSpec(ofPod)).toEqual(ofPod);
  });

  it("applies the defaults of other kinds", () => {
    expect(admit<Deployment>(workload("Deployment")).spec).toMatchObject({
      replicas: 1,
      strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: "25%", maxUnavailable: "25%" } },
    });
    expect(admit<Deployment>(workload("Deployment", { strategy: { type: "Recreate" } })).spec.strategy).toEqual({
      type: "Recreate",
    });
    expect(admit<Job>(job()).spec).toMatchObject({ parallelism: 1, completions: 1, backoffLimit: 6 });
    expect(admit<Job>(job({ parallelism: 2 })).spec.completions).toBeUndefined();
    expect(admit<Service>(object("v1", "Service", { ports: [{ port: 80 }] })).spec.ports).toEqual([
      { port: 80, targetPort: 80, protocol: "TCP" },
    ]);
    const range = admit<LimitRange>(object("v1", "LimitRange", { limits: [{ type: "Container", max: { cpu: 2 } }] }));
    expect(range.spec.limits[0]).toMatchObject({ default: { cpu: "2" }, defaultRequest: { cpu: "2" } });
  });

  it("decodes a stored object to itself", () => {
    const status = { phase: "Running", conditions: [{ type: "Ready", status: "True", lastProbeTime: null }] };
    const manifests = [
      pod(),
      job(),
      cronJob(),
      ...["Deployment", "StatefulSet", "DaemonSet"].map((kind) => workload(kind)),
    ];
    for (const stored of [...manifests.map((each) => admit(each)), { ...admit(pod()), status }]) {
      expect(decode(frozen(stored), on("1.34"))).toStrictEqual(stored);
    }
  });

  it.each([
    ["status.collisionCount", { ...workload("Deployment"), status: { collisionCount: "one" } }],
    ["status.podIPs", { ...pod(), status: { podIPs: "10.0.0.1" } }],
    ["status.addresses[0].address", { ...object("v1", "Node", {}), status: { addresses: [{ address: 1 }] } }],
    ["involvedObject.name", { apiVersion: "v1", kind: "Event", metadata: { name: "e" }, involvedObject: { name: 1 } }],
  ])("checks the type of %s", (path, manifest) => {
    expect(refusal(manifest).causes.map((cause) => cause.path)).toEqual([path]);
  });

  it("gives a container's status the image that its type promises", () => {
    const { status } = admit({ ...pod(), status: { containerStatuses: [{ name: "app" }] } });
    expect(status.containerStatuses![0]!.image).toBe("");
  });

  it("gives the file, line, object and field of a misspelling, and the likely word", () => {
    const error = refusal(
      "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  containers:\n  - name: app\n    readinesProbe: {}",
    );
    expect(error).toMatchObject({ code: 400, file: "app.yaml", line: 7, path: "spec.containers[0].readinesProbe" });
    expect(error.message).toBe(
      'app.yaml:7: Pod "web": strict decoding error: unknown field "spec.containers[0].readinesProbe"\n  Did you mean "readinessProbe"?',
    );
  });

  it.each([
    [pod({ env: [{ name: "A", value: 1 }] }), /env\[0\].value of type string\n.*quotes/],
    [pod({ command: "sleep 1" }), /must be a list/],
    [pod({ resources: { limits: { memory: "1GB" } } }), /"1GB" is not a quantity/],
    [pod({}, { terminationGracePeriodSeconds: "30s" }), /whole number/],
    [workload("Deploymnet"), /Did you mean "Deployment"/],
    [{ ...cronJob(), apiVersion: "batch/v1beta1" }, /no matches for kind "CronJob"[^]*"batch\/v1"/],
  ])("says how to fix a wrong type (%#)", (manifest, message) => {
    expect(refusal(manifest).message).toMatch(message);
  });

  it("serves an old apiVersion on the versions that had it", () => {
    expect(admit({ ...cronJob(), apiVersion: "batch/v1beta1" }, "1.24").kind).toBe("CronJob");
    expect(refusal(cronJob(), "1.20").path).toBe("apiVersion");
  });

  it("drops the fields that a version lacks, and can list them", () => {
    const manifest = pod({}, { schedulingGates: [{ name: "example.com/wait" }] });
    expect(admit(manifest, "1.26").spec.schedulingGates).toBeUndefined();
    expect(droppedFields(manifest, on("1.26"))).toEqual(["spec.schedulingGates"]);
    expect(droppedFields(manifest, on("1.27"))).toEqual([]);
  });

  it("refuses a sleep action before 1.30, and says why", () => {
    const manifest = pod({ lifecycle: { preStop: { sleep: { seconds: 5 } } } });
    expect(refusal(manifest, "1.29").message).toMatch(/must specify a handler type[^]+has no sleep action/);
  });

  it("keeps a label named __proto__ as data, which validation then refuses", () => {
    const manifest = {
      ...pod(),
      metadata: JSON.parse('{"name": "web", "labels": {"__proto__": "a", "constructor": "b"}}'),
    };
    expect(Object.keys(decode(manifest, on("1.34")).metadata.labels!)).toEqual(["__proto__", "constructor"]);
    expect(refusal(manifest).message).toContain('Invalid value: "__proto__"');
  });

  it("leaves a custom kind as it is, even one that shares a built-in's name", () => {
    const knative = object("serving.knative.dev/v1", "Service", { template: {} });
    expect(admit(knative)).toEqual(knative);
    expect(groupKindOf(knative)).toBe("Service.serving.knative.dev");
  });
});

it("knows kinds by kubectl's words for them", () => {
  expect(["po", "Pod", "deployments.apps", "netpol", "constructor"].map(resolveKind)).toEqual([
    "Pod",
    "Pod",
    "Deployment",
    "NetworkPolicy",
    undefined,
  ]);
  expect(["Pod", "PriorityClass"].map(resourceOf)).toEqual(["pods", "priorityclasses.scheduling.k8s.io"]);
  expect(["Pod", "Node"].map(isBuiltInNamespaced)).toEqual([true, false]);
});

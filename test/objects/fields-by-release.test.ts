import { ApiError, Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { review } from "../../src/apiserver/review";
import { parseVersion } from "../../src/versions/version";
import { cronJob, job, object, on, pod, workload } from "./fixtures";

const apply = (manifest, kubernetesVersion) => () => new Simulation({ kubernetesVersion }).apply(manifest);
const grpc = { readinessProbe: { grpc: { port: 80, mode: "TLS" } } };
const sidecar = { initContainers: [{ name: "proxy", image: "proxy:1", restartPolicy: "Always" }] };
const service = (spec) => object("v1", "Service", { ports: [{ port: 80 }], ...spec });

it.each([
  ["spec.containers[0].readinessProbe.grpc.mode", pod(grpc), "1.36", "1.37"],
  ["spec.template.spec.hostnameOverride", workload("Deployment", {}, { hostnameOverride: "a" }), "1.33", "1.34"],
  ["spec.securityContext.appArmorProfile", pod({}, { securityContext: { appArmorProfile: {} } }), "1.29", "1.30"],
  [
    "spec.jobTemplate.spec.scheduling",
    cronJob({ jobTemplate: { spec: job({ scheduling: {} }).spec } }),
    "1.36",
    "1.37",
  ],
  ["spec.ordinals", workload("StatefulSet", { ordinals: { start: 1 } }), "1.25", "1.26"],
  ["spec.suspend", job({ suspend: true }), "1.20", "1.21"],
  ["spec.topologyKeys", service({ topologyKeys: ["*"] }), "1.22", "1.21"],
])("knows %s only in some releases", (path, manifest, without, having) => {
  expect(apply(manifest, without)).toThrow(`strict decoding error: unknown field "${path}"`);
  expect(apply(manifest, having)).not.toThrow();
});

it("says which release has the field", () => {
  expect(apply(pod(grpc))).toThrow(ApiError);
  expect(apply(pod(grpc))).toThrow("Kubernetes 1.34 does not have this field: it is new in 1.37.");
});

it("drops a field that has a rule with a guess, and refuses it only to a strict client", () => {
  const sim = new Simulation({ kubernetesVersion: "1.27" });
  sim.apply(pod({}, sidecar));
  expect(sim.assumptions.map(({ id }) => id)).toContain("ignored:web/spec.initContainers[0].restartPolicy");

  const request = { verb: "create", object: pod({}, sidecar), isFromClient: true };
  const send = (rules) => () => review(request, { ...on("1.27"), ...rules }, parseVersion("1.27"));
  expect(send()).toThrow('unknown field "spec.initContainers[0].restartPolicy"');
  expect(send({ sidecarContainers: true })).not.toThrow();
});

it("drops the field, and names it, for a client that does not ask for strict validation", () => {
  const unknown = [];
  const request = { verb: "create", object: pod(grpc), onUnknown: (path) => unknown.push(path) };
  const { draft } = review(request, on("1.34"), parseVersion("1.34"));
  expect(unknown).toEqual(["spec.containers[0].readinessProbe.grpc.mode"]);
  expect(draft.spec.containers[0].readinessProbe.grpc).not.toHaveProperty("mode");
});

it.each(["1.17", "1.20", "1.26", "1.37"])("refuses nothing that it has stored itself, on %s", (kubernetesVersion) => {
  const sim = new Simulation({ kubernetesVersion });
  sim.apply([
    job(),
    service({ type: "LoadBalancer" }),
    ...["Deployment", "StatefulSet", "DaemonSet"].map((kind) => workload(kind)),
  ]);
  sim.advance("10s");
  for (const kind of ["job", "service", "deployment", "replicaset", "statefulset", "daemonset", "pod", "node"]) {
    const ref = `${kind}/${sim.list(kind)[0].metadata.name}`;
    sim.patch(ref, { metadata: { annotations: { seen: "yes" } } });
    expect(sim.get(ref).metadata.annotations.seen).toBe("yes");
  }
});

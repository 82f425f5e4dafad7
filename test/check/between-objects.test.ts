import { describe, expect, it } from "vitest";
import { budget, checked, object, server, service, workload } from "./fixtures";

const found = (...args) => checked(...args).found;
const web = workload({ app: server });

describe("a Service's port", () => {
  const to = (targetPort, spec, protocol) => service({ ports: [{ port: 80, targetPort, protocol }], ...spec });

  it("needs a name that one of its pods has, for its protocol", () => {
    expect(checked([to("htp"), web]).evidence).toContain('no port named "htp". They have "http"');
    expect(found([to("http", {}, "UDP"), web])).toEqual(["finding service-port-missing"]);
    expect(found([to("http"), web])).toEqual([]);
    expect(found([to("http"), workload({ name: "worker" }), web])).toEqual([]);
  });

  it("is found where the Service selects one pod of a StatefulSet", () => {
    const selector = { app: "web", "statefulset.kubernetes.io/pod-name": "web-0" };
    const db = workload({ kind: "StatefulSet", app: server });
    expect(found([to("htp", { selector }), db])).toEqual(["finding service-port-missing"]);
  });

  it("is only noted for a headless Service, whose clients choose their own", () => {
    expect(checked([to("htp", { clusterIP: "None" }), web])).toMatchObject({
      found: [],
      noted: ["service-port-missing"],
    });
  });

  it("needs a number on which the app listens", () => {
    expect(checked([to(9090), web])).toMatchObject({ found: [], noted: ["port-undeclared"] });
    expect(found([to(9090), web], { ports: [8080] })).toEqual(["finding service-port-missing"]);
    expect(checked([to(9090), web], { ports: [8080, 9090] })).toMatchObject({ found: [], noted: [] });
  });
});

describe("a selector that fits no workload", () => {
  const selector = { app: "db" };
  const stray = budget({ minAvailable: 1, selector: { matchLabels: selector } });
  const custom = (kind, spec) => ({
    ...object(kind, "db", { spec }, { labels: selector }),
    apiVersion: "example.com/v1",
  });

  it("is a warning in a budget, and a note in a Service", () => {
    expect(checked([stray, service({ selector }), web])).toMatchObject({
      found: ["warning budget-selects-nothing"],
      noted: ["service-selects-nothing"],
    });
  });

  it("may fit the pods of an operator, which a monitor is not", () => {
    expect(found([stray, web, custom("Postgres", { replicas: 2 })])).toEqual([]);
    expect(found([stray, web, custom("ServiceMonitor", { endpoints: [] })])).toEqual([
      "warning budget-selects-nothing",
    ]);
  });
});

it("warns of replicas beside an autoscaler, unless they can reset nothing", () => {
  const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };
  const autoscaler = (maxReplicas) => ({
    ...object("HorizontalPodAutoscaler", "web", { spec: { scaleTargetRef, minReplicas: 2, maxReplicas } }),
    apiVersion: "autoscaling/v2",
  });
  expect(found([workload({ replicas: 2 }), autoscaler(9)])).toEqual(["warning replicas-beside-autoscaler"]);
  expect(found([workload({ replicas: 2 }), autoscaler(2)])).toEqual([]);
  expect(found([workload(), autoscaler(9)])).toEqual([]);
});

describe("a Helm hook", () => {
  const annotated = (event, weight = 0) => ({
    annotations: { "helm.sh/hook": event, "helm.sh/hook-weight": `${weight}` },
  });
  function hook(event, fields) {
    const job = workload({ kind: "Job", ...fields });
    return { ...job, metadata: { name: "migrate", ...annotated(event) } };
  }
  const usesSecret = (optional) => ({ app: { envFrom: [{ secretRef: { name: "db", optional } }] } });
  const secret = (metadata) => object("Secret", "db", {}, metadata);

  it.each([
    ["an ordinary Secret", [hook("pre-install,pre-upgrade", usesSecret()), secret()], "ordinary object"],
    ["a heavier hook", [hook("pre-install", usesSecret()), secret(annotated("pre-install", 5))], "higher hook-weight"],
    ["a later hook", [hook("pre-install", usesSecret()), secret(annotated("post-install"))], "post-install hook"],
    [
      "an ordinary account",
      [hook("pre-install", { pod: { serviceAccountName: "app" } }), object("ServiceAccount", "app")],
      "serviceaccount/app",
    ],
  ])("comes too early for %s", (_, manifests, evidence) => {
    expect(checked(manifests)).toMatchObject({
      found: ["finding helm-hook-too-early"],
      evidence: expect.stringContaining(evidence),
    });
  });

  it.each([
    ["a lighter hook", [hook("pre-install", usesSecret()), secret(annotated("pre-install", -5))]],
    ["an optional Secret", [hook("pre-install", usesSecret(true)), secret()]],
    ["a Secret from outside the chart", [hook("pre-install", usesSecret())]],
    ["an ordinary Secret, after the install", [hook("post-install,pre-upgrade", usesSecret()), secret()]],
  ])("can use %s", (_, manifests) => expect(found(manifests)).toEqual([]));
});

it("says when there is no workload to check", () => {
  expect(found([service(), object("ConfigMap", "settings")])).toEqual(["warning nothing-checked"]);
});

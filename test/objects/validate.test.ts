import { describe, expect, it } from "vitest";
import { LimitError } from "../../src/errors";
import { admit, cronJob, job, object, pod, refusal, workload } from "./fixtures";

const tcpSocket = { port: 80 };

describe("validation", () => {
  it("answers in the server's words, and joins several causes", () => {
    const error = refusal(pod({ image: "", livenessProbe: { tcpSocket, successThreshold: 2 } }));
    expect(error).toMatchObject({ code: 422, reason: "Invalid", path: "spec.containers[0].image" });
    expect(error.serverMessage).toBe(
      'Pod "web" is invalid: [spec.containers[0].image: Required value, spec.containers[0].livenessProbe.successThreshold: Invalid value: 2: must be 1]',
    );
  });

  it.each([
    [pod({ livenessProbe: {} }), "livenessProbe: Required value: must specify a handler type"],
    [
      pod({ livenessProbe: { exec: { command: ["true"] }, tcpSocket } }),
      "tcpSocket: Forbidden: may not specify more than 1 handler type",
    ],
    [pod({ livenessProbe: { tcpSocket: { port: "80" } } }), "must contain at least one letter"],
    [pod({ readinessProbe: { tcpSocket, terminationGracePeriodSeconds: 5 } }), "must not be set for readinessProbes"],
    [pod({ lifecycle: { preStop: { sleep: { seconds: 31 } } } }), "less than terminationGracePeriodSeconds (30)"],
    [
      pod({}, { initContainers: [{ name: "init", image: "a", startupProbe: { tcpSocket } }] }),
      "without restartPolicy=Always",
    ],
    [pod({}, { initContainers: [{ name: "app", image: "a" }] }), 'initContainers[0].name: Duplicate value: "app"'],
    [pod({ resources: { requests: { cpu: 2 }, limits: { cpu: 1 } } }), "must be less than or equal to cpu limit of 1"],
    [pod({ volumeMounts: [{ name: "data", mountPath: "/data" }] }), 'Not found: "data"'],
    [pod({}, { tolerations: [{ key: "a", tolerationSeconds: 5 }] }), "effect must be 'NoExecute'"],
    [
      workload("Deployment", { selector: { matchLabels: { app: "api" } } }),
      "`selector` does not match template `labels`",
    ],
    [workload("Deployment", {}, { restartPolicy: "Never" }), 'supported values: "Always"'],
    [
      workload("Deployment", { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: "0%" } } }),
      "may not be 0 when `maxSurge` is 0",
    ],
    [
      workload("DaemonSet", { updateStrategy: { rollingUpdate: { maxSurge: 1 } } }),
      "may not be set when maxUnavailable is non-zero",
    ],
    [job({ template: { spec: pod().spec } }), 'valid values: "OnFailure", "Never"'],
    [job({ selector: { matchLabels: { app: "web" } } }), "`selector` not auto-generated"],
    [cronJob({ schedule: "0 0 * * * *" }), "expected exactly 5 fields, found 6"],
    [cronJob({ schedule: "0 0 L * *" }), "failed to parse int from L"],
    [cronJob({ timeZone: "Mars/Olympus" }), "unknown time zone Mars/Olympus"],
    [object("v1", "Service", {}), "spec.ports: Required value"],
    [object("v1", "ResourceQuota", { hard: { pod: 1 } }), "must be a standard resource for quota"],
    [object("policy/v1", "PodDisruptionBudget", { minAvailable: 1, maxUnavailable: 1 }), "cannot be both set"],
  ])("refuses what the server refuses (%#)", (manifest, words) => {
    expect(refusal(manifest).serverMessage).toContain(words);
  });

  it("lets a sleep last the whole grace period, and 0 seconds only from 1.33", () => {
    const sleeping = (seconds: number) => pod({ lifecycle: { preStop: { sleep: { seconds } } } });
    expect(() => [admit(sleeping(30)), admit(sleeping(0), "1.33")]).not.toThrow();
    expect(refusal(sleeping(0), "1.32").message).toContain("must be greater than 0");
  });

  it("lets an update change a pod's image or lower its deadline", () => {
    const previous = admit(pod({}, { activeDeadlineSeconds: 60 }));
    expect(() => admit(pod({ image: "nginx:1.28" }, { activeDeadlineSeconds: 30 }), "1.34", previous)).not.toThrow();
    expect(refusal(pod({}, { activeDeadlineSeconds: 90 }), "1.34", previous).path).toBe("spec.activeDeadlineSeconds");
  });

  it.each([
    [pod(), pod({ readinessProbe: { tcpSocket } }), "spec"],
    [
      workload("Deployment"),
      workload("Deployment", { selector: { matchExpressions: [{ key: "app", operator: "Exists" }] } }),
      "spec.selector",
    ],
    [workload("StatefulSet"), workload("StatefulSet", { podManagementPolicy: "Parallel" }), "spec"],
    [job(), job({}, { args: ["again"] }), "spec.template"],
  ])("refuses an update of an immutable field (%#)", (before, after, path) => {
    expect(refusal(after, "1.34", admit(before)).path).toBe(path);
  });

  it("limits how many pods one object may ask for", () => {
    expect(() => admit(workload("Deployment", { replicas: 1_000_000_000 }))).toThrow(LimitError);
    expect(() => admit(job({ parallelism: 1_000_000_000 }))).toThrow(LimitError);
  });
});

it("refuses a time zone in a schedule from 1.29, and beside timeZone before", () => {
  const schedule = "TZ=Europe/Paris 0 9 * * *";
  expect(admit(cronJob({ schedule }), "1.28")).toMatchObject({ spec: { schedule } });
  expect(refusal(cronJob({ schedule, timeZone: "UTC" }), "1.28").message).toContain("cannot use both timeZone");
  expect(refusal(cronJob({ schedule }), "1.29").message).toContain("use timeZone field instead");
});

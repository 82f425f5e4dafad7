import { explain } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { pod } from "../fixtures";
import { deploymentOf, http, ran, workloadOf } from "./fixtures";

const quick = { listensAfter: "0s", onSigterm: { exitAfter: "0s" } };
const withInit = pod({}, { initContainers: [{ name: "init", image: "init" }] });
const ofInit = (exit) => ({ match: { container: "init" }, exit });
const failing = (probe, ...windows) => ({ ...quick, probes: { [probe]: { failing: windows } } });

it.each([
  [/Container app was OOMKilled at 20/, pod(), { runs: [{ exit: { after: "20s", oom: true } }] }],
  [/has failed to pull the image example.app:1 since \S+, last at/, pod(), { imagePull: { fails: true } }],
  [/has been pulling the image example.app:1 since/, pod(), { imagePull: { takes: "1h" } }],
  [/^Pod web has waited for a node since 0s: 0.1 nodes/, pod({}, { nodeSelector: { gpu: "yes" } }), {}],
  [/^Pod web waits for its init container init, which has run since/, withInit, ofInit({ after: "1h" })],
  [/Container init exited 3 by itself.*\nThe kubelet backs off/, withInit, ofInit({ after: "2s", code: 3 })],
  [/waits for an initialDelaySeconds of 10m/, pod({ readinessProbe: { ...http, initialDelaySeconds: 600 } }), quick],
  [/liveness probe failed at .*, and not since/, pod({ livenessProbe: http }), failing("liveness", { to: "15s" })],
  [
    /readiness probe failed \d+ times from 3m/,
    pod({ readinessProbe: http }),
    failing("readiness", { from: "20s", to: "35s" }, { from: "3m" }),
  ],
])("says of a pod: %s", (sentence, manifest, behavior) => {
  expect(explain(ran(manifest, behavior, "5m"), "pod/web")).toMatch(sentence);
});

describe("after a step", () => {
  it.each([
    ["evict", "pod/web", {}, "It was evicted at 1m with 30s of grace."],
    ["delete", "pod/web", {}, "It was deleted at 1m with 30s of grace."],
    ["crash", "pod/web", {}, "Container app was made to crash at 1m, with exit code 1."],
    ["shutdown", "node-1", {}, "The node shut down without stopping it"],
    ["shutdown", "node-1", { shutdownGracePeriod: "30s" }, "A node's shutdown does not delete its pods"],
  ])("%s of %s with %j", (step, target, kubelet, sentence) => {
    const sim = ran(pod(), { onSigterm: "ignore" }, "1m", { kubelet });
    sim[step](target);
    sim.advance("5s");
    expect(explain(sim, "pod/web")).toContain(sentence);
  });

  it("a partition is still the cause once the kubelet has restarted", () => {
    const sim = ran(pod());
    sim.partition("node-1");
    sim.restartKubelet("node-1");
    sim.advance("2m");
    expect(explain(sim, "pod/web")).toContain("has been cut off from the API since 1m");
  });
});

describe("a workload", () => {
  it("whose rollout has stalled", () => {
    const sim = ran(deploymentOf({ readinessProbe: http }), quick);
    sim.behave({ listensAfter: "1h" });
    sim.rolloutRestart("deployment/web");
    sim.advance("15m");
    expect(explain(sim, "deployment/web")).toMatch(/exceeded its progress deadline[^]*readiness probe failed/);
  });

  it("that waits out minReadySeconds", () => {
    expect(explain(ran(deploymentOf({}, { minReadySeconds: 300 })), "deployment/web")).toContain("minReadySeconds, 5m");
  });

  it.each(["Never", "OnFailure"])("a Job that failed under restartPolicy %s", (restartPolicy) => {
    const job = workloadOf("Job", { restartPolicy }, { backoffLimit: 2 });
    const text = explain(ran(job, { ...quick, exit: { after: "5s", code: 2 } }, "10m"), "job/web");
    expect(text).toMatch(/^Job web failed at \S+ Job has reached the specified backoff limit/);
    expect(text).toContain("Container app exited 2 by itself");
    expect(text).not.toContain("the Job waits");
  });

  it("a StatefulSet behind a lost node, with nothing that it decided before", () => {
    const sim = ran(workloadOf("StatefulSet", {}, { replicas: 2, serviceName: "web" }), quick, "1m", { nodes: 2 });
    sim.powerOff(sim.pod("web-0").node);
    sim.advance("2m");
    expect(explain(sim, "statefulset/web")).not.toContain("At 0s");
    sim.advance("20m");
    expect(explain(sim, "statefulset/web")).toMatch(/waits until its object has gone[^]*until the node returns/);
  });
});

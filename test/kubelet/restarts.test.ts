import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { worldOf } from "../../src/simulation/simulation";
import { container, http, messagesOf, pod, recordsOf, sidecar, started, timesOf } from "../fixtures";

const crashes = { exit: { after: "1s", code: 1 } };
const delaysOf = (sim) => recordsOf(sim, "container.backOff").map(({ delay }) => delay / 1000);

describe("the crash back-off", () => {
  it("doubles from 10 s to 5 minutes", () => {
    const { sim, web } = started(pod(), { behavior: crashes, after: "15m" });
    expect(delaysOf(sim)).toEqual([10, 20, 40, 80, 160, 300, 300]);
    expect(web.status).toBe("CrashLoopBackOff");
    expect(web.container("app").state.waiting.message).toBe(
      `back-off 5m0s restarting failed container=app pod=web_default(${web.uid})`,
    );
  });

  it("lets go of a run that has been replaced", async () => {
    const { sim, web } = started(pod(), { behavior: crashes, after: "1m", trace: "off" });
    const run = new WeakRef(worldOf(sim).hosts.byName.get("node-1").sandboxes.get(web.uid).run("app"));
    sim.advance("1h");
    // A WeakRef holds its target until the present task ends.
    await setImmediate();
    setFlagsFromString("--expose-gc");
    runInNewContext("gc")();
    expect(run.deref() === undefined).toBe(true);
    expect(web.restarts).toBeGreaterThan(10);
  });

  it("is forgotten after ten minutes", () => {
    const { sim } = started(pod(), { behavior: { exit: { after: "11m", code: 1 } }, after: "1h" });
    expect(delaysOf(sim)).toEqual([]);
  });

  it.for([
    [{ featureGates: { ReduceDefaultCrashLoopBackOffDecay: true } }, 60],
    [
      { featureGates: { KubeletCrashLoopBackOffMax: true }, crashLoopBackOff: { maxContainerRestartPeriod: "20s" } },
      20,
    ],
  ])("is capped by %j", ([kubelet, cap]) => {
    expect(Math.max(...delaysOf(started(pod(), { behavior: crashes, after: "15m", kubelet }).sim))).toBe(cap);
  });
});

it("follows a container's own restart rules from 1.35, and says that 1.34 drops them", () => {
  const restartPolicyRules = [{ action: "Restart", exitCodes: { operator: "In", values: [42] } }];
  const manifest = pod({ restartPolicy: "Never", restartPolicyRules }, { restartPolicy: "Never" });
  const behavior = { ...crashes, runs: [{ exit: { code: 42 } }] };
  expect(started(manifest, { behavior, kubernetesVersion: "1.35" }).web).toMatchObject({
    restarts: 1,
    phase: "Failed",
  });
  const { web } = started(manifest, { behavior });
  expect(web).toMatchObject({ restarts: 0, phase: "Failed" });
  expect(web.assumptions.filter(({ kind }) => kind === "ignored")).not.toEqual([]);
});

it("restarts a container whose image is changed", () => {
  const { sim, web } = started(pod());
  sim.patch(web, { spec: { containers: [{ name: "app", image: "example/app:2" }] } });
  sim.runUntil(() => web.restarts === 1);
  expect(web.container("app").image).toBe("example/app:2");
  expect(messagesOf(web, "Killing")).toEqual(["Container app definition changed, will be restarted"]);
});

it("shows a sidecar that keeps exiting 0 as Completed, not as backing off", () => {
  const behavior = { match: { container: "proxy" }, exit: { after: "5s" } };
  const { web } = started(pod({}, { initContainers: [sidecar("proxy")] }), { behavior, after: "4m" });
  expect(web.container("proxy")).toMatchObject({ state: { terminated: { reason: "Completed" } }, restartCount: 5 });
});

it("shows an init container's progress and failure as kubectl does", () => {
  const initContainers = [container("first"), container("second")];
  const behavior = { match: { container: "second" }, exit: { after: "10s", code: 2 } };
  const { sim, web } = started(pod({ readinessProbe: http() }, { initContainers }), { behavior });
  expect(sim.podTable()).toBe("NAME   READY   STATUS     RESTARTS   AGE\nweb    0/1     Init:1/2   0          10s");
  sim.runUntil(() => web.status === "Init:CrashLoopBackOff");
  expect(sim.podTable()).toMatch(/Init:CrashLoopBackOff +1 \(\d+s ago\)/);
});

it("runs the init containers again in a new sandbox after a reboot", () => {
  const { sim, web } = started(pod({}, { initContainers: [container("migrate")] }));
  sim.powerOff("node-1");
  sim.boot("node-1");
  sim.advance("10s");
  expect(recordsOf(sim, "container.started").map(({ container }) => container)).toEqual([
    "migrate",
    "app",
    "migrate",
    "app",
  ]);
  expect(web.ready).toBe(true);
});

describe("image pulls", () => {
  it("go one at a time on a node, and only once for each image", () => {
    const sim = new Simulation();
    sim.behave({ imagePull: { takes: "20s" } });
    sim.apply([pod({}, {}, "a"), pod({}, {}, "b"), pod({ image: "example/other:1" }, {}, "c")]);
    sim.advance("1m");
    expect(timesOf(sim, "container.started")).toEqual([20.6, 20.6, 40.6]);
  });

  it("are tried again once the image is there", () => {
    const { sim, web } = started(pod(), { behavior: { imagePull: { fails: true } }, after: "2m" });
    expect(web.status).toMatch(/ImagePull/);
    sim.behave({ imagePull: { fails: false } });
    expect(sim.runUntil(() => web.ready)).toBeLessThan(100_000);
  });
});

describe("a pod that names its node", () => {
  it("is rejected by the kubelet if it does not fit", () => {
    const manifest = pod({ resources: { requests: { cpu: "2" } } }, { nodeName: "node-1" });
    const { web } = started(manifest, { nodes: [{ allocatable: { cpu: "1" } }] });
    expect(web.object.status).toMatchObject({
      phase: "Failed",
      reason: "OutOfcpu",
      message: "Pod was rejected: Node didn't have enough resource: cpu, requested: 2000, used: 0, capacity: 1000",
    });
  });

  it("is rejected past maxPods", () => {
    const sim = new Simulation({ kubelet: { maxPods: 1 } });
    sim.apply(["a", "b"].map((name) => pod({}, { nodeName: "node-1" }, name)));
    sim.advance("5s");
    expect(["a", "b"].map((name) => sim.pod(name).status)).toEqual(["Running", "OutOfpods"]);
  });
});

// What the kubelets of 1.35 and later do differently.
import { explain } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { container, exec, http, pod, recordsOf, sidecar, started } from "../fixtures";

const conditionOf = (web, name) => web.object.status.conditions.find(({ type }) => type === name);

it.for([
  ["1.34", 1],
  ["1.35.0", 0],
  ["1.35.3", 0],
  ["1.35.4", 1],
  ["1.36.0", 1],
])(
  "after a kubelet restart on %s, an app beside a sidecar with a startup probe restarts %i times",
  ([kubernetesVersion, restarts]) => {
    const manifest = pod({}, { initContainers: [sidecar("proxy", { startupProbe: http() })] });
    const { sim, web } = started(manifest, { kubernetesVersion, after: "1m" });
    sim.restartKubelet("node-1");
    sim.advance("1m");
    sim.crash(web, { container: "app" });
    sim.advance("1h");
    expect(web.container("app").restartCount).toBe(restarts);
    expect(explain(web).includes("kubernetes#136910")).toBe(restarts === 0);
  },
);

it.for([
  ["1.35.6", false],
  ["1.36.2", true],
  ["1.36.3", false],
  ["1.37", true],
])(
  "on %s, an exec probe that is under way when its pod is deleted gives a result: %s",
  ([kubernetesVersion, counts]) => {
    const manifest = pod({ readinessProbe: exec({ timeoutSeconds: 20 }) });
    const behavior = { onSigterm: "ignore", probes: { readiness: { takes: "8s" } } };
    const { sim, web } = started(manifest, { kubernetesVersion, behavior, after: "5s" });
    sim.delete(web);
    sim.advance("10s");
    expect(web.ready).toBe(counts);
  },
);

describe("after a boot", () => {
  function rebooted(manifest, behavior) {
    const { sim, web } = started(manifest, { kubernetesVersion: "1.35", behavior });
    sim.powerOff("node-1");
    sim.boot("node-1");
    sim.advance("5m");
    return { sim, web };
  }

  it("a pod under Never gets no sandbox for a container under OnFailure, and costs nothing", () => {
    const { sim, web } = rebooted(pod({ restartPolicy: "OnFailure" }, { restartPolicy: "Never" }));
    expect([web.phase, web.restarts]).toEqual(["Running", 0]);
    expect(explain(web)).toContain("a pod whose restartPolicy is Never does not get a new sandbox");
    const fired = sim.eventsFired;
    sim.advance("1h");
    expect(sim.eventsFired).toBe(fired);
  });

  it("a container under Never runs again, and the API refuses to hear of it", () => {
    const containers = [container("app"), container("once", { restartPolicy: "Never" })];
    const { sim, web } = rebooted(pod({}, { containers }));
    expect(recordsOf(sim, "container.started", { restartCount: 1 })).toHaveLength(2);
    expect(web.container("app").state.terminated.exitCode).toBe(255);
    expect(explain(web)).toContain("Container once had already finished, but runs again in a new sandbox");
  });
});

describe("PodReadyToStartContainers", () => {
  const duringPull = (kubernetesVersion, after) =>
    conditionOf(
      started(pod(), { kubernetesVersion, behavior: { imagePull: { takes: "1m" } }, after }).web,
      "PodReadyToStartContainers",
    );

  it("waits for the images until 1.36", () => {
    expect(duringPull("1.35", "10s").status).toBe("False");
    expect(duringPull("1.36", "10s").status).toBe("True");
  });

  it("says why it is False from 1.37", () => {
    expect(duringPull("1.36", "100ms").reason).toBeUndefined();
    expect(duringPull("1.37", "100ms")).toMatchObject({
      reason: "PodSandboxNotReady",
      message: "no pod sandbox exists",
    });
  });
});

it.for([
  ["1.36", "SysctlForbidden"],
  ["1.37", "Running"],
])("on %s, a pod that sets tcp_notsent_lowat is %s", ([kubernetesVersion, status]) => {
  const securityContext = { sysctls: [{ name: "net.ipv4.tcp_notsent_lowat", value: "16384" }] };
  expect(started(pod({}, { securityContext }), { kubernetesVersion }).web.status).toBe(status);
});

it.for([
  ["1.36", "Running"],
  ["1.37", "Failed"],
])("on %s, a pod whose sidecar passes its own ephemeral-storage limit is %s", ([kubernetesVersion, phase]) => {
  const limited = { resources: { limits: { "ephemeral-storage": "20Mi" } } };
  const manifest = pod(limited, { initContainers: [sidecar("logs", limited)] });
  const behavior = [{ onSigterm: "ignore" }, { match: { container: "logs" }, disk: "30Mi" }];
  expect(started(manifest, { kubernetesVersion, behavior, after: "2m" }).web.phase).toBe(phase);
});

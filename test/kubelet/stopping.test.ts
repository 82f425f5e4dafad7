import { crio } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { container, exec, http, messagesOf, pod, recordsOf, sidecar, started, timesOf } from "../fixtures";

const stubborn = { onSigterm: "ignore" };

/** Seconds from a delete at 10 s to the signal and to the exit. */
function stop(manifest, behavior, { gracePeriodSeconds, ...options } = {}) {
  const { sim, web } = started(manifest, { behavior, ...options });
  sim.delete(web, { gracePeriodSeconds });
  sim.advance("3m");
  const since = (type) => Math.round((timesOf(sim, type)[0] - 10) * 10) / 10;
  return { sim, web, signal: since("container.signaled"), exit: since("container.exited") };
}

describe("the grace period", () => {
  const withHook = pod({ lifecycle: { preStop: http() } });

  it.for([
    ["10.9s", 10.9, 30.9],
    ["29s", 29, 31],
    ["1h", 30, 32],
  ])("loses whole seconds to a preStop hook of %s, but never its last two", ([takes, signal, exit]) => {
    expect(stop(withHook, { ...stubborn, hooks: { preStop: { takes } } })).toMatchObject({ signal, exit });
  });

  it("starts over after the hook from 1.22 to 1.27", () => {
    const behavior = { ...stubborn, hooks: { preStop: { takes: "10s" } } };
    expect(stop(withHook, behavior, { kubernetesVersion: "1.27" })).toMatchObject({ signal: 10, exit: 40 });
  });

  it("is 2 s after a forced delete, whose object goes at once", () => {
    const { web, exit } = stop(pod(), stubborn, { gracePeriodSeconds: 0 });
    expect(exit).toBe(2);
    expect(web.history.at(-1)).toMatchObject({ at: 10_000, deleted: true });
  });

  it("does not end a process that SIGKILL cannot, and the kubelet tries again", () => {
    const { sim, web } = started(pod(), { behavior: { ...stubborn, unkillableFor: "10m" } });
    sim.delete(web);
    sim.advance("10m");
    expect(web.status).toBe("Terminating");
    expect(messagesOf(web, "FailedKillPod")).toHaveLength(1);
    sim.runUntil(() => web.deleted, { within: "1m" });
    expect(timesOf(sim, "container.exited")).toEqual([640]);
    expect(timesOf(sim, "container.signaled")).toEqual([10]);
  });

  it.for([
    ["containerd", undefined, 51.2],
    ["CRI-O", crio(), 40],
  ])("after a kubelet restart, under %s", ([, runtime, killedAt]) => {
    const { sim, web } = started(pod(), { behavior: stubborn, runtime });
    sim.delete(web);
    sim.advance("10s");
    sim.restartKubelet("node-1");
    sim.runUntil(() => web.deleted);
    expect(timesOf(sim, "container.exited")).toEqual([killedAt]);
  });
});

describe("a delete", () => {
  it("stores when the grace period ends, and a shorter second one moves that", () => {
    const { sim, web } = started(pod(), { behavior: stubborn });
    sim.delete(web);
    expect(web.object.metadata).toMatchObject({
      deletionTimestamp: "2025-01-01T00:00:40Z",
      deletionGracePeriodSeconds: 30,
    });
    sim.advance("5s");
    sim.delete(web, { gracePeriodSeconds: 60 });
    expect(web.object.metadata.deletionGracePeriodSeconds).toBe(30);
    sim.delete(web, { gracePeriodSeconds: 20 });
    expect(web.object.metadata.deletionTimestamp).toBe("2025-01-01T00:00:30Z");
    sim.delete(web, { gracePeriodSeconds: 5 });
    expect(web.object.metadata).toMatchObject({
      deletionTimestamp: "2025-01-01T00:00:15Z",
      deletionGracePeriodSeconds: 1,
    });
  });

  it.for([
    [0, "Succeeded"],
    [143, "Failed"],
  ])("ends a pod that exits %i as %s, whatever its restart policy", ([code, phase]) => {
    expect(stop(pod(), { onSigterm: { code } }).web.phase).toBe(phase);
  });

  it("leaves containers that never ran waiting, if it comes during initialization", () => {
    const { web } = stop(pod({}, { initContainers: [container("migrate")] }), { exit: { after: "1h" } });
    expect(web.phase).toBe("Failed");
    expect(web.container("app").state).toEqual({ waiting: { reason: "PodInitializing" } });
  });
});

describe("a preStop hook", () => {
  it("fails at once on an image with no shell, and the stop goes on", () => {
    const manifest = pod({ image: "gcr.io/distroless/static", lifecycle: { preStop: exec({}, ["sleep", "10"]) } });
    const { web, signal } = stop(manifest, {});
    expect(signal).toBeLessThan(0.2);
    expect(messagesOf(web, "FailedPreStopHook")).toEqual(["PreStopHook failed"]);
  });

  it("takes at least as long as the part of it that can be read", () => {
    const manifest = pod({ lifecycle: { preStop: exec({}, ["sh", "-c", "sleep 12; nginx -s quit"]) } });
    const { sim, signal } = stop(manifest, {});
    expect(signal).toBeCloseTo(12, 0);
    expect(sim.assumptions.find(({ kind }) => kind === "hook").declare).toContain('preStop: { takes: "12s" }');
  });

  it("can fail readiness while the process goes on serving", () => {
    const manifest = pod({ lifecycle: { preStop: http() }, readinessProbe: http({ periodSeconds: 1 }) });
    const { sim, web } = started(manifest, {
      behavior: { hooks: { preStop: { takes: "20s", failsReadiness: true } } },
    });
    sim.delete(web);
    sim.advance("5s");
    expect(web.ready).toBe(false);
    expect(recordsOf(sim, "container.signaled")).toEqual([]);
  });

  it("can itself tell the process to stop", () => {
    const behavior = { onSigterm: { exitAfter: "4s" }, hooks: { preStop: { takes: "10s", signals: true } } };
    expect(stop(pod({ lifecycle: { preStop: http() } }), behavior).exit).toBe(4);
  });
});

describe("sidecars", () => {
  const initContainers = [sidecar("logs"), sidecar("proxy", { startupProbe: http() })];

  it("get their signal last, in reverse order", () => {
    const { sim, web } = started(pod({}, { initContainers }), {
      behavior: { onSigterm: { exitAfter: "3s" } },
      after: "20s",
    });
    sim.delete(web);
    sim.runUntil(() => web.deleted);
    const signals = recordsOf(sim, "container.signaled").map(({ container, at }) => `${container} ${at}`);
    expect(signals).toEqual(["app 20000", "proxy 23000", "logs 26000"]);
  });

  it.for([
    ["1.29.4", 30],
    ["1.31", 0],
  ])("on %s wait %i s for a later one that never started", ([kubernetesVersion, signal]) => {
    const manifest = pod({}, { initContainers: initContainers.toReversed() });
    expect(stop(manifest, { listensAfter: "1h" }, { kubernetesVersion }).signal).toBe(signal);
  });
});

it("sends a container's own stop signal only where the version and the runtime both know it", () => {
  const manifest = pod({ lifecycle: { stopSignal: "SIGQUIT" } }, { os: { name: "linux" } });
  const kubelet = { featureGates: { ContainerStopSignals: true } };
  const signalOf = (options) => recordsOf(stop(manifest, {}, options).sim, "container.signaled")[0].signal;
  expect([{ kubelet, runtime: crio() }, { kubelet }, { runtime: crio() }].map(signalOf)).toEqual([
    "SIGQUIT",
    "SIGTERM",
    "SIGTERM",
  ]);
});

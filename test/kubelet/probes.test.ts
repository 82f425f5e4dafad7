import { describe, expect, it } from "vitest";
import { exec, gapsOf, http, idsOf, messagesOf, pod, recordsOf, started, timesOf } from "../fixtures";

describe("a hung process", () => {
  const probes = { http: http(), tcp: { tcpSocket: { port: 8080 } }, grpc: { grpc: { port: 8080 } }, exec: exec() };

  it.for([
    ["http", /context deadline exceeded \(Client.Timeout exceeded while awaiting headers\)$/],
    ["grpc", /timeout: health rpc did not complete within 1s$/],
    ["exec", /command timed out: "\/bin\/check" timed out after 1s$/],
  ])("times out over %s, is killed, and has a healthy replacement", ([handler, message]) => {
    const { sim, web } = started(pod({ livenessProbe: probes[handler] }));
    sim.hang(web);
    sim.advance("10m");
    expect(messagesOf(web, "Unhealthy")).toEqual([expect.stringMatching(message)]);
    expect(web.container("app")).toMatchObject({
      restartCount: 1,
      ready: true,
      lastState: { terminated: { exitCode: 137 } },
    });
    expect(idsOf(web).includes("hang:web/app/liveness")).toBe(handler === "exec");
  });

  it("passes a TCP probe for ever", () => {
    const { sim, web } = started(pod({ livenessProbe: probes.tcp }));
    sim.hang(web);
    sim.advance("1h");
    expect(web.restarts).toBe(0);
  });
});

it("leads from a restart back to each failed probe, and to the step that began it", () => {
  const { sim, web } = started(pod({ livenessProbe: http() }));
  sim.hang(web);
  sim.runUntil(() => web.restarts === 1);
  const chain = [recordsOf(sim, "container.started").at(-1)];
  while (chain.at(-1).cause) chain.push(sim.trace.find(({ id }) => id === chain.at(-1).cause));
  const failedProbe = ["probe.finished", "probe.started"];
  expect(chain.map(({ type }) => type)).toEqual([
    ...["container.started", "container.exited", "container.signaled", "container.killing", "probe.changed"],
    ...[failedProbe, failedProbe, failedProbe].flat(),
    ...["container.hung", "request.made"],
  ]);
});

it("keeps dialling a closed gRPC port until the timeout", () => {
  const { sim } = started(pod({ readinessProbe: { grpc: { port: 9000 }, timeoutSeconds: 2 } }), {
    behavior: { listensAfter: "1h" },
  });
  expect(recordsOf(sim, "probe.finished")[0]).toMatchObject({
    took: 2000,
    output: expect.stringContaining("failed to connect service"),
  });
});

it("needs no declared port for a number, and discards a probe whose named port is missing", () => {
  const named = pod({ livenessProbe: { httpGet: { port: "health" }, periodSeconds: 60 } });
  const { sim, web } = started(named, { after: "5m" });
  expect(web.restarts).toBe(0);
  expect(recordsOf(sim, "probe.finished").map(({ result }) => result)).toEqual(Array(12).fill("error"));
  expect(started(pod({ readinessProbe: http() })).web.ready).toBe(true);
});

it("never overlaps probes: one tick is kept during an overrun, and the rest are dropped", () => {
  const livenessProbe = http({ periodSeconds: 2, timeoutSeconds: 10 });
  const { sim } = started(pod({ livenessProbe }), {
    behavior: { probes: { liveness: { takes: "5s" } } },
    after: "20s",
    trace: "full",
  });
  expect(gapsOf(timesOf(sim, "probe.started"))).toEqual([5, 5, 5]);
});

it("carries failures below the threshold over to the next container", () => {
  const behavior = { probes: { liveness: { failing: [{}] } }, runs: [{ exit: { after: "25s", code: 1 } }] };
  const { sim } = started(pod({ livenessProbe: http() }), { behavior, after: "35s" });
  expect(timesOf(sim, "container.killing")).toEqual([30.4]);
});

it("does not let liveness run on the tick on which startup passes", () => {
  const { sim } = started(pod({ startupProbe: http(), livenessProbe: http() }), { after: "25s", trace: "full" });
  expect(timesOf(sim, "probe.started", { probe: "startup" })).toEqual([10.4]);
  expect(timesOf(sim, "probe.started", { probe: "liveness" })).toEqual([20.4]);
});

it("wakes a parked worker for a failure that its behaviour foretells", () => {
  const behavior = { probes: { readiness: { failing: [{ from: "100d", to: "100d1m" }] } } };
  const { sim, web } = started(pod({ readinessProbe: http() }), { behavior, after: "100d45s" });
  expect(web.ready).toBe(false);
  sim.advance("1m");
  expect(web.ready).toBe(true);
  expect(sim.eventsFired).toBeLessThan(100);
});

it("follows a readiness gate that a patch sets", () => {
  const { sim, web } = started(pod({}, { readinessGates: [{ conditionType: "example.com/registered" }] }));
  expect(web.ready).toBe(false);
  sim.patch(web, { status: { conditions: [{ type: "example.com/registered", status: "True" }] } });
  expect(sim.runUntil(() => web.ready)).toBeLessThan(1100);
});

it.for([
  ["1.34", true],
  ["1.35", false],
])("after a kubelet restart on %s, a probed pod turning unready is %s", ([kubernetesVersion, turnsUnready]) => {
  const { sim, web } = started(pod({ readinessProbe: http({ successThreshold: 3 }) }), {
    kubernetesVersion,
    after: "1m",
  });
  sim.restartKubelet("node-1");
  sim.advance("1m");
  expect(web.history.some(({ at, ready }) => at > 60_000 && !ready)).toBe(turnsUnready);
  expect(web.ready).toBe(true);
});

it.for([
  ["1.34", false],
  ["1.35", true],
  ["1.37", false],
])("on %s, a draining pod's exec readiness being frozen is %s", ([kubernetesVersion, stillReady]) => {
  const behavior = { onSigterm: { exitAfter: "20s", closesPort: true } };
  const { sim, web } = started(pod({ readinessProbe: exec({ periodSeconds: 2 }) }), { kubernetesVersion, behavior });
  sim.delete(web);
  sim.advance("15s");
  expect(web.ready).toBe(stillReady);
});

it("limits a pod's warnings to a burst of 25, and then one in five minutes", () => {
  const { web } = started(pod({ readinessProbe: http({ periodSeconds: 1 }) }), {
    behavior: { listensAfter: "1h" },
    after: "4m",
  });
  expect(web.events.find(({ reason }) => reason === "Unhealthy").count).toBe(25);
});

it("owns up to a probe that dials another host, unless the pod is on the node's network", () => {
  const probed = { livenessProbe: { httpGet: { host: "127.0.0.1", port: 8080 } } };
  expect(idsOf(started(pod(probed)).web)).toContain("ignored:web/app/livenessProbe");
  expect(idsOf(started(pod(probed, { hostNetwork: true })).web)).not.toContain("ignored:web/app/livenessProbe");
});

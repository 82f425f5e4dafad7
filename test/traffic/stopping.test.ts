import { explain, timeline } from "kubelet-sim";
import { describe, expect, test } from "vitest";
import { app, deployment, guesses, pod, running, service, story } from "./web";

const LAGGING = { rate: 20, routingLag: "2s" };

/** Deletes pod a of two, a second into the traffic. */
function deleted(behavior, options = {}, step = 60_000) {
  const sim = running([service(), pod("a"), pod("b")], behavior);
  const traffic = sim.traffic("service/web", { ...LAGGING, ...options });
  sim.advance("1010ms");
  const handle = sim.pod("a");
  sim.delete(handle);
  for (let passed = 0; passed < 60_000; passed += step) {
    sim.advance(step);
    expect(traffic.served).toBeGreaterThan(0);
  }
  const [signal, exit] = ["container.signaled", "container.exited"].map((type) =>
    sim.trace.find((record) => record.type === type),
  );
  return { sim, handle, traffic, stopTakes: exit.at - signal.at, code: exit.exitCode };
}

describe("failsRequests", () => {
  test("requests are answered with errors until the port closes, and refused from then on", () => {
    const onSigterm = { failsRequests: true, closesPort: "1s", exitAfter: "5s" };
    const { sim, traffic } = deleted({ onSigterm, requestTakes: "300ms" });
    expect(story(traffic)).toEqual([
      ["errored", 10, 'The container "app" was shutting down, and answered with errors.'],
      ["refused", 10, 'The container "app" had closed its port.'],
    ]);
    expect(traffic).toMatchObject({ errored: 10, refused: 10, cut: 0, failed: 20 });
    expect(timeline(sim)).toContain("10 requests to service/web answered with an error");
  });

  test("a delay that covers the routing lag loses nothing", () => {
    expect(deleted({ onSigterm: { failsRequests: "3s", exitAfter: "5s" }, requestTakes: 0 }).traffic.failed).toBe(0);
  });

  test("it holds for a container that the serving one needs", () => {
    const containers = [
      { ...app, ports: [{ containerPort: 8080 }] },
      { name: "proxy", image: "proxy" },
    ];
    const sim = running([service()], { onSigterm: { exitAfter: "5s" }, requestTakes: 0 });
    sim.behave({ match: { container: "app" }, needs: "proxy" });
    sim.behave({ match: { container: "proxy" }, onSigterm: { failsRequests: true } });
    sim.apply(pod("a", { containers }));
    sim.advance("10s");
    const traffic = sim.traffic("service/web", LAGGING);
    sim.delete("pod/a");
    sim.advance("4s");
    expect(traffic.windows[0]).toMatchObject({ outcome: "errored", cause: expect.stringContaining('"proxy"') });
  });
});

test("failsReadiness can begin some time after the signal", () => {
  const probed = { ...app, readinessProbe: { httpGet: { port: 8080 }, periodSeconds: 1, failureThreshold: 1 } };
  const sim = running([pod("a", { containers: [probed] })], { onSigterm: { failsReadiness: "5s", exitAfter: "20s" } });
  sim.delete("pod/a");
  sim.advance("4.9s");
  expect(sim.pod("a").ready).toBe(true);
  sim.advance("2s");
  expect(sim.pod("a").ready).toBe(false);
  expect(explain(sim.pod("a"))).toContain("readiness probe");
});

describe("keepsConnections", () => {
  const server = { onSigterm: { exitAfter: "300ms", keepsConnections: "5s" }, requestTakes: "300ms" };

  test("with new connections the port refuses, and the process exits on time", () => {
    const { traffic, stopTakes } = deleted(server, { keepAlive: false });
    expect([traffic.refused, stopTakes, guesses(traffic)]).toEqual([20, 300, []]);
  });

  test("where no traffic says how it connects, that is a guess", () => {
    const { traffic, stopTakes } = deleted(server);
    expect([stopTakes, guesses(traffic)]).toEqual([300, ["sigterm:a/app/connections"]]);
  });

  test("a proxy's pool is served during the lag, and holds the process until it has timed out", () => {
    const { traffic, stopTakes, code } = deleted(server, { keepAlive: "proxy" });
    expect([traffic.failed, code, guesses(traffic)]).toEqual([0, 0, ["routing:web/keepAlive"]]);
    expect(stopTakes).toBeGreaterThan(2000 + 200 + 5000);
    expect(stopTakes).toBeLessThanOrEqual(2000 + 300 + 5000 + 50);
  });

  test("what the connections that were in use cannot carry is refused, however time is cut", () => {
    // Requests come every 100 ms, and so need four connections. One of those is idle most of the time.
    const slower = { ...server, requestTakes: "301ms" };
    const { traffic } = deleted(slower, { keepAlive: "proxy" });
    expect(traffic).toMatchObject({ refused: 5, failed: 5 });
    expect(deleted(slower, { keepAlive: "proxy" }, 30).traffic.windows).toEqual(traffic.windows);
  });

  test("with no request in flight, no connection is kept", () => {
    const { traffic, stopTakes } = deleted({ ...server, requestTakes: "1ms" }, { keepAlive: "proxy" });
    expect([traffic.refused, stopTakes]).toEqual([20, 300]);
  });

  test("a process with no idle timeout waits for the pool until it is killed", () => {
    const patient = { ...server, onSigterm: { keepsConnections: true } };
    const { traffic, stopTakes, code } = deleted(patient, { keepAlive: "proxy" });
    expect([traffic.failed, stopTakes, code]).toEqual([0, 30_000, 137]);
  });

  test("clients stay with the pod until it is killed, and then go to the other", () => {
    const { sim, handle, traffic, stopTakes, code } = deleted(server, { keepAlive: "client" });
    for (const text of [explain(handle), timeline(sim)])
      expect(text).toContain("still waiting for kept-alive connections");
    expect([stopTakes, code]).toEqual([30_000, 137]);
    expect(traffic).toMatchObject({ cut: 3, failed: 3 });
  });

  test("clients hold each old pod of a rollout", () => {
    const sim = running([service(), deployment(2)], server);
    const traffic = sim.traffic("service/web", { ...LAGGING, keepAlive: "client" });
    sim.advance("1010ms");
    sim.rolloutRestart("deployment/web");
    sim.advance("2m");
    const exits = sim.trace.filter(({ type }) => type === "container.exited");
    expect(exits).toMatchObject([{ exitCode: 137 }, { exitCode: 137 }]);
    expect(traffic.failed).toBe(traffic.cut);
  });

  test("clients of a process that closes its connections are refused until the proxy drops it", () => {
    const { traffic, stopTakes } = deleted({ ...server, onSigterm: "drain" }, { keepAlive: "client" });
    expect([traffic.refused, traffic.failed, stopTakes]).toEqual([20, 20, 300]);
  });

  test("a shell that exits at once does not wait for the app's connections", () => {
    const wrapped = { ...server, shell: "dash", entrypoint: ["dumb-init", "sh", "-c", "server"] };
    expect(deleted(wrapped, { keepAlive: "client" }).stopTakes).toBe(0);
  });
});

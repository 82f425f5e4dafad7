import { describe, expect, test } from "vitest";
import { app, deployment, guesses, listening, pod, proxy, running, service, stated } from "./web";

describe("routing", () => {
  test.each([
    ["1.25", 500],
    ["1.26", 0],
  ])("on %s, a last pod that serves while it terminates leaves %d unrouted", (kubernetesVersion, unrouted) => {
    const sim = running([service(), pod("web")], { onSigterm: "ignore" }, { kubernetesVersion });
    const traffic = sim.traffic("service/web", stated);
    sim.delete("pod/web");
    sim.advance("5s");
    expect(traffic).toMatchObject({ unrouted, failed: unrouted });
  });

  test("a slow addition does not bring back a pod that has gone since", () => {
    const sim = running([service()]);
    const traffic = sim.traffic("service/web", { ...stated, routingLag: { add: "30s", remove: "1s" } });
    sim.apply(pod("web"));
    sim.advance("5s");
    sim.delete("pod/web");
    sim.advance("55s");
    expect(traffic).toMatchObject({ sent: 6000, unrouted: 6000 });
  });

  test("a Service that is deleted and applied again is followed", () => {
    const sim = running([service(), pod("web")]);
    const traffic = sim.traffic("service/web", stated);
    sim.delete("service/web");
    sim.advance("2s");
    sim.apply(service());
    sim.advance("3s");
    expect(traffic).toMatchObject({ unrouted: 200, served: 300 });
  });

  test("a workload needs no Service, and its pods count even as they outlive it", () => {
    const sim = running([deployment(2), pod("stranger")], { onSigterm: { exitAfter: "2s" } });
    const traffic = sim.traffic(sim.workload("deployment/web"), { ...stated, routingLag: "1s" });
    sim.hang("stranger");
    sim.delete("deployment/web");
    sim.advance("2s");
    expect(traffic).toMatchObject({ ref: "deployment/web", served: 200, failed: 0 });
    sim.advance("1m");
    expect(traffic.served).toBe(200);
  });

  test("a rollout over several slices takes every pod in turn", () => {
    const lifecycle = { preStop: { sleep: { seconds: 2 } } };
    const sim = running([service(), deployment(250, { containers: [{ ...app, lifecycle }] })], {}, { nodes: 4 });
    const traffic = sim.traffic("service/web", { rate: 1e6, requestTakes: "500ms", routingLag: "1s" });
    sim.rolloutRestart("deployment/web");
    sim.advance("5m");
    expect(traffic.failed).toBe(0);
    sim.hang(sim.workload("deployment/web").pods[249]);
    const inFlight = traffic.timedOut;
    sim.advance("1s");
    expect(traffic.timedOut - inFlight).toBe(1e6 / 250);
  });
});

describe("ports", () => {
  const admin = { ...proxy, ports: [{ name: "admin", containerPort: 9000 }] };
  const ports = [
    { name: "web", port: 80, targetPort: "http" },
    { name: "ops", port: 90, targetPort: 9000 },
    { name: "none", port: 70, targetPort: "absent" },
  ];

  test.each([
    ["service/web", 80, {}, []],
    ["service/web", "ops", { timedOut: 100 }, []],
    ["service/web", 70, { unrouted: 100 }, []],
    ["service/web", undefined, {}, ["routing:web/port"]],
    ["pod/web", "http", {}, []],
    ["pod/web", 9000, { timedOut: 100 }, []],
    ["pod/web", undefined, { timedOut: 100 }, ["routing:web/container"]],
  ])("%s at port %s reaches the container that declares it", (reference, port, failures, ids) => {
    const sim = running([service({ ports }), pod("web", { containers: [admin, listening] })]);
    sim.hang("web", { container: "proxy" });
    const traffic = sim.traffic(reference, { ...stated, port });
    sim.advance("1s");
    expect(traffic).toMatchObject({ timedOut: 0, unrouted: 0, refused: 0, ...failures });
    expect(guesses(traffic)).toEqual(ids);
  });

  test.each([
    [[app], []],
    [[admin, app], []],
    [[app, proxy], ["routing:web/container"]],
    [[admin], ["routing:web/container"]],
  ])("an undeclared port is a guess unless just one container declares none (%#)", (containers, ids) => {
    const sim = running([service(), pod("web", { containers })]);
    expect(guesses(sim.traffic("service/web", stated))).toEqual(ids);
  });
});

import { ApiError, InputError, Simulation } from "kubelet-sim";
import { describe, expect, test } from "vitest";
import { deployment, guesses, listening, pod, running, service, stated } from "./web";

describe("assumptions", () => {
  test.each(["service/web", "deployment/web"])("%s has those of a pod that is not an endpoint yet", (ref) => {
    const initContainers = [{ name: "init", image: "busybox", command: ["sh", "-c", "sleep 500; migrate"] }];
    const sim = running([service(), deployment(1, { initContainers })]);
    const traffic = sim.traffic(ref, stated);
    expect(guesses(traffic)).toContain("exit:web/init");
    traffic.stop();
    expect(guesses(traffic)).toContain("exit:web/init");
  });

  test.each([
    [undefined, ["routingLag:web"]],
    [{ remove: "1s" }, ["routingLag:web/add"]],
    [{ add: "1s" }, ["routingLag:web/remove"]],
    [0, []],
  ])("a routing lag of %j assumes %j, for this traffic alone", (routingLag, ids) => {
    const sim = running([service(), pod("web")]);
    expect(guesses(sim.traffic("service/web", { rate: 1, routingLag }))).toEqual(ids);
    expect(guesses(sim.traffic("service/web", stated))).toEqual([]);
    expect(sim.traffics).toHaveLength(2);
  });

  test("a routing setting that is not modelled is a guess, even if it is set later", () => {
    const sim = running([service({ type: "LoadBalancer", externalTrafficPolicy: "Local" }), pod("web")]);
    const traffic = sim.traffic("service/web", stated);
    sim.patch("service/web", { spec: { sessionAffinity: "ClientIP" } });
    expect(guesses(traffic)).toEqual(["routing:web/externalTrafficPolicy", "routing:web/sessionAffinity"]);
  });

  test("instant requests are a guess once a process ends, and a pod's guesses outlast the pod", () => {
    const sim = new Simulation();
    sim.behave({ listensAfter: 0 });
    sim.apply([service(), pod("old")]);
    sim.advance("1m");
    const traffic = sim.traffic("service/web", { rate: 1, routingLag: 0 });
    sim.advance("1m");
    expect(guesses(traffic)).toEqual([]);
    sim.delete("pod/old");
    sim.advance("1m");
    sim.apply(pod("new"));
    sim.advance("1m");
    expect(guesses(traffic)).toEqual(["sigterm:old/app", "routing:web/requestTakes"]);
  });
});

describe("watching", () => {
  test("changes no record and fires no event", () => {
    const play = (watch: boolean) => {
      const sim = running([service(), deployment(3)], {}, { nodes: 2 });
      if (watch) sim.traffic("service/web", { rate: 1e6, requestTakes: "1s", routingLag: "3s" });
      sim.rolloutRestart("deployment/web");
      sim.after("2s", () => sim.powerOff("node-1"));
      sim.after("1m", () => sim.boot("node-1"));
      sim.advance("10m");
      return [sim.eventsFired, sim.trace];
    };
    expect(play(true)).toEqual(play(false));
  });

  test("keeps the latest 10,000 windows, and counts every request", () => {
    const sim = running([service(), pod("web")], { listensAfter: "5s", exit: { after: "11m" } }, { trace: "off" });
    const traffic = sim.traffic("service/web", { rate: 100, requestTakes: "1s", routingLag: "1s" });
    sim.advance("20d");
    const { windows } = traffic;
    expect(windows).toHaveLength(10_000);
    expect(sim.now - windows[9999].from).toBeLessThan(12 * 60_000);
    expect(windows.reduce((sum, { requests }) => sum + requests, 0)).toBeLessThan(traffic.failed);
  });
});

describe("bad input", () => {
  const external = { ...service({ type: "ExternalName", externalName: "example.com" }), metadata: { name: "away" } };
  const config = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "web" } };

  test.each([
    ["service/web", undefined, InputError, "options: is required"],
    ["service/web", {}, InputError, "options.rate: is required"],
    ...[0, -1, NaN, Infinity, 1e10, "100"].map(
      (rate) => ["service/web", { rate }, InputError, "options.rate: "] as const,
    ),
    ["service/web", { rate: 1, lag: "1s" }, InputError, "options.lag: unknown field"],
    ["service/web", { rate: 1, routingLag: { remove: "3" } }, InputError, "options.routingLag.remove: "],
    ["service/web", { rate: 1, routingLag: "3" }, InputError, 'options.routingLag: "3" is not a duration'],
    ["service/web", { rate: 1, port: 8080 }, InputError, "options.port: service/web has no port 8080. It has: 80."],
    ["pod/web", { rate: 1, port: "grpc" }, InputError, 'pod/web has no port "grpc". It has: 8080 (http).'],
    ["web", { rate: 1 }, InputError, 'reference: "web" is not of the form'],
    ["service/wbe", { rate: 1 }, ApiError, '"wbe" not found'],
    ["service/away", { rate: 1 }, InputError, "service/away selects no pods"],
    ["configmap/web", { rate: 1 }, InputError, "configmap/web is not a Service, and has no pods"],
  ])("%s with %j is refused, and nothing changes", (reference, options, type, message) => {
    const sim = running([service(), external, config, pod("web", { containers: [listening] })]);
    const before = [sim.trace, sim.assumptions, sim.traffics];
    const call = () => sim.traffic(reference, options as never);
    expect(call).toThrow(type);
    expect(call).toThrow(message);
    expect([sim.trace, sim.assumptions, sim.traffics]).toEqual(before);
  });
});

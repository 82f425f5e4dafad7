import { ApiError, InputError, Simulation, type Traffic } from "kubelet-sim";
import { describe, expect, test } from "vitest";
import { app, deployment, pod, running, service } from "./web";

const stated = { rate: 100, requestTakes: 0, routingLag: 0 };
const proxy = { name: "proxy", image: "example/proxy:1" };
const listening = { ...app, ports: [{ name: "http", containerPort: 8080 }] };
const guesses = (traffic: Traffic) => traffic.assumptions.map(({ id }) => id);
const story = (traffic: Traffic) => traffic.windows.map(({ outcome, requests, cause }) => [outcome, requests, cause]);

describe("arrivals", () => {
  test.each([
    [100, "10s", 1000],
    [100, "1ms", 1],
    [100, 0, 0],
    [0.1, "30s", 3],
    [0.1, "30001ms", 4],
    [1 / 49, "49s", 1],
    [1 / 60, "365d", 525_600],
    [1e6, "365d", 31_536e9],
    [Number.MIN_VALUE, "365d", 1],
  ])("a rate of %d for %s sends %d", (rate, time, sent) => {
    const sim = running([service(), pod("web")]);
    const traffic = sim.traffic("service/web", { ...stated, rate });
    sim.advance(time);
    expect(traffic).toMatchObject({ sent, served: sent, failed: 0, windows: [] });
  });

  test("request k goes to endpoint k mod n by pod name, and sees what happened later in its instant", () => {
    const sim = running([service(), pod("c"), pod("a"), pod("b")]);
    const traffic = sim.traffic("service/web", { ...stated, rate: 1 });
    sim.hang("a");
    sim.hang("c");
    sim.advance("6s");
    expect(traffic.windows).toMatchObject([
      { pod: "a", from: 60_000, to: 63_001, requests: 2, outcome: "timedOut" },
      { pod: "c", from: 62_000, to: 65_001, requests: 2, outcome: "timedOut" },
    ]);
  });

  test("after stop() none arrives, and those in flight can still be cut", () => {
    const sim = running([service(), pod("web")]);
    const traffic = sim.traffic("service/web", { ...stated, requestTakes: "2s" });
    sim.advance("5s");
    traffic.stop();
    sim.advance("1s");
    sim.crash("web");
    sim.advance("1m");
    traffic.stop();
    expect(traffic).toMatchObject({ sent: 500, served: 401, cut: 99, inFlight: 0, refused: 0 });
  });
});

describe("processes", () => {
  test("a request that ends exactly as its process does is served", () => {
    const sim = running([service(), pod("web")]);
    const traffic = sim.traffic("service/web", { ...stated, rate: 1, requestTakes: "2s" });
    sim.advance("3s");
    sim.crash("web");
    expect(traffic).toMatchObject({ sent: 3, served: 2, cut: 1, inFlight: 0 });
    const [{ record, ...window }] = traffic.windows;
    expect(window).toMatchObject({ from: 62_000, to: 63_000, pod: "web", namespace: "default" });
    expect(sim.trace.find(({ id }) => id === record)).toMatchObject({ type: "container.exited", endedBy: "crash" });
  });

  test("a hang times out the requests in flight and the later ones, and the kill cuts none again", () => {
    const sim = running([service(), pod("web")]);
    const traffic = sim.traffic("service/web", { ...stated, requestTakes: "1s" });
    sim.advance("5s");
    sim.hang("web");
    sim.advance("2s");
    sim.crash("web");
    expect(story(traffic)).toEqual([
      ["timedOut", 99, 'The container "app" hung, with requests in flight.'],
      ["timedOut", 200, 'The container "app" was hung.'],
    ]);
  });

  test("a power cut cuts what is in flight, a dead node times out, and a rebooted one refuses the old address", () => {
    const sim = running([service(), pod("web")]);
    const traffic = sim.traffic("service/web", { ...stated, requestTakes: "1s", routingLag: "1m" });
    sim.advance("5s");
    sim.powerOff("node-1");
    sim.advance("10s");
    sim.boot("node-1");
    sim.advance("20s");
    expect(story(traffic)).toEqual([
      ["cut", 99, 'The container "app" ended when its node lost power, with requests in flight.'],
      ["timedOut", 1000, 'The node "node-1" had no power.'],
      ["refused", 2000, "The pod lost its address when its node went down."],
    ]);
    const behind = traffic.windows.map(({ record }) => sim.trace.find(({ id }) => id === record)?.type);
    expect(behind).toEqual(["container.exited", "node.poweredOff", "node.booted"]);
  });

  test("a partitioned node serves until its pods are marked not ready", () => {
    const sim = running([service(), pod("web", { nodeName: "node-1" })], {}, { nodes: 2 });
    const traffic = sim.traffic("service/web", stated);
    sim.partition("node-1");
    const took = sim.runUntil(() => !sim.pod("web").ready);
    sim.advance("1s");
    expect(traffic).toMatchObject({ served: Math.ceil(took / 10), unrouted: 100, failed: 100 });
  });

  test("a force-deleted pod serves while it runs and the proxy lags", () => {
    const sim = running([service(), pod("web")], { onSigterm: { exitAfter: "1s" } });
    const traffic = sim.traffic("service/web", { ...stated, routingLag: "3s" });
    sim.delete("pod/web", { force: true });
    sim.advance("4s");
    expect(traffic).toMatchObject({ served: 100, refused: 200, unrouted: 100 });
  });

  test("a pod with no readiness probe refuses requests until it listens", () => {
    const sim = running([service()], { listensAfter: "5s" });
    const traffic = sim.traffic("service/web", stated);
    sim.apply(pod("web"));
    sim.advance("10s");
    const started = sim.trace.find((record) => record.type === "container.started");
    expect(traffic.windows).toMatchObject([
      { outcome: "unrouted", cause: "No endpoint was ready." },
      { outcome: "refused", cause: 'The container "app" was not listening yet.', record: started?.id },
    ]);
    expect(traffic.windows[1].to).toBe((started?.listensAt ?? 0) - 9);
  });

  test("a process that drains refuses new requests and finishes the old, which take as long as it declares", () => {
    const sim = running([service(), pod("web")], { onSigterm: "drain", requestTakes: "2s" });
    const traffic = sim.traffic("service/web", { rate: 100, routingLag: "1s" });
    sim.advance("5s");
    sim.delete("pod/web");
    sim.advance("1s");
    expect(traffic).toMatchObject({ inFlight: 99, refused: 100 });
    sim.advance("1s");
    expect(traffic).toMatchObject({ served: 500, cut: 0, inFlight: 0, assumptions: [] });
  });
});

test("with `signals: true`, the drain begins with the preStop hook", () => {
  const containers = [{ ...app, lifecycle: { preStop: { exec: { command: ["/quit"] } } } }];
  const hooks = { preStop: { signals: true, takes: "20s" } };
  const behavior = { onSigterm: "drain", requestTakes: "2s", hooks } as const;
  const sim = running([service(), pod("web", { containers })], behavior, { latencies: { execHook: 0 } });
  const traffic = sim.traffic("service/web", { rate: 100, routingLag: "1m" });
  sim.advance("5s");
  sim.delete("pod/web");
  sim.advance("3s");
  expect(story(traffic)).toEqual([
    ["refused", 200, 'The container "app" had closed its port.'],
    ["refused", 100, 'The container "app" exited after it was told to stop.'],
  ]);
});

test("a comparison with the handle that fails shows the counts", () => {
  const traffic = running([service(), pod("web")]).traffic("service/web", stated);
  expect(() => expect(traffic).toMatchObject({ failed: 1 })).toThrow("to match object { failed: 1 }");
  expect({ ...traffic }).toMatchObject({ sent: 0, failed: 0 });
});

describe("needs", () => {
  const meshed = (needs: string | string[]) => {
    const containers = [listening, proxy, { name: "agent", image: "example/agent:1" }];
    const sim = new Simulation();
    sim.behave({ match: { container: "app" }, needs }, { match: { container: "proxy" }, needs: ["agent", "app"] });
    sim.apply([service(), pod("web", { containers })]);
    sim.advance("1m");
    return { sim, traffic: sim.traffic("service/web", { ...stated, requestTakes: "1s" }) };
  };

  test("what a needed container needs counts too, cycles and all", () => {
    const { sim, traffic } = meshed("proxy");
    sim.advance("5s");
    sim.crash("web", { container: "agent" });
    expect(story(traffic)).toEqual([
      ["cut", 99, 'The container "agent", which "app" needs, crashed, with requests in flight.'],
    ]);
  });

  test("a container that nothing needs can hang unnoticed", () => {
    const { sim, traffic } = meshed([]);
    sim.hang("web", { container: "proxy" });
    sim.advance("5s");
    expect(traffic.failed).toBe(0);
  });

  test("a name that the pod lacks fails every request, and says why", () => {
    const { sim, traffic } = meshed("envoy");
    sim.advance("5s");
    expect(story(traffic)).toEqual([["refused", 500, 'The container "envoy", which "app" needs, is not in the pod.']]);
  });
});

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

describe("assumptions", () => {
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

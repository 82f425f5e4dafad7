import { Simulation } from "kubelet-sim";
import { describe, expect, test } from "vitest";
import { app, listening, pod, proxy, running, service, stated, story } from "./web";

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

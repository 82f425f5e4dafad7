import { describe, expect, it } from "vitest";
import { Simulation } from "../../src/index";
import { budget, checked, http, server, service, workload } from "./fixtures";

const graceful = { listensAfter: "5s", onSigterm: "drain", requestTakes: "2s" };
const sleeps = (seconds) => ({ ...server, lifecycle: { preStop: { sleep: { seconds } } } });
const rolling = (rollingUpdate) => ({ strategy: { rollingUpdate } });

describe("the longest routing lag that loses no request", () => {
  function lossesAt(routingLag, manifests, behavior) {
    const sim = new Simulation();
    sim.behave(behavior);
    sim.apply(manifests);
    sim.advance("1m");
    const traffic = sim.traffic("service/web", { rate: 100_000, routingLag });
    sim.rolloutRestart("deployment/web");
    sim.advance("5m");
    return traffic.failed;
  }

  it.each([
    ["an app that drains after a preStop sleep", sleeps(8), graceful, 8000],
    ["one that exits on its requests", sleeps(8), { ...graceful, onSigterm: { exitAfter: "0s" } }, 6000],
    ["one that serves on after the signal", server, { ...graceful, onSigterm: { exitAfter: "7s" } }, 5000],
    ["one that closes its port late", server, { ...graceful, onSigterm: { exitAfter: "9s", closesPort: "3s" } }, 3000],
    ["one that is killed", server, { ...graceful, onSigterm: "ignore" }, 28_000],
  ])("of %s is the one at which traffic begins to fail", (_, app, behavior, expected) => {
    const manifests = [service(), workload({ replicas: 3, app })];
    const { rolloutSurvivesLag: lag } = checked(manifests, behavior).figures;
    expect(Math.abs(lag - expected)).toBeLessThan(100);
    expect(lossesAt(lag, manifests, behavior)).toBe(0);
    expect(lossesAt(lag + 100, manifests, behavior)).toBeGreaterThan(0);
  });

  it("is that of the app, and not of its exporter", () => {
    const exporter = { name: "exporter", image: "exporter", ports: [{ name: "metrics", containerPort: 9100 }] };
    const containers = [{ name: "app", image: "web", ...sleeps(8) }, exporter];
    const ports = [
      { name: "metrics", port: 9100 },
      { name: "http", port: 8080 },
    ];
    const { figures } = checked([service({ ports }), workload({ replicas: 2, pod: { containers } })]);
    expect(figures.rolloutSurvivesLag).toBe(8000);
  });
});

describe("the fewest Ready pods", () => {
  it.each([
    [{ replicas: 4 }, 3, 3],
    [{ replicas: 4, ...rolling({ maxUnavailable: 0 }) }, 4, 3],
    [{ replicas: 4, ...rolling({ maxUnavailable: 3 }) }, 1, 3],
    [{ replicas: 3, kind: "StatefulSet" }, 2, 2],
    [{ replicas: 1 }, 1, 0],
  ])("of %j are %i in a rollout and %i in a drain", (spec, rolloutFewestReady, drainFewestReady) => {
    const { figures, found } = checked([service(), workload({ app: server, ...spec })], graceful);
    expect([found, figures]).toMatchObject([[], { rolloutFewestReady, drainFewestReady }]);
  });

  it("stay at none if the pod has no other node to go to", () => {
    const pod = { nodeSelector: { "kubernetes.io/hostname": "edge" } };
    const { figures, found } = checked([service(), workload({ replicas: 2, app: server, pod })], graceful);
    expect([found, figures.drainDowntime]).toEqual([[], null]);
  });
});

describe("requests that fail with no lag", () => {
  const web = (spec) => workload({ replicas: 3, app: server, ...spec });
  const together = {
    podAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: [
        { topologyKey: "kubernetes.io/hostname", labelSelector: { matchLabels: { app: "web" } } },
      ],
    },
  };

  it.each([
    ["no readiness probe", [service(), web({ app: {} })], graceful, "was not listening yet"],
    [
      "a probe that asks the app nothing",
      [service(), web({ app: { readinessProbe: { exec: { command: ["pgrep", "web"] } } } })],
      graceful,
      "was not listening yet",
    ],
    [
      "a Service that publishes unready pods",
      [service({ publishNotReadyAddresses: true }), web()],
      graceful,
      "service/web",
    ],
    [
      "an app that exits on its requests",
      [service(), web()],
      { ...graceful, onSigterm: { exitAfter: "0s" } },
      "in flight",
    ],
    [
      "a rollout that may take every pod",
      [service(), web(rolling({ maxUnavailable: "100%" }))],
      graceful,
      "No pod was Ready",
    ],
  ])("are a finding with %s", (_, manifests, behavior, cause) => {
    const { found, evidence, figures } = checked(manifests, behavior);
    expect([found, evidence]).toEqual([["finding requests-fail"], expect.stringContaining(cause)]);
    expect(figures.rolloutFailsRequestsFor).toBeGreaterThan(0);
    expect(figures).not.toHaveProperty("rolloutSurvivesLag");
  });

  it("are a finding when a drain takes all the replicas at once, until a budget stops that", () => {
    const manifests = [service(), web({ pod: { affinity: together } })];
    const { figures } = checked(manifests, graceful);
    expect(figures).toMatchObject({ drainFewestReady: 0, rolloutDowntime: 0 });
    expect(checked([...manifests, budget({ maxUnavailable: 1 })], graceful).found).toEqual(["finding drain-blocked"]);
  });

  it("are a warning while what the app does on SIGTERM is a guess", () => {
    const manifests = [service(), web(rolling({ maxUnavailable: 3 }))];
    expect(checked(manifests).found).toEqual(["warning requests-fail"]);
    expect(checked(manifests, { listensAfter: "0s", onSigterm: { exitAfter: "20s" } }).found).toEqual([]);
  });

  it.each([
    ["Recreate", [service(), web({ strategy: { type: "Recreate" } })]],
    ["one pod of a StatefulSet", [service(), web({ kind: "StatefulSet", replicas: 1 })]],
    ["one pod that may not surge", [service(), web({ replicas: 1, ...rolling({ maxSurge: 0, maxUnavailable: 1 }) })]],
    ["no Service", [web({ app: { ports: server.ports } })]],
    ["a Service that other pods serve too", [service(), web(rolling({ maxUnavailable: 3 })), web({ name: "canary" })]],
  ])("are only a figure with %s", (_, manifests) => {
    const { found, figures } = checked(manifests, graceful);
    expect(found).toEqual([]);
    expect(figures.rolloutDowntime).toBeGreaterThan(2000);
  });

  it("are not those between peers, nor those of a worker", () => {
    const peers = service({ clusterIP: "None", publishNotReadyAddresses: true });
    expect(checked([peers, web({ kind: "StatefulSet" })], graceful).found).toEqual([]);
    expect(checked(web({ app: {} }), graceful).figures).not.toHaveProperty("rolloutDowntime");
  });
});

it("gives figures that no name or image tag moves", () => {
  const figuresOf = (name, image) => {
    const app = { ...server, image, livenessProbe: http({ initialDelaySeconds: 90 }) };
    return checked([service(), workload({ name, replicas: 5, app })], { ...graceful, listensAfter: "75s" }).figures;
  };
  expect(figuresOf("web", "web:2")).toEqual(figuresOf("web", "web:1"));
  expect(figuresOf("shop", "web:3")).toEqual(figuresOf("web", "web:1"));
});

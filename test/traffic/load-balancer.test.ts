import { explain, InputError, runScenario, Simulation, timeline, UsageError } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, test } from "vitest";
import { recordsOf } from "../fixtures";
import { deployment, guesses, pod, running, service, story } from "./web";

const GATE = "example.com/registered";
const gated = { readinessGates: [{ conditionType: GATE }] };
const balancer = { readinessGate: GATE, registersAfter: "25s", deregistersAfter: "5s" };
const requests = { rate: 10, requestTakes: 0 };
const opened = { status: { conditions: [{ type: GATE, status: "True" }] } };

/** The load balancer comes first, and no time has passed. */
function declared(objects, behavior = {}, options = {}) {
  const sim = new Simulation({ nodes: 2 });
  sim.behave({ listensAfter: 0, onSigterm: { exitAfter: 0 }, ...behavior });
  sim.loadBalancer("service/web", { ...balancer, ...options });
  sim.apply(objects);
  return sim;
}

function serving(objects, behavior = {}, options = {}) {
  const sim = declared(objects, behavior, options);
  sim.advance("1m");
  return { sim, traffic: sim.traffic("service/web", requests) };
}

const condition = ({ object }, type) => object.status.conditions?.find((each) => each.type === type);
const decisions = (sim) => recordsOf(sim, "controller.decided").filter(({ message }) => /load balancer/.test(message));

function containersReadyAt(sim) {
  sim.runUntil(() => condition(sim.pod("web"), "ContainersReady")?.status === "True");
  return sim.now;
}

describe("registering", () => {
  test("sets the gate, and starts the requests, one delay after the containers are ready", () => {
    const sim = declared([service(), pod("web", gated)]);
    const traffic = sim.traffic("service/web", { rate: 1000, requestTakes: 0 });
    const due = containersReadyAt(sim) + 25_000;
    sim.runUntil(() => condition(sim.pod("web"), GATE)?.status === "True");
    expect(sim.now).toBe(due);
    expect(sim.pod("web")).toBecomeReadyWithin("2s", { mayAlreadyHold: true });
    sim.advance("10s");
    expect(story(traffic)).toEqual([["unrouted", due, "The load balancer had no registered pod."]]);
    expect(guesses(traffic)).toEqual([]);
    expect(decisions(sim)).toMatchObject([{ at: due, subject: "pod/web", namespace: "default" }]);
    expect(timeline(sim.pod("web"))).toContain("the load balancer of service/web registers it");
  });

  test("takes as long for a pod with no gate, which is Ready meanwhile and gets no condition", () => {
    const sim = declared([service(), pod("web")]);
    const due = containersReadyAt(sim) + 25_000;
    expect(sim.pod("web").ready).toBe(true);
    sim.advance("1m");
    expect(decisions(sim)).toMatchObject([{ at: due }]);
    expect(condition(sim.pod("web"), GATE)).toBeUndefined();
  });

  test("counts from the containers' readiness when it is declared later", () => {
    const sim = running([service(), pod("old", gated)]);
    sim.apply(pod("web", gated));
    const due = containersReadyAt(sim) + 25_000;
    sim.advance("10s");
    sim.loadBalancer("service/web", balancer);
    const traffic = sim.traffic("service/web", requests);
    sim.advance("2s");
    expect([sim.pod("old").ready, sim.pod("web").ready]).toEqual([true, false]);
    sim.advance("1m");
    // The API has the time in whole seconds.
    expect(decisions(sim).at(-1)).toMatchObject({ subject: "pod/web", at: due - (due % 1000) });
    expect(traffic).toHaveFailedNoRequest();
  });

  test("leaves alone another gate, another Service's pod and another namespace", () => {
    const other = pod("other", gated);
    const sim = declared([
      service(),
      pod("web", { readinessGates: [{ conditionType: "example.com/other" }] }),
      { ...other, metadata: { name: "other", labels: { app: "other" } } },
      { ...other, metadata: { ...other.metadata, namespace: "team" } },
    ]);
    sim.advance("5m");
    expect(decisions(sim)).toEqual([]);
  });

  test("does not happen to a pod that is deleted first", () => {
    const sim = declared([service(), pod("web", gated)], { onSigterm: "ignore" });
    const web = sim.pod("web");
    sim.advance("10s");
    sim.delete(web);
    sim.advance("1m");
    expect(decisions(sim)).toEqual([]);
    expect(condition(web, GATE)).toBeUndefined();
  });

  test("costs nothing while nothing changes, and traffic changes no pod", () => {
    const { sim } = serving([service(), deployment(3, gated)]);
    const unwatched = declared([service(), deployment(3, gated)]);
    sim.advance("9m");
    unwatched.advance("10m");
    expect(sim.trace).toEqual(unwatched.trace);
    const fired = sim.eventsFired;
    sim.advance("1000h");
    expect(sim.eventsFired).toBe(fired);
  });
});

describe("deregistering", () => {
  test.each([{}, { force: true }])("leaves a deleted pod its requests for the delay (%j)", (options) => {
    const { sim, traffic } = serving([service(), pod("a", gated), pod("b", gated)]);
    sim.delete("pod/a", options);
    sim.advance("1m");
    expect(traffic).toMatchObject({ refused: 25, failed: 25 });
    expect(decisions(sim).at(-1)).toMatchObject({ at: 65_000, subject: "pod/a" });
  });

  test("shows to traffic that starts after the pod has gone", () => {
    const { sim } = serving([service(), pod("web", gated)], {}, { deregistersAfter: "20s" });
    sim.delete("pod/web");
    sim.advance("10s");
    const late = sim.traffic("service/web", requests);
    sim.advance("15s");
    expect(late).toMatchObject({ refused: 100, unrouted: 50 });
  });

  test("follows a loss of readiness, after which the gate stays open and the delay is paid again", () => {
    const app = { name: "app", image: "web", readinessProbe: { httpGet: { port: 8080 }, periodSeconds: 1 } };
    const failing = [{ from: "70s", to: "100s" }];
    const { sim, traffic } = serving([service(), pod("web", { ...gated, containers: [app] })], {
      probes: { readiness: { failing } },
    });
    const web = sim.pod("web");
    sim.runUntil(() => !web.ready);
    const from = sim.now + 5000;
    sim.runUntil(() => web.ready);
    const to = sim.now + 25_000;
    sim.advance("1m");
    expect(decisions(sim).slice(1)).toMatchObject([{ at: from }, { at: to }]);
    expect(Math.abs(traffic.unrouted - (to - from) / 100)).toBeLessThanOrEqual(1);
  });

  test.each([
    ["Ready", "1m"],
    ["waiting for its gate", "10s"],
  ])("follows the loss of the node of a pod that is %s", (_, age) => {
    const sim = declared([service(), pod("web", gated)]);
    sim.advance(age);
    sim.powerOff(sim.pod("web").node);
    sim.advance("2m");
    const traffic = sim.traffic("service/web", requests);
    sim.advance("1s");
    expect(traffic).toMatchObject({ unrouted: 10, timedOut: 0 });
  });

  test("registers the new address of a pod whose node has rebooted", () => {
    const { sim } = serving([service(), pod("web", gated)]);
    const { node } = sim.pod("web");
    sim.powerOff(node);
    sim.boot(node);
    sim.advance("2m");
    const traffic = sim.traffic("service/web", requests);
    sim.advance("1s");
    expect(traffic).toMatchObject({ served: 10, failed: 0 });
  });

  test.each([
    ["the pod's labels change", (sim) => sim.patch("pod/web", { metadata: { labels: { app: "debug" } } })],
    ["the selector changes", (sim) => sim.apply(service({ selector: { app: "next" } }))],
    ["the Service is deleted", (sim) => sim.delete("service/web")],
  ])("follows when %s", (_, change) => {
    const { sim, traffic } = serving([service(), pod("web", gated)]);
    change(sim);
    sim.advance("10s");
    expect(traffic).toMatchObject({ served: 50, unrouted: 50 });
  });
});

describe("explain", () => {
  test("says until when a pod waits for its gate", () => {
    const sim = running([service(), pod("web", gated)]);
    sim.loadBalancer("service/web", { ...balancer, registersAfter: "5m" });
    expect(explain(sim.pod("web"))).toMatch(
      /It waits for its readiness gate example.com\/registered until 5m\d?s?, when the load balancer of service\/web registers it\./,
    );
    sim.advance("5m");
    expect(explain(sim.pod("web"))).not.toContain("waits for");
  });

  test("says that the delay has not begun", () => {
    const app = { name: "app", image: "web", readinessProbe: { httpGet: { port: 8080 } } };
    const sim = declared([service(), pod("web", { ...gated, containers: [app] })], { listensAfter: "1h" });
    sim.advance("1m");
    expect(explain(sim.pod("web"))).toContain("sets 25s after its containers are ready");
  });

  test.each([
    ["no load balancer", () => running([service(), deployment(1, gated)])],
    ["a misspelt gate", () => serving([service(), deployment(1, gated)], {}, { readinessGate: "example.com/x" }).sim],
    ["another selector", () => serving([service({ selector: { app: "x" } }), deployment(1, gated)]).sim],
  ])("says that nothing sets a gate, with %s", (_, play) => {
    expect(explain(play(), "deployment/web")).toContain(`Nothing in the simulation sets its readiness gate ${GATE}`);
  });
});

describe("the delay is counted once", () => {
  test("traffic through a load balancer takes no routingLag", () => {
    const { sim } = serving([service(), pod("web", gated)]);
    expect(() => sim.traffic("service/web", { rate: 1, routingLag: "25s" })).toThrow(/^options\.routingLag: /);
    expect(sim.traffics).toHaveLength(1);
  });

  test("traffic that goes by readiness notes a pod with a gate", () => {
    const sim = running([service(), pod("web", gated)]);
    const traffic = sim.traffic("service/web", { ...requests, routingLag: "25s" });
    sim.patch("pod/web", opened);
    sim.advance("5s");
    expect(traffic.assumptions).toMatchObject([{ id: "readinessGate:web", level: "note" }]);
    expect(traffic.assumptions[0].declare).toContain("sim.loadBalancer(");
  });
});

describe("declaring", () => {
  test("is a step of a scenario", () => {
    const sim = runScenario({
      manifests: [service(), pod("web", gated)],
      steps: [
        { at: "0s", loadBalancer: "service/web", ...balancer },
        { at: "1m", traffic: "service/web", rate: 10 },
        { at: "70s", delete: "pod/web" },
      ],
      until: "80s",
    });
    expect(sim.traffics[0]).toMatchObject({ served: 100, refused: 50, unrouted: 50 });
  });

  test("names the place of a scenario's mistake", () => {
    const step = { at: "0s", loadBalancer: "service/web", ...balancer, registersAfter: 25 };
    expect(() => runScenario({ steps: [step], until: "1s" })).toThrow("steps[0].registersAfter: ");
  });

  test("blocks every matcher while its Service has never existed", () => {
    const sim = running([service(), pod("web")]);
    sim.loadBalancer("service/wbe", balancer);
    expect(() => expect(sim.pod("web")).toBeReady()).toThrow("unmatched:loadBalancer/wbe");
  });

  test.each([
    ["options", "service/web", undefined],
    ["options.registersAfter", "service/web", { deregistersAfter: "5s" }],
    ["options.deregistersAfter", "service/web", { ...balancer, deregistersAfter: "-1s" }],
    ["options.readinessGate", "service/web", { ...balancer, readinessGate: "not a name" }],
    ["options.readinessGate", "service/web", { ...balancer, readinessGate: "Ready" }],
    ["options.gate", "service/web", { ...balancer, gate: GATE }],
    ["reference", "pod/web", balancer],
    ["reference", "service/bare", balancer],
  ])("refuses a bad %s (%#), and changes nothing", (path, reference, options) => {
    const bare = { ...service({ selector: undefined }), metadata: { name: "bare" } };
    const sim = running([service(), bare, pod("web", gated)]);
    expect(() => sim.loadBalancer(reference, options)).toThrow(InputError);
    expect(() => sim.loadBalancer(reference, options)).toThrow(`${path}: `);
    sim.advance("1m");
    expect(sim.pod("web").ready).toBe(false);
  });

  test("refuses a second one, and one that comes after traffic that still runs", () => {
    const sim = running([service(), pod("web")]);
    const traffic = sim.traffic("service/web", requests);
    expect(() => sim.loadBalancer("service/web", balancer)).toThrow("before the traffic");
    traffic.stop();
    sim.loadBalancer("service/web", balancer);
    expect(() => sim.loadBalancer("service/web", balancer)).toThrow(UsageError);
  });
});

import { AssumptionError, InputError, UsageError } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";
import { http, podOf, withDeployment, withPod } from "../analysis/fixtures";

const quick = { listensAfter: "0s", onSigterm: { exitAfter: "0s" } };
const slow = { ...quick, listensAfter: "10m" };
const probed = { readinessProbe: http };

function running(container = {}, behavior = {}, options = {}) {
  const { sim, pod } = withPod(container, behavior, options);
  sim.advance("1m");
  return pod;
}

function deleted(behavior = {}, time = "1m", options = {}) {
  const pod = running({}, behavior, options);
  pod.simulation.delete(pod);
  pod.simulation.advance(time);
  return pod;
}

function traffic(behavior, routingLag) {
  const { sim, web } = withDeployment(probed, behavior);
  sim.advance("1m");
  const requests = sim.traffic(web, { rate: 10, ...(routingLag && { routingLag, requestTakes: "100ms" }) });
  sim.rolloutRestart(web);
  sim.advance("1m");
  return requests;
}

const starting = (behavior) => withPod(probed, behavior).pod;
const live = (behavior) => running({ livenessProbe: http }, behavior);
const rolling = (behavior) => withDeployment(probed, behavior).web;
const failsLater = { ...quick, probes: { readiness: { failing: [{ from: "70s" }] } } };

describe.each([
  [
    "toBeReady",
    [],
    () => running(probed, quick),
    () => running(probed, slow),
    "to be Ready, but it is not Ready",
    () => running(probed),
  ],
  [
    "toBecomeReadyWithin",
    ["30s"],
    () => starting(quick),
    () => starting(slow),
    "It does not listen until",
    () => starting({}),
  ],
  [
    "toStayReadyFor",
    ["1m"],
    () => running(probed, quick),
    () => running(probed, failsLater),
    "stopped being Ready after",
    () => running(probed),
  ],
  ["toHaveRestarted", [], () => live(slow), () => live(quick), "it has restarted 0 times", () => live({})],
  [
    "toHaveStoppedGracefully",
    [],
    () => deleted(quick),
    () => deleted({ onSigterm: "ignore" }),
    "killed by SIGKILL at 1m30s",
    () => deleted(),
  ],
  [
    "toHaveBeenKilled",
    [],
    () => deleted({ onSigterm: "ignore" }),
    () => deleted(quick),
    "none of its containers was",
    () => deleted(),
  ],
  [
    "toRollOutWithin",
    ["1m"],
    () => rolling(quick),
    () => rolling(slow),
    "0 of 1 updated replicas are available",
    () => rolling({}),
  ],
  [
    "toHaveFailedNoRequest",
    [],
    () => traffic({ ...quick, onSigterm: "ignore" }, "2s"),
    () => traffic(quick, "2s"),
    "failed (refused)",
    () => traffic(quick),
  ],
  [
    "toHaveEvent",
    ["Unhealthy"],
    () => running(probed, slow),
    () => running(probed, quick),
    "it has only Scheduled",
    () => running(probed),
  ],
])("%s", (name, args, passing, failing, message, guessed) => {
  it("passes, and so does its negation where it fails", () => {
    expect(passing())[name](...args);
    expect(failing()).not[name](...args);
    expect(() => expect(passing()).not[name](...args)).toThrow(/^Expected .* not to /);
  });

  it("fails with what happened, why, the timeline and what repeats it", () => {
    const fail = () => expect(failing())[name](...args);
    expect(fail).toThrow(message);
    expect(fail).toThrow(/\nWhy:\n[^]+\nTimeline:\n[^]+Kubernetes 1\.34, containerd 2\.1, seed 1\.$/);
  });

  it("is blocked both ways by an open guess, until that is accepted", () => {
    expect(() => expect(guessed())[name](...args)).toThrow(AssumptionError);
    expect(() => expect(guessed()).not[name](...args)).toThrow(/accept it: +sim\.accept\("/);
    const subject = guessed();
    subject.simulation.accept("*");
    const holds = [
      "toBeReady",
      "toBecomeReadyWithin",
      "toStayReadyFor",
      "toHaveStoppedGracefully",
      "toRollOutWithin",
      "toHaveFailedNoRequest",
    ];
    (holds.includes(name) ? expect(subject) : expect(subject).not)[name](...args);
  });

  it("refuses the wrong kind of subject both ways", () => {
    expect(() => expect(undefined)[name](...args)).toThrow(UsageError);
    expect(() => expect(running().object).not[name](...args)).toThrow(UsageError);
  });
});

describe("a guess that cannot decide the answer does not block it", () => {
  it("an instant boot with no probe, or on another pod", () => {
    const pod = running();
    pod.simulation.apply(podOf(probed, "other"));
    expect(pod).toStayReadyFor("1m");
    expect(pod.assumptions).toMatchObject([{ id: "boot:web/app", accepted: false }]);
  });

  it("a reaction to the SIGTERM of a deletion, for restarts", () => {
    expect(deleted()).toHaveRestarted(0);
  });

  it("the old pods' reaction to SIGTERM, unless the rollout waits for them", () => {
    const restart = (type) => {
      const { sim, web } = withDeployment({}, {}, { replicas: 3, strategy: { type } });
      sim.advance("1m");
      sim.rolloutRestart(web);
      expect(web).toRollOutWithin("1m");
    };
    restart("RollingUpdate");
    expect(() => restart("Recreate")).toThrow("sigterm:web/app");
  });
});

describe("nothing passes", () => {
  it("while a behaviour has matched no container", () => {
    const pod = running({}, { match: { container: "ap" }, exit: { after: "1s" } });
    expect(() => expect(pod).not.toHaveRestarted()).toThrow("unmatched:behavior-1");
  });

  it("on stale state", () => {
    const { sim, web } = withDeployment();
    sim.advance("1m");
    expect(() => expect(web).toRollOutWithin("1m")).toThrow("stale state");
    expect(() => expect(web.pods[0]).not.toBecomeReadyWithin("1m")).toThrow("stale state");
    expect(web).toRollOutWithin("1m", { mayAlreadyHold: true });
  });

  it("on what has not happened yet", () => {
    const stopping = deleted({ onSigterm: "ignore" }, "5s");
    expect(() => expect(stopping).toHaveStoppedGracefully()).toThrow("it has not stopped");
    expect(() => expect(stopping).not.toHaveStoppedGracefully()).toThrow(UsageError);
    expect(() => expect(stopping).not.toHaveBeenKilled()).toThrow("not finished stopping");
    expect(() => expect(starting(quick)).not.toHaveRestarted()).toThrow("none of its containers has started");
  });

  it("on traffic that sent nothing", () => {
    const { sim, web } = withDeployment({}, quick);
    sim.advance("1m");
    expect(() => expect(sim.traffic(web, { rate: 1, routingLag: 0 })).toHaveFailedNoRequest()).toThrow(
      "proves nothing",
    );
  });

  it("on a gap in the trace", () => {
    const pod = deleted(quick, "1m", { trace: "off" });
    expect(() => expect(pod).not.toHaveBeenKilled()).toThrow("the trace is off");
    expect(() => expect(pod).not.toHaveEvent("Unhealthy")).toThrow("the trace is off");
  });

  it("on a misspelt reason", () => {
    expect(() => expect(running()).not.toHaveEvent("Unhealty")).toThrow(InputError);
  });
});

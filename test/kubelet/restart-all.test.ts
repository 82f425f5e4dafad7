import { explain, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { container, exec, gapsOf, idsOf, messagesOf, pod, recordsOf, sidecar, started, timesOf } from "../fixtures";

const on = (action, values = [42]) => ({ action, exitCodes: { operator: "In", values } });
const restartsAll = { restartPolicy: "Never", restartPolicyRules: [on("RestartAllContainers")] };
const failsOnce = (name, after = "10s") => ({ match: { container: name }, runs: [{ exit: { after, code: 42 } }] });
const gate = (isOn) => ({ featureGates: { RestartAllContainersOnContainerExits: isOn } });

function run(spec, behavior, options = {}) {
  const manifest = pod(restartsAll, { restartPolicy: "Never", ...spec });
  return started(manifest, { kubernetesVersion: "1.36", behavior, after: "30s", ...options });
}

const statusesOf = (sim) =>
  recordsOf(sim, "object.modified").flatMap(({ object }) => (object.kind === "Pod" ? object.status : []));
const conditionOf = (status) => status.conditions.find(({ type }) => type === "AllContainersRestarting");
const startsOf = (sim) => recordsOf(sim, "container.started").map((record) => record.container);

describe("validation", () => {
  const withSidecarRule = pod({}, { initContainers: [sidecar("proxy", { restartPolicyRules: [on("Restart")] })] });

  it.for([
    ["the action", pod(restartsAll), 'Unsupported value: "RestartAllContainers": supported values: "Restart"'],
    ["a sidecar's Restart rule", withSidecarRule, "not allowed for init containers with restart policy Always"],
  ])("takes %s from 1.36, or with the gate", ([, manifest, refusal]) => {
    const apply = (kubernetesVersion, kubelet) => () => new Simulation({ kubernetesVersion, kubelet }).apply(manifest);
    expect(apply("1.35")).toThrow(refusal);
    expect(apply("1.36", gate(false))).toThrow(refusal);
    expect(apply("1.35", gate(true))).not.toThrow();
    expect(apply("1.36")).not.toThrow();
  });
});

describe("a restart of all containers", () => {
  it("runs the init containers again, in the same sandbox", () => {
    const behavior = [failsOnce("app"), { match: { container: "setup" }, exit: { after: "2s" } }];
    const { sim, web } = run({ initContainers: [container("setup"), sidecar("proxy")] }, behavior);
    expect(startsOf(sim)).toEqual(["setup", "proxy", "app", "setup", "proxy", "app"]);
    expect(new Set(statusesOf(sim).flatMap(({ podIP }) => podIP ?? [])).size).toBe(1);
    expect(web.ready).toBe(true);
    expect(web.container("app")).toMatchObject({
      restartCount: 1,
      lastState: { terminated: { exitCode: 137, reason: "RestartingAllContainers", finishedAt: null } },
    });
  });

  it("holds its condition for as long as containers are being removed", () => {
    const { sim } = run({}, failsOnce("app"));
    const conditions = statusesOf(sim).flatMap((status) => conditionOf(status) ?? []);
    const changes = conditions.filter(({ status }, i) => status !== conditions[i - 1]?.status);
    expect(changes.map(({ status }) => status)).toEqual(["False", "True", "False"]);
    expect(changes[1]).toEqual({
      type: "AllContainersRestarting",
      status: "True",
      reason: "RestartAllContainersStarted",
      message: "container exited with restart policy rule",
      lastProbeTime: null,
      lastTransitionTime: expect.any(String),
    });
  });

  it("kills one container after the other, sidecars last, with no preStop hook and 2 s of grace", () => {
    const lifecycle = { preStop: exec() };
    const spec = {
      initContainers: [sidecar("proxy", { lifecycle })],
      containers: [container("app", restartsAll), container("worker", { lifecycle })],
    };
    const { sim, web } = run(spec, [{ onSigterm: "ignore" }, failsOnce("app")]);
    const kills = recordsOf(sim, "container.exited", { endedBy: "SIGKILL" });
    expect(kills.map((record) => record.container)).toEqual(["worker", "proxy"]);
    expect(gapsOf(timesOf(sim, "container.signaled"))[0]).toBeCloseTo(2, 1);
    expect(recordsOf(sim, "hook.started")).toEqual([]);
    expect(messagesOf(web, "Killing")).toEqual(["killing", "killing"]);
    expect(explain(web)).toMatch(/because container app exited 42 and has a RestartAllContainers rule/);
    expect(explain(web)).toMatch(/began to stop container worker .* because all of the pod's containers restart/);
  });

  it("never backs off", () => {
    const { sim, web } = run({}, { exit: { after: "4s", code: 42 } }, { after: "2m" });
    expect(recordsOf(sim, "container.backOff")).toEqual([]);
    expect(web.restarts).toBeGreaterThan(20);
  });

  it("takes time, even if nothing else does", () => {
    const containers = [container("app", restartsAll), container("worker")];
    const latencies = { containerStart: 0, sandboxStart: 0 };
    const { web } = run({ containers }, { exit: { after: 0, code: 42 } }, { latencies, after: "5s" });
    expect(web.restarts).toBeGreaterThan(1);
  });

  it("is left to the first rule that matches", () => {
    const restartPolicyRules = [on("Restart"), on("RestartAllContainers")];
    const containers = [container("app", { ...restartsAll, restartPolicyRules }), container("worker")];
    expect(startsOf(run({ containers }, failsOnce("app")).sim)).toEqual(["app", "worker", "app"]);
  });

  it("does not come of a sidecar that is stopped because the pod has finished", () => {
    const initContainers = [sidecar("proxy", { restartPolicyRules: [on("RestartAllContainers", [143])] })];
    const behavior = [{ onSigterm: { code: 143 } }, { match: { container: "app" }, exit: { after: "5s" } }];
    const { web } = run({ initContainers }, behavior);
    expect(web.phase).toBe("Succeeded");
    expect(conditionOf(web.object.status)).toMatchObject({ status: "False", reason: "PodCompleted" });
  });

  it("keeps what is on a volume", () => {
    const app = container("app", {
      ...restartsAll,
      command: ["sh", "-c", "sleep 2; test -f /data/ran && exit 0; touch /data/ran; exit 42"],
      volumeMounts: [{ name: "data", mountPath: "/data" }],
    });
    const { web } = run({ containers: [app], volumes: [{ name: "data", emptyDir: {} }] }, {});
    expect([web.phase, web.restarts]).toEqual(["Succeeded", 1]);
  });

  it("is finished by the next kubelet", () => {
    const containers = [container("app", restartsAll), container("worker"), container("logs")];
    const { sim, web } = run({ containers }, [{ onSigterm: "ignore" }, failsOnce("app")], { after: "14500ms" });
    expect(conditionOf(web.object.status).status).toBe("True");
    sim.restartKubelet("node-1");
    sim.advance("20s");
    expect(web.object.status.containerStatuses.map(({ restartCount }) => restartCount)).toEqual([1, 1, 1]);
    expect(web.ready).toBe(true);
  });

  it("waits for the periodic sync on 1.35, if no container was left to kill", () => {
    const { sim } = run({}, failsOnce("app"), { kubernetesVersion: "1.35", kubelet: gate(true), after: "2m" });
    expect(gapsOf(timesOf(sim, "container.started"))[0]).toBeGreaterThan(70);
  });
});

it("rests on a guess only on a node whose kubelet lacks the feature", () => {
  const id = "ignored:web/app/restartPolicyRules";
  const { sim, web } = run({}, failsOnce("app"));
  expect(() => sim.accept(id)).not.toThrow();
  expect(idsOf(web)).not.toContain(id);
  expect(idsOf(run({}, failsOnce("app"), { nodes: [{ kubelet: gate(false) }] }).web)).toContain(id);
});

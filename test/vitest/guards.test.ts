import { AssumptionError, InputError, Simulation, UsageError } from "kubelet-sim";
import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";
import { deploymentOf, podOf, ran, workloadOf } from "../analysis/fixtures";
import { exec, http, pod, sidecar, thrownBy } from "../fixtures";

const quick = { listensAfter: "0s", onSigterm: { exitAfter: "0s" } };
const stated = { rate: 1, routingLag: 0, requestTakes: 0 };
const probed = { readinessProbe: http() };

describe("nothing passes", () => {
  it.each([
    ["CrashLoopBackOff", 'Its Event is "BackOff"'],
    ["OOMKilled", "toHaveBeenKilled"],
    ["NodeNotRedy", 'Did you mean "NodeNotReady"'],
    ["FailedCreate", "Check the Events of its workload"],
    ["NetworkNotReady", "The reasons are: "],
  ])("on the absence of an Event %s, which a pod never has", (reason, hint) => {
    const error = thrownBy(() => expect(ran(podOf(), quick).pod("web")).not.toHaveEvent(reason));
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(hint);
  });

  it("on an argument that is wrong, or that the matcher does not take", () => {
    const web = ran(podOf(), quick).pod("web");
    expect(() => expect(web).not.toHaveRestarted(-1)).toThrow(InputError);
    expect(() => expect(web).toBeReady("30s")).toThrow("toBeReady takes no argument");
    expect(() => expect(web).toHaveEvent("Started", "no such message")).toThrow("at most 1 argument");
  });

  it("on a restart that neither the API nor the trace shows", () => {
    const sim = ran(podOf(), quick, "1m", { trace: "off", nodes: 2 });
    const web = sim.pod("web");
    sim.partition(web.node);
    sim.crash(web);
    sim.advance("30s");
    expect(web.restarts).toBe(0);
    expect(web).toHaveRestarted(1);
  });

  it.each([
    ["crash", "0s"],
    ["hang", "45s"],
  ])("between a %s and the restart that follows", (fault, time) => {
    const sim = ran(podOf({ livenessProbe: http() }), quick);
    sim[fault]("web");
    sim.advance(time);
    expect(() => expect(sim.pod("web")).not.toHaveRestarted()).toThrow(UsageError);
    expect(() => expect(sim.pod("web")).toHaveRestarted(0)).toThrow("still under way");
  });

  it("on a graceful stop of only the sidecar of a pod that was OOMKilled", () => {
    const manifest = pod({}, { restartPolicy: "Never", initContainers: [sidecar("proxy")] });
    const sim = ran(manifest, [quick, { match: { container: "app" }, exit: { after: "5s", oom: true } }]);
    expect(() => expect(sim.pod("web")).toHaveStoppedGracefully()).toThrow("container app was OOMKilled");
  });

  it("on a pod that one more node would have taken", () => {
    const sim = new Simulation();
    sim.powerOff("node-1");
    sim.advance("2m");
    sim.apply(podOf());
    expect(() => expect(sim.pod("web")).not.toBecomeReadyWithin("1m")).toThrow("allNodesLost:cluster");
  });

  it("on traffic behind a quota that is not counted", () => {
    const spec = { hard: { "count/endpoints": "1" } };
    const sim = ran([{ apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "q" }, spec }, podOf()], quick);
    const traffic = sim.traffic("pod/web", stated);
    sim.advance("5s");
    expect(() => expect(traffic).toHaveFailedNoRequest()).toThrow("ignored:q/count/endpoints");
  });
});

describe("the error says what to write instead", () => {
  it("for a workload given to a matcher of pods", () => {
    const web = ran(deploymentOf(), quick).workload("deployment/web");
    expect(() => expect(web).not.toHaveRestarted()).toThrow("Check each pod in its `pods`");
  });

  it("for a pod that is asked for by its workload's name", () => {
    const sim = ran(deploymentOf(), quick);
    const message = expect.stringContaining('sim.workload("deployment/web").pods');
    expect(thrownBy(() => sim.pod("web"))).toMatchObject({ code: 404, message });
    expect(thrownBy(() => sim.delete("pod/web"))).toMatchObject({ code: 404, message });
    expect(thrownBy(() => sim.pod("db")).message).toBe('pods "db" not found');
  });

  it.each([["behaviors: []"], [{ behaviors: [quick] }], [[quick]]])("for the behaviour file %j", (file) => {
    const error = thrownBy(() => new Simulation().behave(file));
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain("sim.behave(...file.behaviors)");
  });
});

describe("nothing is blocked", () => {
  it("by an init container that has done its work, as a restart under way", () => {
    const sim = ran(pod({}, { initContainers: [{ name: "init", image: "busybox", command: ["sleep", "1"] }] }), quick);
    expect(sim.pod("web")).not.toHaveRestarted();
  });

  it("by a guess on a workload of another kind, or in a namespace, of the same name", () => {
    const job = workloadOf("Job", { restartPolicy: "Never", containers: [{ name: "migrate", image: "migrate" }] });
    const other = { ...podOf(probed), metadata: { name: "other", namespace: "web" } };
    const sim = ran([deploymentOf(probed), job, other], { match: { workload: "deployment/web" }, ...quick }, "0s");
    expect(sim.workload("deployment/web")).toRollOutWithin("1m");
  });

  it("by the boot time, for a container's having started", () => {
    expect(ran(podOf({ livenessProbe: http() })).pod("web")).toHaveEvent("Started");
  });

  it("by a pod's priority, for traffic, until something happens to a node", () => {
    const sim = ran(pod({}, { priorityClassName: "high" }), quick);
    const traffic = sim.traffic("pod/web", stated);
    sim.advance("5s");
    expect(traffic).toHaveFailedNoRequest();
    sim.restartKubelet("node-1");
    expect(() => expect(traffic).toHaveFailedNoRequest()).toThrow("priorityClass:web/high");
  });
});

describe("the line that declares a guess settles it", () => {
  const hook = (name, handler) => pod({ lifecycle: { [name]: handler } });

  it.each([
    ["boot:web/app", pod(probed)],
    ["boot:web/app", deploymentOf(probed)],
    ["boot:team/web/app", { ...pod(probed), metadata: { name: "web", namespace: "team" } }],
    ["sigterm:web/app", pod()],
    ["hook:web/app/preStop", hook("preStop", exec())],
    ["hook:web/app/preStop", hook("preStop", http())],
    ["hook:web/app/postStart", hook("postStart", exec())],
    ["shell:web/app", pod({ command: ["sh", "-c", "date && server"] })],
    ["args:web/app", pod({ args: ["sleep", "3600"] })],
    ["exit:web/init", pod({}, { initContainers: [{ name: "init", image: "init" }] })],
    ["hang:web/app/liveness", pod({ livenessProbe: exec() })],
    ["priorityClass:web/high", pod({}, { priorityClassName: "high" })],
  ])("%s (%#)", (id, manifest) => {
    const play = (line = "") => {
      const sim = new Simulation();
      new Function("sim", line)(sim);
      sim.apply(manifest);
      sim.advance("1m");
      const { name, namespace } = sim.list("pod")[0].metadata;
      const web = sim.pod(name, { namespace });
      if (id.startsWith("hang")) sim.hang(web);
      sim.advance("20s");
      sim.delete(web);
      sim.advance("1m");
      return sim.assumptions.find((each) => each.id === id);
    };
    expect(play(play().declare)).toBeUndefined();
  });

  it("if it comes first, as the message says", () => {
    const error = thrownBy(() => expect(ran(pod(probed)).pod("web")).toBeReady());
    expect(error).toBeInstanceOf(AssumptionError);
    expect(error.message).toContain("Add these lines before you apply the manifests");
  });
});

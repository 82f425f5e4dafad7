import { AssumptionError, Simulation } from "kubelet-sim";
import { describe, expect, it } from "vitest";
import { container, exec, http, idsOf, pod, recordsOf, started, thrownBy, timesOf } from "../fixtures";

const deployment = (name, namespace) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name, namespace },
  spec: {
    replicas: 2,
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: pod().spec },
  },
});

describe("behaviours", () => {
  it("merge deeply in the order declared, and then by run", () => {
    const behavior = [{ exit: { after: "5s", code: 1 } }, { exit: { code: 2 }, runs: [{ exit: { after: "1s" } }] }];
    const { sim } = started(pod(), { behavior });
    const lives = recordsOf(sim, "container.exited").map(({ at, exitCode }, run) => [
      at - recordsOf(sim, "container.started")[run].at,
      exitCode,
    ]);
    expect(lives).toEqual([
      [1000, 2],
      [5000, 2],
    ]);
  });

  it("merge in the order declared, whichever fields their matches have", () => {
    const matches = [
      { labels: { app: "web" } },
      { workload: "deploy/web" },
      { pod: "web-*" },
      { namespace: "prod" },
      {},
    ];
    for (const last of matches) {
      const sim = new Simulation();
      for (const match of matches) sim.behave({ match, exit: { after: "1s", code: 1 } });
      sim.behave({ match: last, exit: { code: 2 } });
      sim.behave({ match: { labels: { app: "web" }, namespace: "other" }, exit: { code: 3 } });
      sim.apply(deployment("web", "prod"));
      sim.advance("10s");
      expect(recordsOf(sim, "container.exited")[0].exitCode).toBe(2);
      expect(idsOf(sim).filter((id) => id.startsWith("unmatched"))).toEqual([expect.stringContaining("behavior-7")]);
    }
  });

  it.for([
    { workload: "web" },
    { workload: "deploy/w*" },
    { labels: { app: "web" } },
    { namespace: "prod" },
    { pod: "web-*", image: "example/*" },
  ])("pick containers by %j", (match) => {
    const sim = new Simulation();
    sim.behave({ match, exit: { after: "1s" } });
    sim.apply([deployment("web", "prod"), deployment("api")]);
    sim.advance("2s");
    expect(recordsOf(sim, "container.exited").map(({ namespace }) => namespace)).toEqual(["prod", "prod"]);
  });

  it("can be a function, which is asked once for each run", () => {
    const asked = [];
    const behavior = ({ pod, container, run }) => {
      asked.push(`${pod}/${container} ${run}`);
      return run === 0 ? { exit: { after: "2s" } } : undefined;
    };
    expect(started(pod(), { behavior }).web.restarts).toBe(1);
    expect(asked).toEqual(["web/app 0", "web/app 1"]);
  });

  it("win over what the command implies", () => {
    const { sim, web } = started(pod({ command: ["sleep", "5"] }), {
      behavior: { exit: "never", onSigterm: { exitAfter: "1s" } },
    });
    sim.delete(web);
    sim.advance("1m");
    expect(timesOf(sim, "container.exited")).toEqual([11]);
  });

  it("govern only later runs, and say so if they fit a running one", () => {
    const { sim, web } = started(pod());
    sim.behave({ exit: { after: "1s" } });
    sim.advance("1m");
    expect(web.restarts).toBe(0);
    expect(web.assumptions).toContainEqual(expect.objectContaining({ id: "running:behavior-2", level: "note" }));
  });
});

describe("assumptions", () => {
  function guessesAfterDelete(manifest) {
    const { sim, web } = started(manifest);
    sim.delete(web);
    sim.advance("1m");
    return idsOf(sim);
  }

  it.for([
    [{}, ["boot:web/app", "sigterm:web/app"]],
    [{ command: ["sleep", "3600"] }, []],
    [{ args: ["sleep", "3600"] }, ["args:web/app"]],
    [{ args: ["sleep", "3600"], image: "busybox:1.36" }, []],
    [{ command: ["sh", "-c", "server"] }, ["boot:web/app", "shell:web/app"]],
    [{ command: ["sh", "-c", "server; echo bye"] }, ["boot:web/app"]],
    [{ command: ["sleep", "3600"], lifecycle: { preStop: exec() } }, ["hook:web/app/preStop"]],
  ])("about %j are %j", ([app, ids]) => {
    expect(guessesAfterDelete(pod(app))).toEqual(ids);
  });

  it("are settled by the very line that each gives", () => {
    const manifest = pod(
      { livenessProbe: exec(), lifecycle: { preStop: http() } },
      { initContainers: [container("migrate")] },
    );
    const play = (sim) => {
      sim.apply(manifest);
      sim.advance("10s");
      sim.hang("web");
      sim.advance("2m");
      sim.delete("pod/web");
      sim.advance("1m");
      return sim;
    };
    const { assumptions } = play(new Simulation());
    expect(assumptions.map(({ kind }) => kind)).toEqual(["exit", "boot", "hang", "hook", "sigterm"]);
    const strict = new Simulation({ strict: true });
    for (const { declare } of assumptions) new Function("sim", declare)(strict);
    expect(play(strict).assumptions).toEqual([]);
  });

  it("are shared by replicas, and name a namespace that is not the default", () => {
    const sim = new Simulation();
    sim.apply([deployment("web", "prod"), deployment("api")]);
    sim.advance("5s");
    expect(idsOf(sim).toSorted()).toEqual(["absent:namespace/prod", "boot:api/app", "boot:prod/web/app"]);
    expect(idsOf(sim.workload("deployment/api"))).toEqual(["boot:api/app"]);
  });

  it("include a behaviour for as long as it has matched nothing", () => {
    const sim = new Simulation();
    sim.behave({ match: { container: "app" }, listensAfter: "1s" });
    expect(idsOf(sim)).toEqual(["unmatched:behavior-1"]);
    sim.apply(pod());
    expect(idsOf(sim)).toEqual([]);
  });

  it("stop a strict simulation until they are accepted, but notes do not", () => {
    const sim = new Simulation({ strict: true });
    sim.apply(pod({ envFrom: [{ secretRef: { name: "keys" } }] }));
    const error = thrownBy(() => sim.advance("5s"));
    expect(error).toBeInstanceOf(AssumptionError);
    expect(error.message).toContain('sim.behave({ match: { pod: "web", container: "app" }, listensAfter: "0s" })');
    sim.accept("boot:*");
    sim.advance("5s");
    expect(sim.assumptions).toMatchObject([{ id: "absent:secret/keys", accepted: false }, { accepted: true }]);
  });
});

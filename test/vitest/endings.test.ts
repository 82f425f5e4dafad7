import "kubelet-sim/vitest";
import { describe, expect, it } from "vitest";
import { deploymentOf, http, ran, withDeployment, workloadOf } from "../analysis/fixtures";
import { container, pod, sidecar } from "../fixtures";

const quick = { listensAfter: "0s", onSigterm: { exitAfter: "0s" } };
const probed = { readinessProbe: http };

describe("toRollOutWithin", () => {
  const deadline = { progressDeadlineSeconds: 60 };
  const slow = () => withDeployment(probed, { ...quick, listensAfter: "2m" }, deadline);

  it("fails at the progress deadline, though the pods would be Ready in time", () => {
    const { sim, web } = slow();
    expect(() => expect(web).toRollOutWithin("10m")).toThrow(
      /it failed after 1m1s: deployment "web" exceeded its progress deadline/,
    );
    expect(sim.now).toBe(61_000);
  });

  it("fails if the deadline has already passed", () => {
    const { sim, web } = slow();
    sim.advance("90s");
    expect(() => expect(web).toRollOutWithin("10m")).toThrow("it had already failed");
  });

  it("passes negated, and the clock goes on", () => {
    const late = slow();
    expect(late.web).not.toRollOutWithin("10m");
    expect(late.web.rolledOut).toBe(true);
    const stuck = slow();
    expect(stuck.web).not.toRollOutWithin("90s");
    expect(stuck.sim.now).toBe(90_000);
  });

  it("passes a rollout that is longer than the deadline, and keeps making progress", () => {
    const { sim, web } = withDeployment(probed, { ...quick, listensAfter: "40s" }, { ...deadline, replicas: 3 });
    sim.advance("1m");
    sim.rolloutRestart(web);
    expect(web).toRollOutWithin("10m");
    expect(sim.now).toBeGreaterThan(180_000);
  });

  it.each([
    ["RollingUpdate", "example/app"],
    ["RollingUpdate", "fixed"],
    ["Recreate", "example/app"],
    ["Recreate", "fixed"],
  ])("does not hold an earlier rollout's deadline against a %s to %s", (type, image) => {
    const rest = { ...deadline, strategy: { type } };
    const { sim, web } = withDeployment(probed, quick, rest);
    sim.advance("1m");
    sim.behave({ match: { image: "broken" }, listensAfter: "1h" });
    sim.apply(deploymentOf({ ...probed, image: "broken" }, rest));
    expect(web).not.toRollOutWithin("5m");
    sim.apply(deploymentOf({ ...probed, image }, rest));
    expect(web).toRollOutWithin("1m");
  });

  it("stops at a Job's failure, and says so", () => {
    const job = workloadOf("Job", { restartPolicy: "Never" }, { backoffLimit: 0 });
    const sim = ran(job, { exit: { after: "5s", code: 1 } }, "0s");
    expect(() => expect(sim.workload("job/web")).toRollOutWithin("1h")).toThrow(/it failed after .*backoff limit/);
    expect(sim.now).toBeLessThan(60_000);
  });
});

describe("toHaveStoppedGracefully", () => {
  const sleeps = { lifecycle: { preStop: { sleep: { seconds: 20 } } } };

  function deleted(behavior, app = {}) {
    const sim = ran(pod(app), { listensAfter: "0s", ...behavior });
    const web = sim.pod("web");
    sim.delete(web);
    sim.advance("1m");
    return web;
  }

  it.each([
    ["ignores the signal", { onSigterm: "ignore" }],
    ["is shutting down", { onSigterm: { exitAfter: "20s" } }],
    ["waits for its preStop hook", quick, sleeps],
  ])("fails for a process that crashes while it %s", (_, behavior, app) => {
    const web = deleted({ ...behavior, exit: { after: "70s", code: 2 } }, app);
    expect(() => expect(web).toHaveStoppedGracefully()).toThrow("container app failed by itself with exit code 2");
    expect(web).not.toHaveStoppedGracefully();
  });

  it.each([
    ["exits 143 on the signal", { onSigterm: { exitAfter: "1s", code: 143 } }],
    ["finishes its work within the grace period", { onSigterm: "ignore", exit: { after: "70s" } }],
    ["crashed in an earlier run", { ...quick, runs: [{ exit: { after: "5s", code: 1 } }] }],
  ])("passes for a process that %s", (_, behavior) => {
    expect(deleted(behavior)).toHaveStoppedGracefully();
  });

  it("fails for a pod whose container failed, though its sidecar then stopped well", () => {
    const manifest = pod({}, { restartPolicy: "Never", initContainers: [sidecar("proxy")] });
    const ended = (code) => ran(manifest, [quick, { match: { container: "app" }, exit: { after: "5s", code } }]);
    expect(ended(1).pod("web")).not.toHaveStoppedGracefully();
    expect(ended(0).pod("web")).toHaveStoppedGracefully();
  });

  it("fails for a crash between the deletion and the kubelet's hearing of it", () => {
    const manifest = pod({}, { restartPolicy: "Never", containers: [container("app"), container("log")] });
    const sim = ran(manifest, quick, "1m", { nodes: 2 });
    const web = sim.pod("web");
    sim.partition(web.node);
    sim.delete(web);
    sim.crash(web, { container: "app" });
    sim.advance("5s");
    sim.heal(web.node);
    sim.advance("2m");
    expect(() => expect(web).toHaveStoppedGracefully()).toThrow("container app crashed");
  });
});

import { explain, Simulation } from "kubelet-sim";
import { expect, it } from "vitest";
import { cronJob, daemonSet, deployment, job, template } from "../workloads/manifests";

function simulate(manifest: object): Simulation {
  const sim = new Simulation();
  sim.behave({ match: { image: "example/app:2" }, listensAfter: "10h" });
  sim.apply(manifest);
  sim.advance("1m");
  return sim;
}

it("no longer calls a Deployment paused once it is resumed", () => {
  const sim = simulate(deployment());
  sim.patch("deployment/web", { spec: { paused: true, template: template("example/app:2") } });
  sim.advance("1m");
  expect(explain(sim, "deployment/web")).toContain("is paused");
  sim.patch("deployment/web", { spec: { paused: false } });
  sim.advance("1m");
  expect(explain(sim, "deployment/web")).not.toContain("is paused");
});

it("no longer blames OnDelete once a DaemonSet's pod is replaced", () => {
  const sim = simulate(daemonSet({ updateStrategy: { type: "OnDelete" } }));
  sim.patch("daemonset/web", { spec: { template: template("example/app:2") } });
  sim.advance("1m");
  expect(explain(sim, "daemonset/web")).toContain("OnDelete, so");
  sim.patch("daemonset/web", { spec: { updateStrategy: { type: "RollingUpdate" } } });
  sim.advance("1m");
  expect(explain(sim, "daemonset/web")).not.toContain("OnDelete");
});

it.for([{}, { schedule: "30 * * * *" }])("no longer calls a CronJob suspended once it is resumed with %j", (change) => {
  const sim = simulate(cronJob({ suspend: true }));
  expect(explain(sim, "cronjob/report")).toContain("is suspended");
  sim.patch("cronjob/report", { spec: { suspend: false, ...change } });
  sim.advance("1m");
  expect(explain(sim, "cronjob/report")).not.toContain("is suspended");
});

it("says why a CronJob that has succeeded before starts no more Jobs", () => {
  const sim = simulate(cronJob());
  sim.behave({ exit: { after: "1s", code: 0 } });
  sim.advance("90m");
  sim.patch("cronjob/report", { spec: { suspend: true } });
  sim.advance("2h");
  expect(explain(sim, "cronjob/report")).toMatch(/completed at 1h.*is suspended/s);
});

it("says that a schedule is never due", () => {
  expect(explain(simulate(cronJob({ schedule: "0 0 31 2 *" })), "cronjob/report")).toContain("No date fits");
});

it("says that a Job failed because it was resumed after its deadline", () => {
  const sim = new Simulation({ kubernetesVersion: "1.35" });
  sim.behave({ exit: { after: "1h", code: 0 } });
  sim.apply(job({ activeDeadlineSeconds: 90 }));
  for (const suspend of [true, false]) {
    sim.advance(suspend ? "10s" : "1h");
    sim.patch("job/batch", { spec: { suspend } });
  }
  sim.advance("1m");
  expect(explain(sim, "job/batch")).toContain("resumed after its deadline");
});

// A proxy that never exits keeps its Job running, and under Forbid no later Job starts.
import { explain, Simulation } from "kubelet-sim";
import { expect, test } from "vitest";

const app = { name: "app", image: "example/report:1" };
const proxy = { name: "proxy", image: "example/proxy:1" };

function runsInADay(podSpec: object) {
  const sim = new Simulation({ startTime: "2025-01-01T00:30:00Z" });
  sim.behave(
    { match: { container: "app" }, exit: { after: "5m", code: 0 } },
    { match: { container: "proxy" }, exit: "never" },
  );
  let runs = 0;
  sim.on("container.started", ({ container }) => void (container === "app" && runs++));

  sim.apply({
    apiVersion: "batch/v1",
    kind: "CronJob",
    metadata: { name: "report" },
    spec: {
      schedule: "0 * * * *",
      concurrencyPolicy: "Forbid",
      jobTemplate: { spec: { template: { spec: { restartPolicy: "Never", ...podSpec } } } },
    },
  });
  sim.advance("24h");
  return { sim, runs };
}

test("as an ordinary container, the proxy blocks every run after the first", () => {
  // The app of 01:00 exits at 01:05, but its pod stays Running. The other 23 hours are skipped.
  const { sim, runs } = runsInADay({ containers: [app, proxy] });
  expect(runs).toBe(1);
  expect(explain(sim, "cronjob/report")).toContain("has not finished, and under Forbid no other starts until it has");
  expect(explain(sim, "cronjob/report")).toContain(
    "only when all of its containers have, and this one still runs proxy",
  );
});

test("as a native sidecar, it is stopped when the app exits", () => {
  // One run on each hour from 01:00 to 00:00.
  expect(runsInADay({ initContainers: [{ ...proxy, restartPolicy: "Always" }], containers: [app] }).runs).toBe(24);
});

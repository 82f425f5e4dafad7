import { Simulation } from "kubelet-sim";
import { expect, test } from "vitest";
import { activePods, createdAt, cronJob, decisions } from "./manifests";

const HOUR = 3600;

function run(spec, takes, duration, code = 0) {
  const sim = new Simulation({ startTime: "2025-01-01T00:00:00Z" });
  sim.behave({ exit: { after: takes, code } });
  sim.apply(cronJob(spec));
  sim.advance(duration);
  return sim;
}

test("a Job starts at each time that is due, and the last three are kept", () => {
  const sim = run({}, "1m", "5h30m");
  expect(createdAt(sim, "Job")).toEqual([1, 2, 3, 4, 5].map((hours) => hours * HOUR));
  expect(sim.list("job").map(({ metadata }) => metadata.name)).toEqual([
    "report-28928340",
    "report-28928400",
    "report-28928460",
  ]);
  expect(sim.list("pod")).toHaveLength(3);
  expect(sim.get("cronjob/report").status).toEqual({
    lastScheduleTime: "2025-01-01T05:00:00Z",
    lastSuccessfulTime: expect.stringContaining("2025-01-01T05:01"),
  });
});

test("only the last failed Job is kept", () => {
  expect(run({}, "1s", "5h30m", 1).list("job")).toHaveLength(1);
});

test("the schedule is read in the CronJob's time zone", () => {
  const sim = run({ schedule: "0 9 * * *", timeZone: "America/New_York" }, "1m", "24h");
  expect(createdAt(sim, "Job")).toEqual([14 * HOUR]);
});

test("Allow overlaps runs, and Replace deletes the one that is running", () => {
  expect(activePods(run({}, "10h", "3h30m"))).toHaveLength(3);
  const sim = run({ concurrencyPolicy: "Replace" }, "10h", "3h30m");
  expect(sim.list("pod").map(({ metadata }) => metadata.creationTimestamp)).toEqual(["2025-01-01T03:00:00Z"]);
});

test("Forbid starts a missed run as soon as the earlier one ends, unless its deadline has passed", () => {
  const minutes = (sim) => createdAt(sim, "Job").map((at) => Math.floor(at / 60));
  expect(minutes(run({ concurrencyPolicy: "Forbid" }, "90m", "3h30m"))).toEqual([60, 150]);
  const strict = run({ concurrencyPolicy: "Forbid", startingDeadlineSeconds: 600 }, "90m", "3h30m");
  expect(minutes(strict)).toEqual([60, 180]);
  expect(decisions(strict).at(-1)).toMatch(/^The run due at 2025-01-01T02:00:00Z is skipped/);
});

test("a CronJob that is resumed makes up for one missed run", () => {
  const sim = run({ suspend: true }, "1m", "5h30m");
  sim.patch("cronjob/report", { spec: { suspend: false } });
  sim.advance("10m");
  expect(createdAt(sim, "Job")).toEqual([5.5 * HOUR]);
});

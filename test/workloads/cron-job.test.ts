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

test("a Job is made from a template that mounts a ConfigMap", () => {
  const volumes = [{ name: "config", configMap: { name: "report" } }];
  const spec = { restartPolicy: "Never", containers: [{ name: "app", image: "app" }], volumes };
  const sim = run({ jobTemplate: { spec: { template: { spec } } } }, "1m", "1h30m");
  expect(sim.list("pod").map(({ status }) => status.phase)).toEqual(["Succeeded"]);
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

/** Hourly unless `spec` says otherwise, suspended from midnight, and resumed after `pause`. */
function resumed(pause, spec, kubernetesVersion = "1.34") {
  const sim = new Simulation({ startTime: "2025-01-01T00:00:00Z", kubernetesVersion });
  sim.behave({ exit: { after: "1m", code: 0 } });
  const apiVersion = kubernetesVersion === "1.20" ? "batch/v1beta1" : "batch/v1";
  sim.apply({ ...cronJob({ suspend: true, ...spec }), apiVersion });
  sim.advance(pause);
  sim.patch("cronjob/report", { spec: { suspend: false } });
  sim.advance("10m");
  return sim;
}

const lastRun = (sim) => sim.get("cronjob/report").status.lastScheduleTime;
const eventsOf = (sim, type) =>
  sim
    .list("event")
    .filter((event) => event.involvedObject.kind === "CronJob" && event.type === type)
    .map(({ reason, message }) => `${reason}: ${message}`);

test("after more than 100 missed starts a CronJob warns, and goes on", () => {
  expect(eventsOf(resumed("100h30m"), "Warning")).toEqual([]);
  const sim = resumed("101h30m");
  expect(lastRun(sim)).toBe("2025-01-05T05:00:00Z");
  expect(eventsOf(sim, "Warning")).toEqual([
    "TooManyMissedTimes: too many missed start times. Set or decrease .spec.startingDeadlineSeconds or check clock skew",
  ]);
  expect(eventsOf(resumed("101h30m", { startingDeadlineSeconds: 7200 }), "Warning")).toEqual([]);
});

test("up to 1.20 it stops for good instead, until it is given a deadline", () => {
  expect(lastRun(resumed("100h30m", {}, "1.20"))).toBe("2025-01-05T04:00:00Z");
  const sim = resumed("101h30m", {}, "1.20");
  expect(eventsOf(sim, "Warning")).toEqual([expect.stringMatching(/^FailedNeedsStart: .* start time \(> 100\)/)]);
  sim.advance("30d");
  expect(createdAt(sim, "Job")).toEqual([]);
  sim.patch("cronjob/report", { spec: { startingDeadlineSeconds: 3600 } });
  sim.advance("1s");
  expect(createdAt(sim, "Job")).toHaveLength(1);
});

test("office hours that are resumed at 21:00 start nothing until the morning", () => {
  const sim = resumed("21h", { schedule: "0 9-17 * * *" });
  expect(decisions(sim).at(-1)).toMatch(/^No missed run is started late/);
  sim.advance("12h");
  expect(createdAt(sim, "Job")).toEqual([33 * HOUR]);
  expect(lastRun(resumed("17h30m", { schedule: "0 9-17 * * *" }))).toBe("2025-01-01T17:00:00Z");
});

test.each([
  ["1.20", "2025-01-01T17:00:00Z"],
  ["1.25.3", "2025-01-01T21:00:00Z"],
])("on %s they start the run of %s", (version, time) => {
  expect(lastRun(resumed("21h", { schedule: "0 9-17 * * *" }, version))).toBe(time);
});

test("02:30 in Berlin does not come in the spring change, and comes twice in the autumn one", () => {
  const runsOn = (date) => {
    const sim = new Simulation({ startTime: `${date}T00:00:00Z` });
    sim.apply(cronJob({ schedule: "30 2 * * *", timeZone: "Europe/Berlin" }));
    sim.advance("12h");
    return sim
      .list("job")
      .map(({ metadata }) => metadata.annotations["batch.kubernetes.io/cronjob-scheduled-timestamp"]);
  };
  expect(runsOn("2025-03-30")).toEqual([]);
  expect(runsOn("2025-10-26")).toEqual(["2025-10-26T02:30:00+02:00", "2025-10-26T02:30:00+01:00"]);
});

test("a new schedule makes up for a start that it has missed only when the old one's timer runs out", () => {
  const sim = run({ schedule: "0 12 * * *" }, "1m", "10h");
  sim.patch("cronjob/report", { spec: { schedule: "0 9 * * *" } });
  sim.advance("24h");
  expect(createdAt(sim, "Job")).toEqual([12 * HOUR, 33 * HOUR]);
});

test("@every counts from the last start, and never starts under a deadline shorter than its interval", () => {
  const sim = resumed("100m", { schedule: "@every 45m" });
  sim.advance("30m");
  expect(createdAt(sim, "Job")).toEqual([100 * 60, 135 * 60]);
  expect(run({ schedule: "@every 45m", startingDeadlineSeconds: 60 }, "1m", "5h").list("job")).toEqual([]);
});

test("a date that never comes is reported", () => {
  expect(eventsOf(run({ schedule: "0 0 31 2 *" }, "1m", "1m"), "Warning")).toEqual([
    "InvalidSchedule: invalid schedule: 0 0 31 2 * : time difference between two schedules is less than 1 second",
  ]);
});

test("a Job that is started by hand is unexpected and holds up no other, but its success counts", () => {
  const sim = run({ concurrencyPolicy: "Forbid" }, "40m", "30m");
  const { apiVersion, kind, metadata, spec } = sim.get("cronjob/report");
  const ownerReferences = [{ apiVersion, kind, name: "report", uid: metadata.uid, controller: true }];
  sim.apply({ apiVersion, kind: "Job", metadata: { name: "by-hand", ownerReferences }, spec: spec.jobTemplate.spec });
  sim.advance("45m");
  expect(eventsOf(sim, "Warning")).toEqual([
    "UnexpectedJob: Saw a job that the controller did not create or forgot: by-hand",
  ]);
  expect(sim.get("cronjob/report").status).toMatchObject({
    active: [{ name: "report-28928220" }],
    lastSuccessfulTime: sim.get("job/by-hand").status.completionTime,
  });
});

test("with no history, a Job is deleted before it is seen to complete, and its success still counts", () => {
  const sim = run({ successfulJobsHistoryLimit: 0 }, "1m", "70m");
  expect(eventsOf(sim, "Normal").map((event) => event.split(":")[0])).toEqual(["SuccessfulCreate", "SuccessfulDelete"]);
  expect(sim.get("cronjob/report").status.lastSuccessfulTime).toContain("2025-01-01T01:01");
});

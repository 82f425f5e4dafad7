// The times and the messages are those that robfig/cron gives.
import { expect, it } from "vitest";
import { checkSchedule, parseSchedule } from "../../src/objects/cron/schedule";
import { admit, cronJob, refusal } from "./fixtures";

function nextThree(schedule, zone, after = "2025-01-01T00:00") {
  const next = parseSchedule(schedule, zone);
  let time = Date.parse(`${after}Z`);
  return [1, 2, 3].map(() => new Date((time = next(time))).toISOString().slice(5, 16)).join(" ");
}

it.each([
  ["@hourly", "01-01T01:00 01-01T02:00 01-01T03:00"],
  ["@every 1.5h", "01-01T01:30 01-01T03:00 01-01T04:30"],
  ["0-1,1 9 * * *", "01-01T09:00 01-01T09:01 01-02T09:00"],
  ["0,30, 9 * * *", "01-01T09:00 01-01T09:30 01-02T09:00"],
  ["0 0 13 * fri", "01-03T00:00 01-10T00:00 01-13T00:00"],
  ["0 3 15 * */1", "01-15T03:00 02-15T03:00 03-15T03:00"],
  ["0 3 15 * 1,*", "01-15T03:00 02-15T03:00 03-15T03:00"],
  ["0 3 15 * 0-6", "01-01T03:00 01-02T03:00 01-03T03:00"],
  ["0 3 */20 * MON", "01-01T03:00 01-06T03:00 01-13T03:00"],
  ["0 3 ? * MON/3", "01-02T03:00 01-06T03:00 01-09T03:00"],
  ["0 0 29 feb *", "02-29T00:00 02-29T00:00 02-29T00:00"],
  ["CRON_TZ=Asia/Kathmandu 0 9 * * *", "01-01T03:15 01-02T03:15 01-03T03:15"],
])("finds when %s is due", (schedule, times) => {
  expect(nextThree(schedule)).toBe(times);
});

it("passes over a time that the clocks skip, and is due twice at one that they repeat", () => {
  expect(nextThree("30 2 * * *", "Europe/Berlin", "2025-03-29T00:00")).toBe("03-29T01:30 03-31T00:30 04-01T00:30");
  expect(nextThree("30 2 * * *", "Europe/Berlin", "2025-10-25T12:00")).toBe("10-26T00:30 10-26T01:30 10-27T01:30");
  expect(nextThree("0 3 * * *", "America/New_York", "2025-03-08T00:00")).toBe("03-08T08:00 03-09T07:00 03-10T07:00");
});

it("accepts a date that never comes", () => {
  expect(() => admit(cronJob({ schedule: "0 0 31 2 *" }))).not.toThrow();
  expect(parseSchedule("0 0 31 2 *")(0)).toBe(Infinity);
});

it.each([
  ["0 0 * * 7", "end of range (7) above maximum (6): 7"],
  ["0 0 0 * *", "beginning of range (0) below minimum (1): 0"],
  ["0 22-2 * * *", "beginning of range (22) beyond end of range (2): 22-2"],
  ["*/0 * * * *", "step of range should be a positive number: */0"],
  ["0 0 * * 1#2", 'failed to parse int from 1#2: strconv.Atoi: parsing "1#2": invalid syntax'],
  ["@every 1d", 'failed to parse duration @every 1d: time: unknown unit "d" in duration "1d"'],
  ["@reboot", "unrecognized descriptor: @reboot"],
])("refuses %s", (schedule, problem) => {
  expect(checkSchedule(schedule)).toEqual([problem]);
});

it.each([
  ["PST", "unknown time zone PST"],
  ["europe/berlin", "unknown time zone europe/berlin"],
  ["+01:00", "unknown time zone +01:00"],
  ["Local", "must be an explicit time zone"],
  ["", "must be nil or non-empty string"],
])("refuses the time zone %j", (timeZone, problem) => {
  expect(refusal(cronJob({ timeZone })).message).toContain(problem);
});

// Reads a CronJob's schedule in the meaning of robfig/cron, which Kubernetes uses, and refuses it in the same words.
import { floorToSecond, HOUR, MINUTE, SECOND } from "../../clock/duration";
import { InputError } from "../../errors";
import { type Calendar, type CalendarField, nextOnCalendar } from "./calendar";
import { isTimeZone, offsetsOf } from "./time-zone";

/** Gives the first time due after a time, or `Infinity` if none ever is. Times count from the Unix epoch. */
export type Schedule = (after: number) => number;

interface Bounds {
  readonly min: number;
  readonly max: number;
  /** Of the values from `min` on. */
  readonly names?: readonly string[];
}

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const WEEKDAYS = "sun mon tue wed thu fri sat".split(" ");

const DESCRIPTORS = new Map([
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
  ["@monthly", "0 0 1 * *"],
  ["@weekly", "0 0 * * 0"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@hourly", "0 * * * *"],
]);

const EVERY = "@every ";
const GO_UNITS = new Map(Object.entries({ ns: 1e-6, us: 1e-3, µs: 1e-3, ms: 1, s: SECOND, m: MINUTE, h: HOUR }));

function refuse(problem: string): never {
  throw new InputError("schedule", problem);
}

function readNumber(text: string): number {
  if (!/^[+-]?\d+$/.test(text))
    refuse(`failed to parse int from ${text}: strconv.Atoi: parsing ${JSON.stringify(text)}: invalid syntax`);
  if (Number(text) < 0) refuse(`negative number (${Number(text)}) not allowed: ${text}`);
  return Number(text);
}

function readValue(text: string, { min, names = [] }: Bounds): number {
  const index = names.indexOf(text.toLowerCase());
  return index >= 0 ? min + index : readNumber(text);
}

/** One item of a list: `*`, `5`, `1-5`, or any of them with a step, as in `5/10`, which runs on to the maximum. */
function readTerm(term: string, bounds: Bounds): CalendarField {
  const { min, max } = bounds;
  const [range = "", stepText, ...moreSteps] = term.split("/");
  const [from = "", to, ...moreEnds] = range.split("-");
  const isAll = from === "*" || from === "?";
  const first = isAll ? min : readValue(from, bounds);
  if (!isAll && moreEnds.length > 0) refuse(`too many hyphens: ${term}`);
  let last = max;
  if (!isAll && to !== undefined) last = readValue(to, bounds);
  else if (!isAll && stepText === undefined) last = first;
  if (moreSteps.length > 0) refuse(`too many slashes: ${term}`);
  const step = readNumber(stepText ?? "1");

  if (first < min) refuse(`beginning of range (${first}) below minimum (${min}): ${term}`);
  if (last > max) refuse(`end of range (${last}) above maximum (${max}): ${term}`);
  if (first > last) refuse(`beginning of range (${first}) beyond end of range (${last}): ${term}`);
  if (step === 0) refuse(`step of range should be a positive number: ${term}`);
  const values = new Set<number>();
  for (let value = first; value <= last; value += step) values.add(value);
  return { values, isWildcard: isAll && step === 1 };
}

function readField(list: string, bounds: Bounds): CalendarField {
  const terms = list.split(",").flatMap((term) => (term === "" ? [] : readTerm(term, bounds)));
  return {
    values: new Set(terms.flatMap(({ values }) => [...values])),
    isWildcard: terms.some(({ isWildcard }) => isWildcard),
  };
}

function readCalendar(text: string): Calendar {
  const fields = text.match(/\P{White_Space}+/gu) ?? [];
  if (fields.length !== 5) refuse(`expected exactly 5 fields, found ${fields.length}: [${fields.join(" ")}]`);
  const [minute = "", hour = "", day = "", month = "", weekday = ""] = fields;
  return {
    minute: readField(minute, { min: 0, max: 59 }),
    hour: readField(hour, { min: 0, max: 23 }),
    day: readField(day, { min: 1, max: 31 }),
    month: readField(month, { min: 1, max: 12, names: MONTHS }),
    weekday: readField(weekday, { min: 0, max: 6, names: WEEKDAYS }),
  };
}

/** A duration of Go's, which unlike the simulator's has no days. It is cut to whole seconds, and is at least one. */
function readInterval(text: string): number {
  const fail = (problem: string): never =>
    refuse(`failed to parse duration ${EVERY}${text}: time: ${problem} ${JSON.stringify(text)}`);
  let rest = text.replace(/^[+-]/, "");
  if (rest === "0") return SECOND;
  let total = 0;
  do {
    const [term, amount, unit] = /^(\d+\.?\d*|\.\d+)([^\d.]*)/.exec(rest) ?? fail("invalid duration");
    if (!unit) return fail("missing unit in duration");
    total += Number(amount) * (GO_UNITS.get(unit) ?? fail(`unknown unit ${JSON.stringify(unit)} in duration`));
    rest = rest.slice(term.length);
  } while (rest !== "");
  return text.startsWith("-") ? SECOND : Math.max(SECOND, floorToSecond(Math.round(total)));
}

/** Takes a leading `TZ=` or `CRON_TZ=` off. The controller's own zone, `Local`, is taken to be UTC. */
function splitZone(schedule: string): { zone?: string; text: string } {
  const [prefix, zone] = /^(?:CRON_)?TZ=([^ ]*) /.exec(schedule) ?? [];
  if (!prefix) return { text: schedule };
  const text = schedule.slice(prefix.length).trim();
  if (!zone || zone === "Local") return { zone: "UTC", text };
  return isTimeZone(zone) ? { zone, text } : refuse(`provided bad location ${zone}: unknown time zone ${zone}`);
}

export function parseSchedule(schedule: string, timeZone?: string): Schedule {
  const { zone = timeZone, text } = splitZone(schedule);
  if (text.startsWith(EVERY)) {
    const interval = readInterval(text.slice(EVERY.length));
    return (after) => floorToSecond(after) + interval;
  }
  const fields = text.startsWith("@") ? (DESCRIPTORS.get(text) ?? refuse(`unrecognized descriptor: ${text}`)) : text;
  const calendar = readCalendar(fields);
  const offsetAt = offsetsOf(zone);
  return (after) => nextOnCalendar(calendar, offsetAt, after);
}

/** What is wrong with a CronJob's schedule, if anything. */
export function checkSchedule(schedule: string): string[] {
  try {
    parseSchedule(schedule);
    return [];
  } catch (error) {
    if (error instanceof InputError) return [error.problem];
    throw error;
  }
}

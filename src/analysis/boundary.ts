import * as z from "zod";
import { formatDuration, parseDuration, SECOND, type Duration } from "../clock/duration";
import { InputError } from "../errors";
import { lazily, parseSettings } from "../objects/settings";
import { checkFunction } from "../simulation/arguments";
import type { Simulation } from "../simulation/simulation";
import type { Assumption } from "../trace/assumptions";
import {
  casesOf,
  describeCase,
  describeOpenGuesses,
  openGuessesOf,
  runCase,
  sweepFields,
  type Outcome,
  type SweepOptions,
} from "./sweep-cases";

export interface BoundaryOptions extends SweepOptions {
  /** Two durations, such as `"0s"` and `"2m"`, which the test gets in milliseconds; or two whole numbers. */
  readonly from: Duration;
  readonly to: Duration;
  /** How exact the answer is. Default `"1s"` for durations, and 1 for numbers. */
  readonly step?: Duration;
  /** How many evenly spaced values to try before narrowing in. Default 9. With 2 it only bisects. */
  readonly samples?: number;
}

export interface Boundary {
  /** On which side of `value` the test passes. */
  readonly passes: "atOrBelow" | "atOrAbove" | "always" | "never";
  /** The value next to the boundary that passes in every case. `undefined` if the range holds no boundary. */
  readonly value: number | undefined;
  /** The failing case just beyond `value` or, if the test never passes, at `from`. */
  readonly failure: (Outcome & { readonly value: number }) | undefined;
  /** False if the outcome changes more than once among the values tried. */
  readonly monotonic: boolean;
  /** In rising order. */
  readonly tried: readonly { readonly value: number; readonly passed: boolean }[];
  /** How many seeds a value had to pass, on each version and runtime. */
  readonly seeds: number;
  /** The guesses that were open in any case. */
  readonly assumptions: readonly Assumption[];
  toString(): string;
}

/** The values of a search, by their place: `from`, `from + step` and so on, with `to` in the `last` place. */
interface Range {
  readonly last: number;
  valueAt(place: number): number;
  show(value: number): string;
}

/** A timer's phase tends to make the outcome flicker just beside the boundary. */
const NEIGHBOURS = [-2, -1, 2, 3];

const optionsSchema = lazily(() => {
  const amount = z.union([z.string(), z.int()], { error: 'must be a duration, such as "30s", or a whole number' });
  const samples = z.int().min(2).max(100_000).optional();
  return z.strictObject({ ...sweepFields(), from: amount, to: amount, step: amount.optional(), samples });
});

function rangeOf(options: BoundaryOptions): Range {
  const isTime = [options.from, options.to, options.step].some((each) => typeof each === "string");
  const read = (field: "from" | "to" | "step", given: Duration): number =>
    // Beside a duration, a bare number is more likely seconds than milliseconds.
    isTime && given !== 0 ? parseDuration(String(given), `options.${field}`) : Number(given);
  const [from, to] = [read("from", options.from), read("to", options.to)];
  const step = options.step === undefined ? (isTime ? SECOND : 1) : read("step", options.step);
  if (to <= from) throw new InputError("options.to", "must be more than `from`");
  if (step <= 0) throw new InputError("options.step", "must be more than 0");
  return {
    last: Math.ceil((to - from) / step),
    valueAt: (place) => Math.min(to, from + place * step),
    show: isTime ? formatDuration : String,
  };
}

/** The two neighbouring places of the change that lies nearest to the end of the range at which the test passes. */
function edgeOf(passed: ReadonlyMap<number, boolean>): readonly [number, number] | undefined {
  const places = [...passed.keys()].sort((a, b) => a - b);
  const changes = places
    .map((place, index) => [places[index - 1] ?? place, place] as const)
    .filter(([low, high]) => passed.get(low) !== passed.get(high));
  return !passed.get(0) && passed.get(places.at(-1) ?? 0) ? changes.at(-1) : changes[0];
}

function describe(boundary: Omit<Boundary, "toString">, { show, valueAt, last }: Range, cases: number): string {
  const { passes, value = 0, failure, tried, seeds } = boundary;
  const span = `${show(valueAt(0))} to ${show(valueAt(last))}`;
  const fails = failure ? `fails at ${show(failure.value)} (${describeCase(failure)})` : "";
  // If both ends of the range fail, the stretch that passes has a far side too.
  const beyond = tried.filter((each) => each.value >= value);
  const far = beyond[beyond.findIndex(({ passed }) => !passed) - 1];
  const verdict = {
    always: `It passes at every value tried from ${span}.`,
    never: `It passes at no value tried from ${span}. It ${fails}.`,
    atOrBelow: `It passes up to ${show(value)}, and ${fails}.`,
    atOrAbove: `It passes from ${show(value)} ${far ? `to at least ${show(far.value)}` : "on"}, and ${fails}.`,
  }[passes];
  const each = cases > seeds ? ` on each of ${cases / seeds} pairs of version and runtime` : "";
  const method = `That is the worst of ${seeds} ${seeds === 1 ? "seed" : "seeds"}${each}, over ${tried.length} values.`;
  const changes = tried
    .filter(({ passed }, index) => passed !== tried[index - 1]?.passed)
    .map((trial) => `${trial.passed ? "passes" : "fails"} at ${show(trial.value)}`);
  const warning = boundary.monotonic ? [] : [`The outcome is not monotonic: it ${changes.join(", ")}.`];
  return [verdict, method, ...warning, ...describeOpenGuesses(boundary.assumptions)].join("\n");
}

/** Finds where a test turns from passing to failing as one value changes. A value passes only if every seed does. */
export function findBoundary(
  test: (simulation: Simulation, value: number) => unknown,
  options: BoundaryOptions,
): Boundary {
  checkFunction(test, "test");
  const parsed = parseSettings(optionsSchema(), options, "options");
  const { samples = 9 } = parsed;
  const range = rangeOf(parsed);
  const groups = casesOf(parsed);
  const cases = groups.flat();

  const outcomes: Outcome[] = [];
  const passed = new Map<number, boolean>();
  const failures = new Map<number, Boundary["failure"]>();
  const attempt = (place: number): void => {
    if (passed.has(place) || place < 0 || place > range.last) return;
    const value = range.valueAt(place);
    const passes = cases.every((each) => {
      const outcome = runCase((simulation) => test(simulation, value), each, `${range.show(value)}, `);
      outcomes.push(outcome);
      if (!outcome.passed) failures.set(place, { ...outcome, value });
      return outcome.passed;
    });
    passed.set(place, passes);
  };

  for (let sample = 0; sample < samples; sample++) attempt(Math.round((sample * range.last) / (samples - 1)));
  for (let edge = edgeOf(passed), known = 0; edge && known < passed.size; edge = edgeOf(passed)) {
    const [low, high] = edge;
    known = passed.size;
    if (high - low > 1) attempt(Math.floor((low + high) / 2));
    else if (samples > 2) for (const offset of NEIGHBOURS) attempt(low + offset);
  }

  const edge = edgeOf(passed);
  const [good, bad = 0] = edge && !passed.get(edge[0]) ? edge.toReversed() : (edge ?? []);
  const tried = [...passed]
    .sort(([a], [b]) => a - b)
    .map(([place, passed]) => ({ value: range.valueAt(place), passed }));
  const boundary: Omit<Boundary, "toString"> = {
    passes: good === undefined ? (passed.get(0) ? "always" : "never") : good < bad ? "atOrBelow" : "atOrAbove",
    value: good === undefined ? undefined : range.valueAt(good),
    failure: failures.get(bad),
    monotonic: tried.filter((each, index) => each.passed !== tried[index - 1]?.passed).length <= 2,
    tried,
    seeds: cases.length / groups.length,
    assumptions: openGuessesOf(outcomes),
  };
  return { ...boundary, toString: () => describe(boundary, range, cases.length) };
}

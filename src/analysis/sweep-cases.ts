// What both searches do: run a test once for each version, runtime and seed.
import * as z from "zod";
import { InputError } from "../errors";
import { printable } from "../escape";
import { lazily, parseSettings, versionSchema } from "../objects/settings";
import type { RuntimeOption, SimulationOptions } from "../simulation/options";
import { Simulation } from "../simulation/simulation";
import { isOpen, type Assumption } from "../trace/assumptions";
import { resultOf, type TestResult } from "./sweep-result";

export interface SweepOptions {
  /** A count, meaning the seeds from 1 up, or the seeds themselves. Default 10. */
  readonly seeds?: number | readonly number[];
  readonly kubernetesVersions?: readonly string[];
  readonly runtimes?: readonly RuntimeOption[];
  /** What all the simulations have in common. */
  readonly simulation?: SimulationOptions;
}

/** One run of the test. */
export interface Outcome {
  readonly kubernetesVersion: string;
  /** As in `containerd 2.1`. */
  readonly runtime: string;
  readonly seed: number;
  /** `new Simulation(options)` repeats the case. */
  readonly options: SimulationOptions;
  readonly passed: boolean;
  /** The message of the assertion that failed. */
  readonly failure: string | undefined;
  /** The guesses that were open at its end. */
  readonly assumptions: readonly Assumption[];
  /** Runs the case again with a full trace, and returns the simulation as the test left it. */
  replay(): Simulation;
}

/** It fails by returning `false` or a sweep that failed, by a failed assertion, or by a `runUntil` that times out. */
export type Test = (simulation: Simulation) => unknown;

const MOST_SEEDS = 100_000;

const SEEDS = `must be a count from 1 to ${MOST_SEEDS}, or a list of seeds`;

export const sweepFields = lazily(() => ({
  seeds: z.union([z.int().min(1, SEEDS).max(MOST_SEEDS, SEEDS), z.array(z.int()).min(1, SEEDS)], SEEDS).optional(),
  kubernetesVersions: z.array(versionSchema()).min(1).optional(),
  // The constructor judges these two.
  runtimes: z.array(z.custom<RuntimeOption>()).min(1).optional(),
  simulation: z
    .custom<SimulationOptions>((value) => value && typeof value === "object", "must be an object")
    .optional(),
}));

export function parseSweepOptions(options: unknown = {}): SweepOptions {
  return parseSettings(z.strictObject(sweepFields()), options, "options");
}

/** One list of cases, a case for each seed, for each pair of version and runtime. */
export function casesOf(options: SweepOptions): SimulationOptions[][] {
  const { simulation = {}, seeds = 10 } = options;
  const { kubernetesVersions = [simulation.kubernetesVersion], runtimes = [simulation.runtime] } = options;
  if (simulation.seed !== undefined)
    throw new InputError("options.simulation.seed", "a search sets the seed itself: give { seeds: [...] }");
  const list = typeof seeds === "number" ? Array.from({ length: seeds }, (_, index) => index + 1) : [...new Set(seeds)];
  return kubernetesVersions.flatMap((kubernetesVersion) =>
    runtimes.map((runtime) => list.map((seed) => ({ ...simulation, kubernetesVersion, runtime, seed }))),
  );
}

export function describeCase({ kubernetesVersion, runtime, seed }: Simulation["settings"] | Outcome): string {
  return `Kubernetes ${kubernetesVersion}, ${printable(runtime)}, seed ${seed}`;
}

function attempt(test: Test, simulation: Simulation, label: string): TestResult {
  try {
    return resultOf(() => test(simulation));
  } catch (thrown) {
    if (thrown instanceof Error)
      thrown.message += `\nThe search stopped at ${label}${describeCase(simulation.settings)}.`;
    throw thrown;
  }
}

/** @param label What else sets this case apart, for the message of a mistake. */
export function runCase(test: Test, options: SimulationOptions, label = ""): Outcome {
  const simulation = new Simulation(options);
  const { failure, innerGuesses = [] } = attempt(test, simulation, label);
  const { kubernetesVersion, runtime, seed } = simulation.settings;
  const assumptions = [...simulation.assumptions.filter(isOpen), ...innerGuesses];
  const passed = failure === undefined;
  return { kubernetesVersion, runtime, seed, options, passed, failure, assumptions, replay: replayer(test, options) };
}

/** Apart from `runCase`, so that an outcome does not keep its simulation alive. */
function replayer(test: Test, options: SimulationOptions): () => Simulation {
  return () => {
    const simulation = new Simulation({ ...options, trace: "full" });
    attempt(test, simulation, "");
    return simulation;
  };
}

export function openGuessesOf(outcomes: readonly Outcome[]): Assumption[] {
  return [...new Map(outcomes.flatMap(({ assumptions }) => assumptions).map((each) => [each.id, each])).values()];
}

/** The closing lines of a search's report. */
export function describeOpenGuesses(guesses: readonly Assumption[]): string[] {
  return guesses.length > 0 ? [`Open guesses: ${printable(guesses.map(({ id }) => id).join(", "))}.`] : [];
}

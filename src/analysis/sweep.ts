import { printable } from "../escape";
import { checkFunction } from "../simulation/arguments";
import type { Assumption } from "../trace/assumptions";
import {
  casesOf,
  describeCase,
  describeOpenGuesses,
  openGuessesOf,
  parseSweepOptions,
  runCase,
  type Outcome,
  type SweepOptions,
  type Test,
} from "./sweep-cases";
import { FailedSweep } from "./sweep-result";

export interface Sweep {
  /** In every case. */
  readonly passed: boolean;
  /** By version, then runtime, then seed. */
  readonly outcomes: readonly Outcome[];
  readonly firstFailure: Outcome | undefined;
  /** The guesses that were open in any case. */
  readonly assumptions: readonly Assumption[];
  /** Throws the report, unless every case passed. */
  throwIfFailed(): void;
  /** The report: a table of outcomes, and the first failure. */
  toString(): string;
}

const MOST_SEEDS_SHOWN = 8;

function rowOf(outcomes: readonly Outcome[]): string[] {
  const failed = outcomes.filter(({ passed }) => !passed).map(({ seed }) => seed);
  const seeds = failed.slice(0, MOST_SEEDS_SHOWN).join(", ") + (failed.length > MOST_SEEDS_SHOWN ? ", …" : "");
  const { kubernetesVersion = "", runtime = "" } = outcomes[0] ?? {};
  return [kubernetesVersion, printable(runtime), `${outcomes.length - failed.length}/${outcomes.length}`, seeds];
}

function tableOf(groups: readonly (readonly Outcome[])[]): string[] {
  const rows = [["VERSION", "RUNTIME", "PASSED", "FAILING SEEDS"], ...groups.map(rowOf)];
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("   ")
      .trimEnd(),
  );
}

/** Runs a test on a new simulation for each version, runtime and seed. The phases of timers are random, so one seed is no proof. */
export function sweep(test: Test, options?: SweepOptions): Sweep {
  checkFunction(test, "test");
  const groups = casesOf(parseSweepOptions(options)).map((cases) => cases.map((each) => runCase(test, each)));
  const outcomes = groups.flat();
  const firstFailure = outcomes.find(({ passed }) => !passed);
  const assumptions = openGuessesOf(outcomes);
  const toString = (): string => {
    const failure = firstFailure ? [`First failure: ${describeCase(firstFailure)}.`, firstFailure.failure] : [];
    return [...tableOf(groups), ...describeOpenGuesses(assumptions), ...failure].join("\n");
  };
  const throwIfFailed = (): void => {
    if (firstFailure) throw new FailedSweep(toString());
  };
  return { passed: !firstFailure, outcomes, firstFailure, assumptions, throwIfFailed, toString };
}

import type { Behavior } from "../process/behavior";
import { drift, type DriftOptions } from "./drift";
import { behaviorFileOf, behaviorOf } from "./facts";
import { settingsOf, type MeasureOptions } from "./options";
import { describeProgram } from "./program";

export { MeasureError } from "./error";
export type { DriftOptions, MeasureOptions };

export interface Measurement {
  /** The worst of the runs, for `sim.behave`. */
  readonly behavior: Behavior;
  /** The behaviour file that `kubelet-sim measure` prints. Its comments have the spread. */
  readonly text: string;
  /**
   * A sentence for each thing in which the program differs from what is declared.
   * @param declared The text of a behaviour file, or one behaviour.
   */
  driftFrom(declared: string | Behavior, options?: DriftOptions): string[];
}

/** Starts a real program several times, stops it under a light load, and describes what it did. */
export async function measure(options: MeasureOptions): Promise<Measurement> {
  const settings = settingsOf(options);
  const description = await describeProgram(settings);
  const behavior = behaviorOf(description);
  return {
    behavior,
    text: behaviorFileOf([description]),
    driftFrom: (declared, driftOptions = {}) => drift(behavior, settings, declared, driftOptions),
  };
}

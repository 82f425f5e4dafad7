import { SimulationError } from "../errors";

/** The program could not be measured: its port was in use, it did not start or answer in time, or the run was interrupted. */
export class MeasureError extends SimulationError {
  override name = "MeasureError";
}

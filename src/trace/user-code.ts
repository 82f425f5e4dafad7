import type { Clock } from "../clock/clock";
import { formatDuration } from "../clock/duration";
import { CallbackError, LimitError } from "../errors";

/** Wraps what the user's code threw, adding the virtual time and keeping the stack that points at the fault. */
export function callbackError(what: string, clock: Clock, thrown: unknown): Error {
  if (thrown instanceof CallbackError || thrown instanceof LimitError) return thrown;
  const detail = thrown instanceof Error ? thrown.message : String(thrown);
  const error = new CallbackError(`${what} failed at ${formatDuration(clock.now)}: ${detail}`, clock.now, thrown);
  if (thrown instanceof Error) error.stack += `\nCaused by: ${thrown.stack}`;
  return error;
}

/** The simulation cannot wait for a promise, and whatever follows its first `await` would run too late. */
export function refusePromise<T>(result: T): T {
  if (!(result instanceof Promise)) return result;
  result.catch(() => undefined);
  throw new TypeError("it returned a promise, but the simulation is synchronous");
}

/** Calls a function that the user supplied. `what` names it in the error, as in "A behaviour function". */
export function callUserCode<T>(what: string, clock: Clock, call: () => T): T {
  try {
    return refusePromise(call());
  } catch (thrown) {
    throw callbackError(what, clock, thrown);
  }
}

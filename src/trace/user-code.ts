import type { Clock } from "../clock/clock";
import { formatDuration } from "../clock/duration";
import { CallbackError, LimitError } from "../errors";
import { printableLines, withoutColor } from "../escape";

/** Wraps what the user's code threw, adding the virtual time and keeping the stack that points at the fault. */
export function callbackError(what: string, clock: Clock, thrown: unknown): Error {
  if (thrown instanceof CallbackError || thrown instanceof LimitError) return thrown;
  const detail = thrown instanceof Error ? thrown.message : String(thrown);
  const error = new CallbackError(
    `${what} failed at ${formatDuration(clock.now)}: ${withoutColor(detail)}`,
    clock.now,
    thrown,
  );
  if (thrown instanceof Error) error.stack += `\nCaused by: ${printableLines(withoutColor(String(thrown.stack)))}`;
  return error;
}

/** Whether a function of the user's returned a promise. If so nobody will await it, and its failure is silenced. */
export function abandonIfPromise(result: unknown): boolean {
  // Not instanceof: under Jest, Node's own promises come from another realm. Chai throws on reading what it lacks.
  const isPromise =
    typeof result === "object" && result !== null && "then" in result && typeof result.then === "function";
  if (isPromise) Promise.resolve(result).catch(() => undefined);
  return isPromise;
}

/** The simulation cannot wait for a promise, and whatever follows its first `await` would run too late. */
export function refusePromise<T>(result: T): T {
  if (!abandonIfPromise(result)) return result;
  throw new TypeError("it returned a promise, but the simulation is synchronous: leave out `async` and `await`");
}

/** What the predicate throws, such as a failed assertion, is passed on as it is. */
export function callPredicate(what: string, clock: Clock, predicate: () => unknown): unknown {
  const result = predicate();
  return callUserCode(what, clock, () => result);
}

/** Calls a function that the user supplied. `what` names it in the error, as in "A behaviour function". */
export function callUserCode<T>(what: string, clock: Clock, call: () => T): T {
  try {
    return refusePromise(call());
  } catch (thrown) {
    throw callbackError(what, clock, thrown);
  }
}

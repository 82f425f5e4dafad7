// What a search makes of whatever its test returns or throws.
import { CallbackError, InputError, SimulationError, TimeoutError } from "../errors";
import { withoutColor } from "../escape";
import type { Assumption } from "../trace/assumptions";
import { abandonIfPromise } from "../trace/user-code";

export interface TestResult {
  /** Why it failed, if it did. */
  readonly failure?: string;
  /** Those of a sweep that it returned, which ran simulations of its own. */
  readonly innerGuesses?: readonly Assumption[];
}

/** What `throwIfFailed` throws. To a search around that sweep, it is a failed assertion. */
export class FailedSweep extends SimulationError {
  constructor(report: string) {
    super(`The test does not pass in every case.\n${withoutColor(report)}`);
  }
}

interface InnerSweep {
  readonly assumptions: readonly Assumption[];
  throwIfFailed(): void;
}

/** Anything else is a mistake in the test, and would be counted as an answer if it were caught. */
function isFailure(thrown: unknown): thrown is Error {
  if (thrown instanceof CallbackError) return isFailure(thrown.cause);
  if (typeof thrown !== "object" || thrown === null) return false;
  // Jest's errors have `matcherResult`; those of vitest, chai and node:assert have `expected` or the name.
  const isAssertion = "matcherResult" in thrown || "expected" in thrown || (thrown as Error).name === "AssertionError";
  return isAssertion || thrown instanceof TimeoutError || thrown instanceof FailedSweep;
}

/** Asks first, because chai throws on the reading of a property that its chain lacks. */
function hasMethod(value: unknown, name: string): boolean {
  if (typeof value !== "object" || value === null || !(name in value)) return false;
  return typeof (value as Record<string, unknown>)[name] === "function";
}

function describeValue(value: unknown): string {
  if (value === null) return "null";
  if (typeof value !== "object") return typeof value;
  if (Symbol.iterator in value) return "a list";
  return "monotonic" in value ? "a boundary: compare its `value`" : "an object";
}

/** A count, a text, a list or a handle is most likely a forgotten comparison. */
function checkReturned(returned: unknown): void {
  if (returned === undefined || typeof returned === "boolean") return;
  if (abandonIfPromise(returned)) {
    throw new InputError("test", "returned a promise, but a search is synchronous: leave out `async` and `await`");
  }
  // An assertion of vitest or chai that has passed returns its chain. One of Jest returns nothing.
  if (hasMethod(returned, "assert")) return;
  throw new InputError("test", `must return a boolean, a sweep or nothing, not ${describeValue(returned)}`);
}

/** Throws if the test has a mistake in it. */
export function resultOf(test: () => unknown): TestResult {
  try {
    const returned = test();
    if (hasMethod(returned, "throwIfFailed")) {
      const inner = returned as InnerSweep;
      return { ...resultOf(() => inner.throwIfFailed()), innerGuesses: inner.assumptions };
    }
    checkReturned(returned);
    return returned === false ? { failure: "The test returned false." } : {};
  } catch (thrown) {
    if (isFailure(thrown)) return { failure: thrown.message };
    throw thrown;
  }
}

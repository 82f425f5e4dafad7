import { printable, printableLines } from "./escape";

/** The base of every error that this library throws on purpose. */
export class SimulationError extends Error {
  override name = "SimulationError";

  /** A message quotes the user's input, and is sure to be printed. */
  constructor(message = "", options?: ErrorOptions) {
    super(printableLines(message), options);
  }
}

/** An option, behaviour, duration, reference or file is not valid. Nothing was changed. */
export class InputError extends SimulationError {
  override name = "InputError";

  /** @param path The field at fault, such as `behavior.probes.liveness.takes`. */
  constructor(
    readonly path: string,
    readonly problem: string,
  ) {
    super(path ? `${printable(path)}: ${problem}` : problem);
  }
}

/** The `details` of a Kubernetes `Status`. */
export interface StatusDetails {
  readonly name?: string;
  readonly group?: string;
  readonly kind?: string;
  readonly uid?: string;
  readonly causes?: readonly { readonly reason?: string; readonly message: string; readonly field?: string }[];
  readonly retryAfterSeconds?: number;
}

/** The API server refused a request. `code`, `reason` and `message` are the server's own. */
export class ApiError extends SimulationError {
  override name = "ApiError";

  constructor(
    readonly code: number,
    readonly reason: string,
    message: string,
    readonly details?: StatusDetails,
  ) {
    super(message);
  }
}

/** A call that cannot apply in the simulation's present state, such as booting a running node. Nothing was changed. */
export class UsageError extends SimulationError {
  override name = "UsageError";
}

/** The predicate of `runUntil` did not come to hold in time. */
export class TimeoutError extends SimulationError {
  override name = "TimeoutError";
}

/** The input or the run passed one of the limits in docs/limits.md. */
export class LimitError extends SimulationError {
  override name = "LimitError";
}

/** A listener, behaviour function, admission hook or runtime adapter threw or returned nonsense. */
export class CallbackError extends SimulationError {
  override name = "CallbackError";

  /** @param at The virtual time of the call, in milliseconds. */
  constructor(
    message: string,
    readonly at: number,
    cause: unknown,
  ) {
    super(message, { cause });
  }
}

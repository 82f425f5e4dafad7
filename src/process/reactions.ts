import type { RunBehavior, SignalBehavior } from "./behavior";
import type { Reading } from "./reading";

/** What the app does from a signal on. An infinite time means never. */
export interface Reaction {
  readonly exitAfter: number;
  readonly code: number;
  readonly closesPortAfter: number;
  readonly failsReadinessAfter: number;
  readonly failsRequestsAfter: number;
  /** How long it lets a connection be idle, if it keeps those that are in use as its port closes. */
  readonly idleTimeout?: number;
}

function delayOf(when: boolean | number = false): number {
  if (typeof when === "number") return when;
  return when ? 0 : Infinity;
}

/** It is taken to exit 0 at once, where nothing is declared. */
export function reactionOf(behavior: SignalBehavior<number> | undefined, declared: RunBehavior<number>): Reaction {
  if (behavior === "ignore") return reactionOf({ exitAfter: Infinity }, declared);
  if (behavior === "drain") return reactionOf({ exitAfter: declared.requestTakes, closesPort: true }, declared);
  const {
    exitAfter = 0,
    code = 0,
    closesPort,
    failsReadiness,
    failsRequests,
    keepsConnections = false,
  } = behavior ?? {};
  const keepsAny = keepsConnections !== false;
  return {
    exitAfter,
    code,
    closesPortAfter: delayOf(closesPort ?? keepsAny),
    failsReadinessAfter: delayOf(failsReadiness),
    failsRequestsAfter: delayOf(failsRequests),
    ...(keepsAny && { idleTimeout: keepsConnections === true ? Infinity : keepsConnections }),
  };
}

/** `onSigterm` stands in for any signal that `onSignal` does not name. */
export function declaredFor(
  signal: string,
  { onSignal, onSigterm }: RunBehavior<number>,
): SignalBehavior<number> | undefined {
  return onSignal?.[signal] ?? onSigterm;
}

function guessAtDrain({ declared, guess }: Reading, behavior: SignalBehavior<number> | undefined): void {
  if (behavior === "drain" && declared.requestTakes === undefined)
    guess("sigterm", () => [
      "It finishes its requests before it exits, and is assumed to have none in flight.",
      'requestTakes: "1s"',
    ]);
}

/** Says what is guessed of the app's reaction to a signal that has reached it. */
export function guessAtReaction(reading: Reading, signal: string): void {
  const { declared, guess } = reading;
  const behavior = declaredFor(signal, declared);
  const atOnce = '{ exitAfter: "0s" }';
  const key = /^\w+$/.test(signal) ? signal : JSON.stringify(signal);
  const fields = signal === "SIGTERM" ? `onSigterm: ${atOnce}` : `onSignal: { ${key}: ${atOnce} }`;
  if (!behavior) return guess("sigterm", () => [`It is assumed to exit 0 as soon as it gets ${signal}.`, fields]);
  guessAtDrain(reading, behavior);
  if (signal === "SIGTERM" || declared.onSignal?.[signal]) return;
  // Whoever names the signal in the manifest may have meant `onSigterm` for it. Whoever declares it has `onSignal`.
  const kind = signal === declared.stopSignal ? "sigterm" : "signal";
  guess(kind, () => [`It is assumed to react to ${signal} as it does to SIGTERM.`, fields]);
}

/** What the app does as its preStop hook begins, if that is declared to tell it to stop. */
export function reactionToHook(reading: Reading): Reaction | undefined {
  const { declared } = reading;
  const signals = declared.hooks?.preStop?.signals;
  if (!signals) return undefined;
  if (signals === true) guessAtReaction(reading, "SIGTERM");
  else guessAtDrain(reading, signals);
  return reactionOf(signals === true ? declaredFor("SIGTERM", declared) : signals, declared);
}

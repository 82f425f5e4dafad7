// Taken on import, since fake timers replace the globals and, under Jest, the exports of these modules too.
import { performance } from "node:perf_hooks";
import * as timers from "node:timers";

const { setTimeout, clearTimeout, setImmediate } = timers;

/** Node fires a longer timer at once. */
export const LONGEST_TIMER = 2 ** 31 - 1;

export const realNow = performance.now.bind(performance);

/** Returns the function that cancels it. */
export function afterRealTime(delay: number, fire: () => void): () => void {
  const timer = setTimeout(fire, Math.min(delay, LONGEST_TIMER));
  return () => clearTimeout(timer);
}

/** Resolves once the event loop has looked at its sockets again. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

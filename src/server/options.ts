import * as z from "zod";
import type { Duration } from "../clock/duration";
import { LIMITS } from "../limits";
import { durationSchema, lazily, parseSettings } from "../objects/settings";

export interface ServeOptions {
  /** By default, one that is free. */
  readonly port?: number;
  /** Virtual seconds to a real second. Default 1. At 0, only `sim.advance` moves time. */
  readonly speed?: number;
}

/** The part of vitest's `vi`, or of `jest`, that lockstep uses. */
export interface FakeTimers {
  advanceTimersByTime(ms: number): unknown;
  advanceTimersToNextTimer(): unknown;
  getTimerCount(): number;
  setSystemTime(now: number): unknown;
}

export interface LockstepOptions {
  /** By default, one that is free. */
  readonly port?: number;
  /** `vi` or `jest`, after `useFakeTimers()`. The simulation's clock and theirs then move as one. */
  readonly timers: FakeTimers;
}

export interface WaitOptions {
  /** How much virtual time may pass. Default one hour. */
  readonly within?: Duration;
}

const TIMER_METHODS = ["advanceTimersByTime", "advanceTimersToNextTimer", "getTimerCount", "setSystemTime"] as const;

function isFakeTimers(value: unknown): boolean {
  return TIMER_METHODS.every((method) => typeof (value as Partial<FakeTimers> | null)?.[method] === "function");
}

const serveSchema = lazily(() =>
  z
    .strictObject({
      port: z.int().min(0).max(65_535).optional(),
      speed: z.number().min(0).max(LIMITS.speed).optional(),
      timers: z.custom<FakeTimers>(isFakeTimers, `must be vi or jest, or have ${TIMER_METHODS.join(", ")}`).optional(),
    })
    .refine(({ speed, timers }) => speed === undefined || !timers, {
      path: ["speed"],
      error: "cannot be given with timers: in lockstep, time jumps from one change to the next",
    }),
);

export function parseServeOptions(options: unknown): ServeOptions & Partial<LockstepOptions> {
  return parseSettings(serveSchema(), options ?? {}, "options");
}

const waitSchema = lazily(() => z.strictObject({ within: durationSchema("code").optional() }));

export function parseWaitOptions(options: unknown): { readonly within?: number } {
  return parseSettings(waitSchema(), options ?? {}, "options");
}

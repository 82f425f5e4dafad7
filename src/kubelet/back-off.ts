import { MINUTE, SECOND } from "../clock/duration";
import type { Rules } from "../versions/rules";
import type { KubeletConfig } from "./context";

export interface BackOffPolicy {
  readonly initial: number;
  readonly max: number;
}

export interface BackOff {
  readonly delay: number;
  readonly updatedAt: number;
}

export const STANDARD_BACK_OFF: BackOffPolicy = { initial: 10 * SECOND, max: 5 * MINUTE };
const REDUCED_BACK_OFF: BackOffPolicy = { initial: SECOND, max: MINUTE };
const FORGOTTEN_AFTER = 10 * MINUTE;

export function crashLoopPolicy(rules: Rules, { maxContainerRestartPeriod }: KubeletConfig): BackOffPolicy {
  const policy = rules.reducedCrashLoopBackOff ? REDUCED_BACK_OFF : STANDARD_BACK_OFF;
  if (!rules.crashLoopBackOffMax) return policy;
  const max = maxContainerRestartPeriod ?? STANDARD_BACK_OFF.max;
  return { initial: Math.min(policy.initial, max), max };
}

/** Housekeeping drops an entry ten minutes after it was last doubled, even in the middle of a wait. */
export function remembered(backOff: BackOff | undefined, now: number): BackOff | undefined {
  return backOff && now - backOff.updatedAt <= FORGOTTEN_AFTER ? backOff : undefined;
}

export function doubled(backOff: BackOff | undefined, { initial, max }: BackOffPolicy, now: number): BackOff {
  return { delay: backOff ? Math.min(2 * backOff.delay, max) : initial, updatedAt: now };
}

import { SECOND } from "../../clock/duration";
import type { Probe } from "../../objects/types";

export interface Bounds {
  readonly least: number;
  readonly most: number;
}

/** The API drops the fraction of a second from each time, so a difference of two is off by up to this. */
export const ROUNDING = SECOND;

/** How long after a container's start the probe reaches its failure threshold, if it never passes. */
export function givesUpAfter(probe: Probe): Bounds {
  const { initialDelaySeconds = 0, periodSeconds, timeoutSeconds, failureThreshold } = probe;
  const round = Math.max(periodSeconds, timeoutSeconds);
  return {
    // The delay counts from the rounded start.
    least: Math.max(0, (initialDelaySeconds + (failureThreshold - 1) * periodSeconds) * SECOND - ROUNDING),
    most: (initialDelaySeconds + failureThreshold * round + timeoutSeconds) * SECOND,
  };
}

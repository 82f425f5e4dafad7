// The entry point `kubelet-sim/matchers`, which needs no particular test runner.
import type { Duration } from "../clock/duration";
import {
  toHaveBeenKilled,
  toHaveEvent,
  toHaveFailedNoRequest,
  toHaveRestarted,
  toHaveStoppedGracefully,
} from "./history";
import { toBecomeReadyWithin, toBeReady, toRollOutWithin, toStayReadyFor, type WaitOptions } from "./waits";

/** None passes, negated or not, while a guess that can decide it is open. */
export interface LifecycleMatchers<Result = void> {
  /** The pod's Ready condition is true now. */
  toBeReady(): Result;
  /** Advances the clock until the pod is Ready. */
  toBecomeReadyWithin(duration: Duration, options?: WaitOptions): Result;
  /** Advances the clock by the duration, or until the pod is no longer Ready. */
  toStayReadyFor(duration: Duration): Result;
  /** The pod's containers have restarted: at all, or exactly this often between them. */
  toHaveRestarted(times?: number): Result;
  /** The pod was told to stop, and its containers have ended with no SIGKILL. */
  toHaveStoppedGracefully(): Result;
  /** One of the pod's containers has been ended by SIGKILL, at the end of a grace period or for want of memory. */
  toHaveBeenKilled(): Result;
  /** Advances the clock until `kubectl rollout status` would return. */
  toRollOutWithin(duration: Duration, options?: WaitOptions): Result;
  /** The traffic has sent requests, and none has failed. */
  toHaveFailedNoRequest(): Result;
  /** The pod, or the workload or anything that it owns, has had an Event with this reason. */
  toHaveEvent(reason: string): Result;
}

/** For `expect.extend`, in vitest or Jest. */
export const matchers = {
  toBeReady,
  toBecomeReadyWithin,
  toStayReadyFor,
  toHaveRestarted,
  toHaveStoppedGracefully,
  toHaveBeenKilled,
  toRollOutWithin,
  toHaveFailedNoRequest,
  toHaveEvent,
};

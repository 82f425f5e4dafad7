// The entry point `kubelet-sim/matchers`, which needs no particular test runner.
import type { Duration } from "../clock/duration";
import { UsageError } from "../errors";
import { counted } from "../render/words";
import {
  toHaveBeenKilled,
  toHaveEvent,
  toHaveFailedNoRequest,
  toHaveRestarted,
  toHaveStoppedGracefully,
} from "./history";
import { toKeepReady, toSatisfyFor } from "./invariants";
import type { MatcherResult, MatcherState } from "./verdict";
import { toBecomeReadyWithin, toBeReady, toRollOutWithin, toStayReadyFor, type WaitOptions } from "./waits";

/** None passes, negated or not, while a guess that can decide it is open. */
export interface LifecycleMatchers<Result = void, Subject = unknown> {
  /** The pod's Ready condition is true now. */
  toBeReady(): Result;
  /** Advances the clock until the pod is Ready. */
  toBecomeReadyWithin(duration: Duration, options?: WaitOptions): Result;
  /** Advances the clock by the duration, or until the pod is no longer Ready. */
  toStayReadyFor(duration: Duration): Result;
  /** The pod's containers have restarted: at all, or exactly this often between them. */
  toHaveRestarted(times?: number): Result;
  /** The pod was told to stop, and its containers have ended with no SIGKILL and no crash. */
  toHaveStoppedGracefully(): Result;
  /** One of the pod's containers has been ended by SIGKILL, at the end of a grace period or for want of memory. */
  toHaveBeenKilled(): Result;
  /** Advances the clock until `kubectl rollout status` would return. As that does, it fails at the progress deadline. */
  toRollOutWithin(duration: Duration, options?: WaitOptions): Result;
  /** Advances the clock by the duration, or until fewer of the workload's pods are Ready and not terminating. */
  toKeepReady(atLeast: number, duration: Duration): Result;
  /** Advances the clock by the duration, or until the predicate is false of the pod, workload or simulation. */
  toSatisfyFor(predicate: (subject: Subject) => boolean, duration: Duration): Result;
  /** The traffic has sent requests, and none has failed. */
  toHaveFailedNoRequest(): Result;
  /** The pod, or the workload or anything that it owns, has had an Event with this reason. */
  toHaveEvent(reason: string): Result;
}

type Matcher<Args extends unknown[]> = (this: MatcherState, received: unknown, ...args: Args) => MatcherResult;

/** Test files are seldom type-checked, and an argument that was dropped would seem to have been tested. */
function taking<Args extends unknown[]>(most: number, matcher: Matcher<Args>): Matcher<Args> {
  return function (received, ...args) {
    if (args.length <= most) return matcher.call(this, received, ...args);
    const allowed = most === 0 ? "no argument" : `at most ${counted(most, "argument")}`;
    throw new UsageError(`${matcher.name} takes ${allowed}, and was given ${args.length}.`);
  };
}

/** For `expect.extend`, in vitest or Jest. */
export const matchers = {
  toBeReady: taking(0, toBeReady),
  toBecomeReadyWithin: taking(2, toBecomeReadyWithin),
  toStayReadyFor: taking(1, toStayReadyFor),
  toHaveRestarted: taking(1, toHaveRestarted),
  toHaveStoppedGracefully: taking(0, toHaveStoppedGracefully),
  toHaveBeenKilled: taking(0, toHaveBeenKilled),
  toRollOutWithin: taking(2, toRollOutWithin),
  toKeepReady: taking(2, toKeepReady),
  toSatisfyFor: taking(2, toSatisfyFor),
  toHaveFailedNoRequest: taking(0, toHaveFailedNoRequest),
  toHaveEvent: taking(1, toHaveEvent),
};

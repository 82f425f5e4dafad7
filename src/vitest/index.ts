// The entry point `kubelet-sim/vitest`. Importing it extends `expect`.
import { expect } from "vitest";
import type { Duration } from "../clock/duration";
import { matchers, type LifecycleMatchers } from "./matchers";

/** What `expect` was given. `expect.extend` asks this of the bare `Matchers`, for which inferring would never end. */
type SubjectOf<Assertion> = "not" extends keyof Assertion
  ? Assertion extends ReturnType<typeof expect<infer Subject>>
    ? Subject
    : unknown
  : unknown;

declare module "vitest" {
  // It is `Matchers<T>` up to vitest 4, and `Matchers<R, T>` in 5. Only a declaration with neither merges with both.
  interface Matchers extends LifecycleMatchers {
    /** Advances the clock by the duration, or until the predicate is false of the pod, workload or simulation. */
    toSatisfyFor(predicate: (subject: SubjectOf<this>) => boolean, duration: Duration): void;
  }
}

expect.extend(matchers);

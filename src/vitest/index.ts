// The entry point `kubelet-sim/vitest`. Importing it extends `expect`.
import { expect } from "vitest";
import { matchers, type LifecycleMatchers } from "./matchers";

declare module "vitest" {
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type, @typescript-eslint/no-explicit-any -- it must repeat vitest's own declaration
  interface Matchers<T = any> extends LifecycleMatchers<T, T> {}
}

expect.extend(matchers);

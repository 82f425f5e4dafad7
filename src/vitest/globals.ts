// `kubelet-sim/vitest` in CommonJS. Vitest refuses to be required, so a CommonJS test has only its global `expect`.
import { UsageError } from "../errors";
import { matchers } from "./matchers";

const { expect } = globalThis as { expect?: { extend(added: typeof matchers): void } };
if (!expect)
  throw new UsageError('require("kubelet-sim/vitest") needs a global expect. Set `globals: true`, or use import.');
expect.extend(matchers);

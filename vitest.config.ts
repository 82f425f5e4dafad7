import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const source = (path: string): string => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  // Examples and docs import the package by name, as users do.
  resolve: {
    alias: [
      { find: /^kubelet-sim$/, replacement: source("index.ts") },
      { find: /^kubelet-sim\/matchers$/, replacement: source("vitest/matchers.ts") },
      { find: /^kubelet-sim\/server$/, replacement: source("server/index.ts") },
      { find: /^kubelet-sim\/measure$/, replacement: source("measure/index.ts") },
      { find: /^kubelet-sim\/vitest$/, replacement: source("vitest/index.ts") },
    ],
  },
  test: {
    include: ["test/**/*.test.ts", "examples/**/*.test.ts"],
    exclude: ["test/package/**", "test/server/kubectl/**", "**/node_modules/**"],
    testTimeout: 120_000,
  },
});

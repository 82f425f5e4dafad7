import { defineConfig } from "vitest/config";

// These tests build the package and install it from a registry, so `npm test` leaves them out.
export default defineConfig({
  test: {
    include: ["test/package/*.test.ts"],
    globalSetup: "test/package/pack.ts",
    testTimeout: 300_000,
    hookTimeout: 600_000,
  },
});

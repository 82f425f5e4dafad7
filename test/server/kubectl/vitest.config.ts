import { defineConfig } from "vitest/config";
import base from "../../../vitest.config.ts";

// These tests need a real kubectl, so `npm test` leaves them out.
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ["test/server/kubectl/*.test.ts"],
    globalSetup: "test/server/kubectl/require-kubectl.ts",
    testTimeout: 120_000,
  },
});

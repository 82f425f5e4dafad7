import { defineConfig } from "tsup";

const library = { index: "src/index.ts" };

export default defineConfig({
  entry: { ...library, cli: "src/cli/main.ts" },
  format: ["esm", "cjs"],
  target: "node20",
  dts: { entry: library },
  clean: true,
  // The command is built as ESM alone, where it shares a chunk with the library.
  esbuildOptions(options, { format }) {
    if (format === "cjs") options.entryPoints = library;
  },
});

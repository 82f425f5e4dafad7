import { copyFile } from "node:fs/promises";
import { defineConfig } from "tsup";

const library = {
  index: "src/index.ts",
  matchers: "src/vitest/matchers.ts",
  measure: "src/measure/index.ts",
  server: "src/server/index.ts",
};
const vitest = "src/vitest/index.ts";
const globals = "src/vitest/globals.ts";

// These come along, with their licences. Node would take longer to find and load their 200 files than the whole of the
// library, and the CommonJS build could not load those that are published only as ESM.
const bundled = [
  "@exodus/bytes",
  "eventemitter3",
  "pure-rand",
  "re2js",
  "unbash",
  "yaml",
  "zod",
  "fast-xml-builder",
  // What fast-xml-builder imports.
  "path-expression-matcher",
  "xml-naming",
];

// Node's own `require` loads the ESM build (`module-sync` in package.json), so a process has one copy of each class.
// The CommonJS build is for loaders that cannot do that, such as Jest's.
export default defineConfig({
  entry: { ...library, globals, vitest, cli: "src/cli/main.ts" },
  format: ["esm", "cjs"],
  target: "node20",
  // Without the first option, each optional field of a derived type is printed with `| undefined`. The source is not
  // written for that option, and is checked by `npm run typecheck`.
  dts: { entry: { ...library, vitest }, compilerOptions: { exactOptionalPropertyTypes: true, noCheck: true } },
  clean: true,
  // The entries share chunks, so that the matchers know a handle by the same class that made it.
  splitting: true,
  // This has Rollup write the CommonJS chunks. Otherwise Sucrase does, and turns `?.` and `??` into slow helper calls.
  treeshake: true,
  // Parsing is most of what an import costs. Names stay as they are, for stack traces.
  minifyWhitespace: true,
  noExternal: bundled,
  async onSuccess() {
    for (const name of bundled)
      await copyFile(`node_modules/${name}/LICENSE`, `dist/${name.replace("@", "").replace("/", "-")}.LICENSE`);
  },
  inject: ["src/process/shell/text-decoder.ts"],
  esbuildOptions(options, { format }) {
    // The files that these have for Node import `node:` modules. These run anywhere.
    options.alias = {
      yaml: "./node_modules/yaml/browser/index.js",
      "@exodus/bytes/single-byte.js": "./node_modules/@exodus/bytes/single-byte.js",
      "@exodus/bytes/utf8.js": "./node_modules/@exodus/bytes/utf8.js",
      "@exodus/bytes/utf16.js": "./node_modules/@exodus/bytes/utf16.js",
    };
    // Node prints the whole line at which an uncaught error was thrown.
    options.lineLimit = 120;
    if (format === "cjs") options.entryPoints = { ...library, globals };
  },
});

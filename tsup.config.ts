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
  // They are published only as ESM, which the CommonJS build could not load, so their code and licences come along.
  noExternal: ["unbash", "@exodus/bytes"],
  async onSuccess() {
    await copyFile("node_modules/unbash/LICENSE", "dist/unbash.LICENSE");
    await copyFile("node_modules/@exodus/bytes/LICENSE", "dist/exodus-bytes.LICENSE");
  },
  inject: ["src/process/shell/text-decoder.ts"],
  esbuildOptions(options, { format }) {
    // Its files for Node import `node:buffer`. These run anywhere.
    options.alias = Object.fromEntries(
      ["single-byte.js", "utf8.js", "utf16.js"].map((file) => [
        `@exodus/bytes/${file}`,
        `./node_modules/@exodus/bytes/${file}`,
      ]),
    );
    if (format === "cjs") options.entryPoints = { ...library, globals };
  },
});

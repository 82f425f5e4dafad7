// The package beside the tools that its users have.
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beforeAll, describe, expect, inject, it } from "vitest";
import { pagesIn, tokensOf, toolOf } from "../docs/pages";
import { compile, project, RESOLUTIONS } from "./project";
import { run } from "./run";

const tarball = inject("tarball");
const NODE_MAJOR = parseInt(process.versions.node);

async function vitestReport(folder: string, ...args: string[]) {
  // vitest 5 no longer prints this report. The default timeout of 5 s is too short for a busy machine.
  const flags = ["--reporter=default", "--reporter=json", "--outputFile=report.json", "--testTimeout=120000"];
  await run(folder, "node_modules/.bin/vitest", "run", ...args, ...flags);
  return JSON.parse(readFileSync(join(folder, "report.json"), "utf8"));
}

// Each major that the peer range allows, with the Node that it needs. `.ci/run` repeats the last under Node 22.
describe.each([
  ["3.2", 20],
  ["4", 20],
  ["5", 22],
])("beside vitest %s", (version, needsNode) => {
  let folder: string;
  beforeAll(async () => {
    folder = await project(tarball, `vitest@${version}`, `@types/node@${needsNode}`);
  });

  it.skipIf(NODE_MAJOR < needsNode)("passes, as ESM and as CommonJS", async () => {
    expect(await vitestReport(folder, "vitest", "--globals")).toMatchObject({ numPassedTests: 3, success: true });
  });

  // `skipLibCheck` would hide a conflict between the two packages' declarations.
  it.each(RESOLUTIONS)("types the matchers under $resolution", async ({ flags }) => {
    const errors = await compile(folder, ...flags, "--noEmit", "vitest.test.mts", "vitest-types.mts");
    expect(errors).toBe("");
  });
});

describe("beside Jest, the Kubernetes client and cdk8s", () => {
  const TOOLS =
    "vitest@4 jest@30 @types/jest@30 @types/node@20 @kubernetes/client-node@1.4 @sinonjs/fake-timers@15 cdk8s@2";
  const NODE_NEXT = ["--module", "nodenext", "--skipLibCheck"];
  let folder: string;
  let installed: string;
  beforeAll(async () => {
    folder = await project(tarball, ...TOOLS.split(" "));
    installed = join(folder, "node_modules/kubelet-sim");
    cpSync(join(installed, "examples"), join(folder, "examples"), { recursive: true });
    writeFileSync(join(folder, "examples/package.json"), '{ "type": "module" }');
  });

  /** Copies the installed manual's blocks for that tool into the project, and gives their paths. */
  function paste(tool: ReturnType<typeof toolOf>, extension: string) {
    mkdirSync(join(folder, "manual"), { recursive: true });
    const paths = [];
    for (const page of pagesIn(installed)) {
      const blocks = tokensOf(page).filter((token) => token.type === "code");
      for (const [index, { lang, text }] of blocks.entries()) {
        if (lang !== "ts" || toolOf(text) !== tool) continue;
        const path = `manual/${basename(page, ".md")}-${index + 1}.test.${extension}`;
        writeFileSync(join(folder, path), text);
        paths.push(path);
      }
    }
    expect(paths).not.toEqual([]);
    return paths;
  }

  it("passes under Jest", async () => {
    const output = await run(folder, "node_modules/.bin/jest", "--json", "jest.test");
    expect(JSON.parse(output)).toMatchObject({ numPassedTests: 3, success: true });
  });

  it.each(RESOLUTIONS)("takes and gives the client's models under $resolution", async ({ flags }) => {
    expect(await compile(folder, ...flags, "--skipLibCheck", "--noEmit", "--types", "node", "client.mts")).toBe("");
  });

  it("compiles the examples and the manual's code", async () => {
    const examples = readdirSync(join(folder, "examples")).filter((name) => name.endsWith(".ts"));
    const files = [...examples.map((name) => `examples/${name}`), ...paste(undefined, "mts"), ...paste("cdk8s", "mts")];
    const flags = [...NODE_NEXT, "--verbatimModuleSyntax", "--noEmit", "--types", "node"];
    expect(await compile(folder, ...flags, ...files)).toBe("");
  });

  it("runs the recipe for cdk8s", async () => {
    const files = paste("cdk8s", "mts");
    expect(await vitestReport(folder, ...files)).toMatchObject({ numPassedTests: files.length, success: true });
  });

  it("compiles and runs the recipes for Jest, with @types/jest and with @jest/globals", async () => {
    const files = paste("jest", "ts");
    const flags = [...NODE_NEXT, "--types", "node,jest", "--outDir", "for-jest"];
    expect(await compile(folder, ...flags, ...files, "jest-types.cts")).toBe("");
    const output = await run(folder, "node_modules/.bin/jest", "--json", "for-jest/");
    expect(JSON.parse(output)).toMatchObject({ numPassedTests: files.length, success: true });
  });

  it("compiles and runs the recipe for node:test", async () => {
    const files = paste("node:test", "mts");
    expect(await compile(folder, ...NODE_NEXT, "--types", "node", ...files)).toBe("");
    const compiled = files.map((path) => path.replace(/mts$/, "mjs"));
    expect(await run(folder, "node", "--test", "--test-reporter=tap", ...compiled)).toContain(`# pass ${files.length}`);
  });
});

import { cpSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { beforeAll, describe, expect, inject, it } from "vitest";
import { run, tool } from "./run";

const [scratch, tarball] = [inject("scratch"), inject("tarball")];
const TOOLS = ["vitest@4.1", "jest@30.2", "@kubernetes/client-node@1.4", "@types/node@20"];
const RESOLUTIONS = [
  { module: "nodenext", resolution: "nodenext" },
  { module: "preserve", resolution: "bundler" },
];

/** A new project that has only the files of consumer/ and these packages. */
async function project(...packages: string[]) {
  const folder = mkdtempSync(join(scratch, "project-"));
  cpSync("test/package/consumer", folder, { recursive: true });
  await run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", ...packages);
  return folder;
}

/** A repository of the working tree, so that changes count before they are committed. */
async function gitUrl() {
  const folder = mkdtempSync(join(scratch, "repository-"));
  const paths = await run(".", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const path of paths.split("\0").filter(existsSync)) cpSync(path, join(folder, path));
  await run(folder, "git", "init");
  await run(folder, "git", "add", ".");
  await run(folder, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Test");
  return `git+${pathToFileURL(folder)}`;
}

async function typeErrors(folder: string, { module, resolution }: (typeof RESOLUTIONS)[number], ...rest: string[]) {
  const flags = ["--module", module, "--moduleResolution", resolution, "--target", "es2022", "--strict", "--noEmit"];
  return run(folder, tool("tsc"), ...flags, ...rest);
}

describe("the tarball", () => {
  it("satisfies publint", async () => {
    expect(await run(".", tool("publint"), "run", tarball, "--strict", "--level", "warning")).toContain("All good");
  });

  it("has the right types under every module resolution", async () => {
    expect(await run(".", tool("attw"), tarball)).toContain("No problems found");
  });
});

describe.each([
  { from: "npm pack", source: () => tarball },
  { from: "a git URL", source: gitUrl },
])("installed alone from $from", ({ source }) => {
  let folder: string;
  beforeAll(async () => {
    folder = await project(await source());
  });

  it("passes node:test, with one copy of the library for import and require", async () => {
    expect(await run(folder, "node", "--test", "--test-reporter=tap", "node.mjs")).toContain("# pass 5");
  });

  it("runs its command", async () => {
    const output = await run(folder, "node_modules/.bin/kubelet-sim", "run", resolve("examples/rollout.yaml"));
    expect(output).toContain("pod/");
  });

  it.each(RESOLUTIONS)("type-checks under $resolution with no types of Node or the DOM", async (resolution) => {
    expect(existsSync(join(folder, "node_modules/@types/node"))).toBe(false);
    expect(await typeErrors(folder, resolution, "--lib", "es2022", "types.mts", "types.cts")).toBe("");
  });

  it("bundles for a browser, and runs with no globals but the language's", async () => {
    const { outputFiles } = await build({
      stdin: { contents: 'export * from "kubelet-sim"', resolveDir: folder },
      bundle: true,
      platform: "browser",
      globalName: "library",
      write: false,
    });
    const script = `${outputFiles[0]!.text}
      const sim = new library.Simulation();
      sim.apply(manifest);
      sim.advance("1m");
      sim.pod("web").status`;
    expect(runInNewContext(script, { manifest: readFileSync(join(folder, "k8s/pod.yaml"), "utf8") })).toBe("Running");
  });
});

describe("installed beside a user's tools", () => {
  let folder: string;
  beforeAll(async () => {
    folder = await project(tarball, ...TOOLS);
  });

  it("passes under vitest, as ESM and as CommonJS", async () => {
    const output = await run(folder, "node_modules/.bin/vitest", "run", "vitest", "--globals", "--reporter=json");
    expect(JSON.parse(output)).toMatchObject({ numPassedTests: 3, success: true });
  });

  it("passes under Jest", async () => {
    const output = await run(folder, "node_modules/.bin/jest", "--json", "jest.test");
    expect(JSON.parse(output)).toMatchObject({ numPassedTests: 3, success: true });
  });

  it.each(RESOLUTIONS)("types the matchers, and takes a V1Pod, under $resolution", async (resolution) => {
    expect(await typeErrors(folder, resolution, "--skipLibCheck", "vitest.test.mts", "client.mts")).toBe("");
  });
});

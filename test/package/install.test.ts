import { cpSync, existsSync, mkdtempSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { beforeAll, describe, expect, inject, it } from "vitest";
import { brokenLinks, pagesIn } from "../docs/pages";
import { compile, project, RESOLUTIONS } from "./project";
import { run, tool } from "./run";

const [scratch, tarball] = [inject("scratch"), inject("tarball")];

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
    expect(await run(folder, "node", "--test", "--test-reporter=tap", "node.mjs")).toContain("# pass 6");
  });

  it("has the whole manual, and all that it links to", () => {
    const pages = pagesIn(join(folder, "node_modules/kubelet-sim"));
    expect(pages).toHaveLength(pagesIn(".").length);
    expect(pages.flatMap(brokenLinks)).toEqual([]);
  });

  it("runs its command", async () => {
    const scenario = "node_modules/kubelet-sim/examples/rollout.yaml";
    const output = await run(folder, "node_modules/.bin/kubelet-sim", "run", scenario);
    expect(output).toContain("pod/");
  });

  it.each(RESOLUTIONS)("type-checks under $resolution with no types of Node or the DOM", async ({ flags }) => {
    expect(existsSync(join(folder, "node_modules/@types/node"))).toBe(false);
    expect(await compile(folder, ...flags, "--noEmit", "--lib", "es2022", "types.mts", "types.cts")).toBe("");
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

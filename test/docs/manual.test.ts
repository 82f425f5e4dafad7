// Runs the code blocks of the manual. It leaves those in TypeScript in .generated/, for `tsc --project test/docs`.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { runScenario, Simulation } from "kubelet-sim";
import { afterAll, describe, expect, it, onTestFinished } from "vitest";
import { scripts } from "../../package.json";
import { readBehaviorFile } from "../../src/simulation/behavior-file";
import { reservedPort } from "../measure/fixtures";
import { brokenLinks, pagesIn, toolOf, tokensOf } from "./pages";

const GENERATED = resolve("test/docs/.generated");

// The manual names one port for examples/server.js, and two runs of these tests could not both have it.
const PORT = String(await reservedPort(afterAll));
process.env.PORT = PORT;

function readYaml(text: string) {
  // ci-jobs.test.ts runs these.
  if (/^(jobs| {2}script):/m.test(text)) return;
  if (/^apiVersion:/m.test(text)) new Simulation().apply(text);
  else if (/^until:/m.test(text)) runScenario(text);
  else readBehaviorFile(text);
}

/** In a reader's project: it has examples/, a pod in k8s/, a rollout.yaml, a chart, and exports of an image and pods. */
function runCommands(lines: string[]) {
  const cwd = mkdtempSync(join(tmpdir(), "kubelet-sim-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  cpSync("examples", join(cwd, "examples"), { recursive: true });
  cpSync("test/package/consumer/k8s", join(cwd, "k8s"), { recursive: true });
  cpSync("examples/rollout.yaml", join(cwd, "rollout.yaml"));
  cpSync("test/measure/exports/image.json", join(cwd, "image.json"));
  cpSync("test/measure/exports/restarts.json", join(cwd, "pods.json"));
  for (const line of lines) runCommand(line, cwd);
}

function runCommand(line: string, cwd: string) {
  const script = `
    kubelet-sim() {
      local command=("$ROOT/node_modules/.bin/tsx" "$ROOT/src/cli/main.ts" "$@")
      [ "$1" = serve ] || { "\${command[@]}"; return; }
      # A server is stopped once it has printed its line.
      coproc server { exec "\${command[@]}"; }
      local pid=$server_PID
      read -r <&"\${server[0]}" && kill "$pid"
      wait "$pid"
    }
    npx() { "$@"; }
    npm() { command npm --prefix "$ROOT" "$@"; }
    helm() { cat k8s/pod.yaml; }
    ${line}`;
  const env = { ...process.env, ROOT: process.cwd() };
  const { status, stderr } = spawnSync("bash", ["-c", script], { cwd, env, encoding: "utf8" });
  // 1 is what the command gives for findings, but also what Node gives for a crash.
  expect([0, 1], stderr).toContain(status);
  expect(stderr).not.toMatch(/^\s+at /m);
}

rmSync(GENERATED, { recursive: true, force: true });
mkdirSync(GENERATED);

describe.each(pagesIn("."))("%s", (page) => {
  const tokens = tokensOf(page);

  it("links only to files and headings that exist", () => {
    expect(brokenLinks(page)).toEqual([]);
  });

  it("names only npm scripts that exist", () => {
    const named = [...readFileSync(page, "utf8").matchAll(/npm run ([\w:-]+)/g)].map(([, name]) => name);
    expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named));
  });

  const blocks = tokens.flatMap((token) => (token.type === "code" ? [token] : []));

  it("has only blocks that are run, or that are marked as output", () => {
    expect(blocks.filter(({ lang }) => !["ts", "yaml", "sh", "text"].includes(lang))).toEqual([]);
  });

  for (const [index, { lang, text: written }] of blocks.entries()) {
    const text = written.replaceAll("24080", PORT);
    const name = `block ${index + 1}`;
    if (lang === "yaml") it(`${name} is accepted`, () => readYaml(text));
    if (lang === "sh") {
      const lines: string[] = text.replaceAll("\\\n", "").split("\n");
      const commands = lines.filter((line) => /(^|[|&] *)((npx )?kubelet-sim|npm start)( |$)/.test(line));
      // A command may read what an earlier one wrote.
      if (commands.length > 0)
        it(`${name} runs: ${commands.join("; ").replaceAll(PORT, "PORT")}`, () => runCommands(commands));
    }
    // test/package runs the blocks that need another tool.
    if (lang === "ts" && !toolOf(text)) {
      const file = join(GENERATED, `${basename(page, ".md")}-${index + 1}.ts`);
      writeFileSync(file, text);
      const load = async () => void (await import(file));
      if (/^(it|test|describe)\b/m.test(text)) describe(name, load);
      else it(`${name} runs`, load);
    }
  }
});

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Lexer } from "marked";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { folder, kubeletSim, workload } from "../cli/command";

const blocks = Lexer.lex(readFileSync("docs/ci.md", "utf8")).filter(({ lang }) => lang === "yaml");
const [github, gitlab] = blocks.map(({ text }) => parse(text));

it.each([
  ["GitHub", github.jobs.check.steps.flatMap(({ run = "" }) => run.split("\n")), [0, 1, 1]],
  ["GitLab", gitlab["kubelet-sim"].script, [1]],
])("the job for %s fails for a change that makes things worse", async (_, lines, expected) => {
  const root = folder({
    "before.yaml": workload(),
    "after.yaml": workload({ app: { command: ["sleep", "infinity"] } }),
    "behaviors.yaml": { behaviors: [] },
  });
  const inRoot = (word) => (word.includes(".") ? join(root, word) : word);
  const codes = [];
  for (const line of lines.filter((each) => each.startsWith("npx kubelet-sim "))) {
    const [command, target] = line.split(" || ")[0].split(" > ");
    const { code, stdout } = await kubeletSim(command.split(" ").slice(2).map(inRoot));
    if (target) writeFileSync(inRoot(target), stdout);
    codes.push(code);
  }
  expect(codes).toEqual(expected);
});

import { existsSync, readFileSync } from "node:fs";
import { parse } from "node:path";
import { program } from "commander";
import { Folder } from "../test/conformance/folder";
import { departures } from "../test/conformance/verdict";
import { LabError, runCommand } from "./error";
import { readPlayable } from "./refusals";
import type { Scenario } from "./scenario";
import { playEach, recordInto, withLabOptions, type LabOptions } from "./takes";

interface Options extends LabOptions {
  out?: string;
  verify?: boolean;
}

function readTexts(files: string[]): Map<string, string> {
  const texts = new Map<string, string>();
  for (const file of files) {
    const { name } = parse(file);
    if (!existsSync(file)) throw new LabError(`there is no file ${file}`);
    if (texts.has(name)) throw new LabError(`two scenarios are called ${name}`);
    texts.set(name, readFileSync(file, "utf8"));
  }
  return texts;
}

/** Holds one new take of each scenario to its recording, as a simulation would be. */
async function verify(folder: Folder, scenarios: [string, Scenario][], options: Options): Promise<void> {
  const unrecorded = scenarios.find(([name]) => !folder.namesIn("recordings").includes(name));
  if (unrecorded) throw new LabError(`${folder.path} has no recording of ${unrecorded[0]}`);
  let passed = 0;
  await playEach([scenarios], options, ({ name, trace }) => {
    const problems = departures(trace, folder, name);
    if (problems.length === 0) passed++;
    else console.log([`FAIL ${name}`, ...problems].join("\n  "));
  });
  console.log(`${passed} of ${scenarios.length} new takes match their recordings`);
  if (passed < scenarios.length) process.exitCode = 1;
}

async function record(files: string[], options: Options): Promise<void> {
  const folder = new Folder(options.out);
  const texts = readTexts(files);
  const scenarios = [...texts].map(([name, text]): [string, Scenario] => [name, readPlayable(name, text)]);
  if (options.verify) return verify(folder, scenarios, options);

  for (const [name, text] of texts) folder.writeScenario(name, text);
  const incomplete = await recordInto(folder, scenarios, options);
  console.log(`${scenarios.length - incomplete.length} of ${scenarios.length} recorded in ${folder.path}`);
  if (incomplete.length > 0)
    throw new LabError(`the machine stayed too busy for ${incomplete.join(", ")}; use --resume`);
}

withLabOptions(program, 4)
  .name("npm run record --")
  .description("Plays scenarios on a real cluster and writes their recordings.")
  .argument("<scenarios...>", "YAML files")
  .option("--out <folder>", "for scenarios/, takes/ and recordings/ (default: test/conformance)")
  .option("--verify", "write nothing, and compare one new take with the recording")
  .action((files: string[], options: Options) => runCommand(() => record(files, options)));
await program.parseAsync();

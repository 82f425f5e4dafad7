import { join } from "node:path";
import { Option, program } from "commander";
import { stringify } from "yaml";
import { Folder, FURTHER_TAKE } from "../test/conformance/folder";
import { closestSeed, SEEDS } from "../test/conformance/simulate";
import { departures } from "../test/conformance/verdict";
import {
  generateScenarios,
  INGREDIENT_NAMES,
  ingredientsOf,
  THEMES,
  type GeneratedScenario,
  type Theme,
} from "../test/generator";
import { LabError, runCommand } from "./error";
import { readPlayable } from "./refusals";
import type { Scenario } from "./scenario";
import { atLeast, recordInto, withLabOptions, type LabOptions } from "./takes";

interface Options extends LabOptions {
  seed: number;
  count: number;
  kubernetes: string;
  seeds: number;
  out?: string;
  theme: Theme;
  compareOnly?: boolean;
  recordOnly?: boolean;
}

function printIngredients(scenarios: GeneratedScenario[]): void {
  const used = scenarios.flatMap(ingredientsOf);
  for (const name of INGREDIENT_NAMES)
    console.log(`${String(used.filter((one) => one === name).length).padStart(5)}  ${name}`);
}

/** Returns the names of the scenarios that were recorded. */
async function generateAndRecord(folder: Folder, options: Options): Promise<string[]> {
  const generated = generateScenarios(options.seed, options.count, options.kubernetes, options.theme);
  printIngredients([...generated.values()]);
  const scenarios = [...generated].map(([name, scenario]): [string, Scenario] => {
    const text = stringify(scenario);
    const playable = readPlayable(name, text);
    folder.writeScenario(name, text);
    return [name, playable];
  });
  const incomplete = await recordInto(folder, scenarios, options);
  for (const name of incomplete) console.log(`SKIP ${name}: the machine stayed too busy`);
  return [...generated.keys()].filter((name) => !incomplete.includes(name));
}

function compare(folder: Folder, names: string[], seeds: number): void {
  if (names.length === 0) throw new LabError(`${folder.path} has no recordings`);
  const matchingSeeds = names.flatMap((name) => {
    try {
      const { seed, problems } = closestSeed(folder, name, seeds);
      if (problems.length === 0) return [seed];
      console.log([`FAIL ${name} (seed ${seed} came closest)`, ...problems].join("\n  "));
    } catch (error) {
      console.log(`FAIL ${name}\n  ${error}`);
    }
    return [];
  });
  const byDefault = matchingSeeds.filter((seed) => seed === 1).length;
  console.log(
    `Of ${names.length} scenarios in ${folder.path}, ${byDefault} match a real kubelet under the default seed`,
  );
  if (seeds > 1) console.log(`and ${matchingSeeds.length} under one of ${seeds} seeds`);
  if (matchingSeeds.length < names.length) process.exitCode = 1;
}

/** No simulator can be expected to match a recording more often than the real cluster does. */
function compareFurtherTakes(folder: Folder, names: string[]): void {
  const played = names.filter((name) => folder.hasTake(name, FURTHER_TAKE));
  if (played.length === 0) return;
  const matching = played.filter((name) => departures(folder.readTake(name, FURTHER_TAKE), folder, name).length === 0);
  console.log(`Of ${played.length} further real takes, ${matching.length} match`);
}

async function differential(options: Options): Promise<void> {
  const folder = new Folder(options.out ?? join(".generated", `${options.kubernetes}-seed-${options.seed}`));
  const names = options.compareOnly ? folder.namesIn("recordings") : await generateAndRecord(folder, options);
  if (!options.recordOnly) compare(folder, names, options.seeds);
  compareFurtherTakes(folder, names);
}

withLabOptions(program, 2)
  .name("npm run differential --")
  .description("Plays generated scenarios on a real cluster and in the simulator, and lists the disagreements.")
  .option("--seed <number>", "of the generator", atLeast(0), 1)
  .option("--count <number>", "of scenarios", atLeast(1), 40)
  .option("--kubernetes <version>", "to play them on", "1.34.3")
  .addOption(new Option("--theme <name>", "of the scenarios").choices(Object.keys(THEMES)).default("any"))
  .option("--seeds <count>", "how many of its seeds the simulator may try", atLeast(1), SEEDS)
  .option("--out <folder>", "for scenarios/, takes/ and recordings/ (default: .generated/VERSION-seed-SEED)")
  .option("--further-take", "play each once more, and hold that take to the recording as the simulator is held")
  .option("--compare-only", "record nothing, and compare with every recording in the folder")
  .option("--record-only", "leave the simulator out")
  .action((options: Options) => runCommand(() => differential(options)));
await program.parseAsync();

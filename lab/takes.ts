import { availableParallelism } from "node:os";
import { InvalidArgumentError, type Command } from "commander";
import { parseDuration } from "../src/clock/duration";
import { FURTHER_TAKE, type Folder } from "../test/conformance/folder";
import { perform, type Outcome, type Programme } from "./enclosure";
import { pack, wordingFor } from "./pack";
import { inPool } from "./pool";
import { settingsOf } from "./scenario";
import { needsOwnCluster } from "./sharing";
import { checkMachine, searchPath } from "./tools";

const TRIES = 3;

export interface LabOptions {
  takes: number;
  clusters: number;
  resume?: boolean;
  furtherTake?: boolean;
  runtimeBin?: string;
  podTable?: number;
  keepLogs?: boolean;
}

type Named = Programme["scenarios"];

export const atLeast = (least: number) => (text: string) => {
  if (!/^\d+$/.test(text) || Number(text) < least) throw new InvalidArgumentError(`Give a whole number from ${least}.`);
  return Number(text);
};

function period(text: string): number {
  if (!/^[1-9]\d*s$/.test(text)) throw new InvalidArgumentError("Give whole seconds, such as 3s.");
  return parseDuration(text);
}

export const withLabOptions = (command: Command, takes: number): Command =>
  command
    .option("--takes <count>", "how often to play each scenario", atLeast(2), takes)
    .option("--clusters <count>", "how many may run at once", atLeast(1), 2 * availableParallelism())
    .option("--resume", "keep the takes that the folder already has")
    .option("--runtime-bin <folder>", "the programs of another container runtime")
    .option("--pod-table <period>", "add what kubectl get pods prints to the takes, this often", period)
    .option("--keep-logs", "keep the logs of the cluster's components");

function intoProgrammes(scenarios: Named, podTableEvery?: number): Programme[] {
  const programmes = new Map<string, Programme>();
  for (const [name, scenario] of scenarios) {
    const settings = settingsOf(scenario);
    const key = needsOwnCluster(scenario) ? name : JSON.stringify(settings);
    const programme = programmes.get(key) ?? { settings, scenarios: [], podTableEvery };
    programme.scenarios.push([name, scenario]);
    programmes.set(key, programme);
  }
  return [...programmes.values()];
}

/** A scenario gets other neighbours, and so other phases of the kubelet's timers, in each take. */
const shuffled = (scenarios: Named): Named =>
  scenarios
    .map((one) => ({ one, rank: Math.random() }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ one }) => one);

/**
 * Plays each round of scenarios, and again those for which the machine was too busy, and hands over the good takes.
 * No cluster serves two rounds.
 */
export async function playEach(
  rounds: Named[],
  options: LabOptions,
  onTake: (take: Required<Outcome>, round: number) => void,
): Promise<void> {
  const unplayed = rounds.map((scenarios) => new Map(scenarios));
  let played = 0;
  for (let tries = 0; tries < TRIES; tries++) {
    const jobs = unplayed.flatMap((left, round) =>
      intoProgrammes(shuffled([...left]), options.podTable).map((programme) => ({ programme, left, round })),
    );
    await inPool(jobs, options.clusters, async ({ programme, left, round }, onUnderWay) => {
      const path = searchPath(programme.settings, options.runtimeBin);
      console.error(`starting ${checkMachine(programme.settings, path)} for ${programme.scenarios.length} to play`);
      await perform(programme, { path, keepLogs: options.keepLogs }, (report) => {
        if (report === "started") return onUnderWay();
        const { name, trace } = report;
        if (!trace) return console.error(`  ${name}: discarded, the machine was too busy`);
        left.delete(name);
        console.error(`  ${name}: played (${++played} of ${rounds.flat().length})`);
        onTake({ name, trace }, round);
      });
    });
  }
}

/** Writes the takes and recordings of the scenarios, and returns the names of those that lack a take. */
export async function recordInto(folder: Folder, scenarios: Named, options: LabOptions): Promise<string[]> {
  // Checked first, so that no take is played if a later scenario cannot be.
  const checked = intoProgrammes(scenarios).flatMap(({ settings, scenarios: sharing }) => {
    const recordedOn = checkMachine(settings, searchPath(settings, options.runtimeBin));
    return sharing.map(([name, scenario]) => ({ name, scenario, recordedOn }));
  });

  const numbers = Array.from({ length: options.takes }, (_, index) => index + 1);
  if (!options.resume) for (const [name] of scenarios) folder.removeTakes(name);
  const toPlay = options.furtherTake ? [...numbers, FURTHER_TAKE] : numbers;
  const rounds = toPlay.map((take) => scenarios.filter(([name]) => !folder.hasTake(name, take)));
  await playEach(rounds, options, ({ name, trace }, round) =>
    folder.writeTake(name, toPlay[round] ?? FURTHER_TAKE, trace),
  );

  const incomplete: string[] = [];
  for (const { name, scenario, recordedOn } of checked) {
    const traces = numbers.filter((take) => folder.hasTake(name, take)).map((take) => folder.readTake(name, take));
    if (traces.length < options.takes) {
      incomplete.push(name);
      continue;
    }
    folder.writeRecording(name, pack(scenario, traces, recordedOn));
    folder.writeWording(name, wordingFor(scenario, traces));
  }
  return incomplete;
}

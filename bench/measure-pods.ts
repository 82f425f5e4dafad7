// Holds what `measure --pods` says of a real cluster's pods against the truth of the scenarios that made them.
// Usage: npx tsx bench/measure-pods.ts FOLDER
// The first call writes the scenarios there, and says how to record them in the lab. The second judges the takes.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { bootBounds } from "../src/analysis/exported/boot";
import { exportedContainers } from "../src/analysis/exported/containers";
import { lastRestart } from "../src/analysis/exported/restart";
import { readManifests } from "../src/objects/read";
import { Simulation, worldOf } from "../src/simulation/simulation";
import { Folder } from "../test/conformance/folder";
import type { TraceLine } from "../test/conformance/trace";
import { CASES, podOf, SCENARIOS } from "./measure/pod-cases";

/** When the pods that restart are exported, besides at the end. Each moment finds them at another point of their loop. */
const MOMENTS = [50_000, 70_000, 90_000];

const path = process.argv[2]!;
const { rules } = worldOf(new Simulation()).cluster;

/** What `kubectl get pods,events` had at that moment. A take leaves a pod's spec out, and so that is the scenario's. */
function exportAt(take: TraceLine[], moment: number) {
  const objects = new Map();
  for (const line of take)
    if (line.at <= moment && "object" in line) objects.set(line.object.metadata?.uid, line.object);
  return [...objects.values()].flatMap((object) => {
    if (object.kind !== "Pod") return object.kind === "Event" ? object : [];
    return { ...object, spec: podOf(CASES.find(({ name }) => name === object.metadata.name)!).spec };
  });
}

function containersIn(objects: { kind: string }[], withEvents: boolean) {
  const kept = objects.filter(({ kind }) => withEvents || kind === "Pod");
  return exportedContainers(readManifests(kept), rules).map(([exported]) => ({
    exported,
    truth: CASES.find(({ name }) => name === exported.pod.metadata.name)!,
  }));
}

function judge(takes: Record<keyof typeof SCENARIOS, TraceLine[]>[], withEvents: boolean): void {
  console.log(withEvents ? "With Events" : "Without Events");
  for (const scenario of ["boots", "restarts"] as const) {
    const all = takes.flatMap((take) => containersIn(exportAt(take[scenario], Infinity), withEvents));
    const boots = all.flatMap(({ exported, truth: { name, boot = 0 } }) => {
      const bounds = bootBounds(exported);
      return bounds ? { name, boot, ...bounds } : [];
    });
    const wrong = boots.filter(({ boot, least, most }) => boot < least || boot > most);
    const widths = boots.map(({ least, most }) => (most - least) / 1000).sort((a, b) => a - b);
    console.log(
      `  ${scenario}: of ${all.length} pods, ${boots.length} have bounds, and ${boots.length - wrong.length} hold`,
    );
    console.log(`    widths: median ${widths[widths.length >> 1]} s, at most ${widths.at(-1)} s`);
    for (const each of wrong) console.log(`    wrong: ${JSON.stringify(each)}`);
  }

  const exports = takes.flatMap((take) => [...MOMENTS, Infinity].map((moment) => exportAt(take.restarts, moment)));
  const restarts = exports
    .flatMap((objects) => containersIn(objects, withEvents))
    .flatMap(({ exported, truth }) => {
      const restart = lastRestart(exported);
      return restart ? { name: truth.name, truth: truth.cause, named: restart.cause } : [];
    });
  const unknown = restarts.filter(({ named }) => named === "unknown");
  const wrong = restarts.filter(({ named, truth }) => named !== "unknown" && named !== truth);
  const right = restarts.length - unknown.length - wrong.length;
  console.log(`  causes: of ${restarts.length}, ${right} true, ${unknown.length} unknown, ${wrong.length} wrong`);
  console.log(`    unknown: ${[...new Set(unknown.map(({ name }) => name))].join(", ")}`);
  for (const each of wrong) console.log(`    wrong: ${JSON.stringify(each)}`);
}

if (existsSync(join(path, "takes"))) {
  const folder = new Folder(path);
  const takes = readdirSync(join(path, "takes")).map((take) => ({
    boots: folder.readTake("boots", Number(take)),
    restarts: folder.readTake("restarts", Number(take)),
  }));
  for (const withEvents of [true, false]) judge(takes, withEvents);
} else {
  mkdirSync(path, { recursive: true });
  for (const [name, scenario] of Object.entries(SCENARIOS))
    writeFileSync(join(path, `${name}.yaml`), stringify(scenario, { aliasDuplicateObjects: false }));
  console.log(`npm run record -- --takes 2 --clusters 1 --out ${path} ${path}/boots.yaml ${path}/restarts.yaml`);
}

// Plants one hazard at a time in rendered charts, and counts how many `check` catches, and how many sound twins it faults.
// Usage: npx tsx bench/hazards.ts FOLDER [PLANTS_PER_KIND] [PART_OF_A_KIND'S_NAME]
import { check, type CheckReport } from "../src/index";
import { BETWEEN_OBJECTS } from "./hazards/between-objects";
import { DISRUPTIONS } from "./hazards/disruptions";
import type { Hazard } from "./hazards/hazard";
import { RUNNING } from "./hazards/running";
import { STARTING } from "./hazards/starting";
import { STOPPING } from "./hazards/stopping";
import { readSubjects, type Subject } from "./hazards/subject";

type Finding = CheckReport["findings"][number];

interface Tally {
  planted: number;
  caught: number;
  wrongTwins: number;
}

const HAZARDS = [...STARTING, ...RUNNING, ...STOPPING, ...DISRUPTIONS, ...BETWEEN_OBJECTS];

function findingsOf({ workload, others, behaviors, nodes }: Subject): readonly Finding[] {
  return check(JSON.parse(JSON.stringify([workload, ...others])) as object[], { behaviors, nodes }).findings;
}

const unplanted = new Map<Subject, readonly Finding[]>();

function knownFindings(subject: Subject): readonly Finding[] {
  if (!unplanted.has(subject)) unplanted.set(subject, findingsOf(subject));
  return unplanted.get(subject)!;
}

function keyOf({ id, workload, container }: Finding): string {
  return `${id} ${workload} ${container}`;
}

/** What the edit adds to the report, and what of that is about the edited workload or object. */
function tryEdit(hazard: Hazard, subject: Subject, harmful: boolean): { added: Finding[]; onTarget: Finding[] } {
  const edited = subject.copy();
  const objectAtFault = hazard.plant(edited, harmful);
  const known = new Set(knownFindings(subject).map(keyOf));
  const added = findingsOf(edited).filter((finding) => !known.has(keyOf(finding)));
  const onTarget = added.filter(({ workload }) => [subject.ref, objectAtFault, undefined].includes(workload));
  return { added, onTarget };
}

/** Takes the charts in turn. Each kind begins at another chart and workload, so that all get their share. */
function spread(subjects: readonly Subject[], offset: number): Subject[] {
  const rotate = <T>(list: T[], by: number): T[] => list.map((_, index) => list[(index + by) % list.length]!);
  const names = [...new Set(subjects.map(({ chart }) => chart))];
  const charts = rotate(names, offset * 7).map((name) =>
    rotate(
      subjects.filter(({ chart }) => chart === name),
      offset,
    ),
  );
  const rounds = Array.from({ length: subjects.length }, (_, round) => charts.flatMap((chart) => chart[round] ?? []));
  return rounds.flat();
}

/** Where the chart already breaks the rule, a plant could add nothing new. */
function choose({ rules }: Hazard, subjects: readonly Subject[], count: number): Subject[] {
  const chosen: Subject[] = [];
  for (const subject of subjects) {
    if (chosen.length === count) break;
    const breaksRule = knownFindings(subject).some(
      ({ id, workload }) => workload === subject.ref && rules.includes(id),
    );
    if (!breaksRule) chosen.push(subject);
  }
  return chosen;
}

function describe(findings: readonly Finding[]): string {
  return findings.map(({ id, workload, evidence }) => `\n      ${id}, ${workload}: ${evidence}`).join("");
}

function judge(hazard: Hazard, subjects: readonly Subject[]): Tally {
  const tally = { planted: subjects.length, caught: 0, wrongTwins: 0 };
  for (const subject of subjects) {
    const where = `${hazard.name}: ${subject.chart}, ${subject.ref}`;
    const { added, onTarget } = tryEdit(hazard, subject, true);
    if (onTarget.some(({ id }) => hazard.rules.includes(id))) tally.caught++;
    else console.error(`    missed: ${where}${describe(added)}`);

    const twin = tryEdit(hazard, subject, false).added;
    if (twin.length === 0) continue;
    tally.wrongTwins++;
    console.error(`    wrong twin: ${where}${describe(twin)}`);
  }
  return tally;
}

function printRow(name: string, ...cells: (string | number)[]): void {
  console.log(name.padEnd(56) + cells.map((cell) => String(cell).padStart(12)).join(""));
}

const [folder, plantsPerKind = "10", only = ""] = process.argv.slice(2);
if (!folder || !(Number(plantsPerKind) > 0)) {
  console.error("Usage: npx tsx bench/hazards.ts FOLDER [PLANTS_PER_KIND] [PART_OF_A_KIND'S_NAME]");
  process.exit(2);
}

const subjects = readSubjects(folder);
const total: Tally = { planted: 0, caught: 0, wrongTwins: 0 };
printRow("Hazard", "planted", "caught", "wrong twins");
for (const [index, hazard] of HAZARDS.entries()) {
  if (!hazard.name.includes(only)) continue;
  const { planted, caught, wrongTwins } = judge(
    hazard,
    choose(hazard, spread(subjects.filter(hazard.fits), index), Number(plantsPerKind)),
  );
  printRow(hazard.name, planted, caught, wrongTwins);
  total.planted += planted;
  total.caught += caught;
  total.wrongTwins += wrongTwins;
}
printRow(`All, in ${subjects.length} workloads`, total.planted, total.caught, total.wrongTwins);

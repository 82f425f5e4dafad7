import { DAY, SECOND } from "../../clock/duration";
import { lastingContainers } from "../../objects/pod";
import type { BehaviorFile } from "../../simulation/behavior-file";
import { worldOf, type Simulation } from "../../simulation/simulation";
import { isOpen, type Assumption } from "../../trace/assumptions";
import { tryInFull } from "./disruption";
import { distinct } from "./distinct";
import { tryHang } from "./hang";
import { placeOf, type Inventory, type Workload } from "./inventory";
import type { Finding, WorkloadReport } from "./report";
import { underEveryShell } from "./shells";
import { trySlowBoot } from "./slow-boot";
import { tryStart } from "./start";
import { tryDelete } from "./stop";
import type { CheckOptions, Subject, TrialResult } from "./trial";

export interface CheckedWorkload {
  readonly report: WorkloadReport;
  /** Of every level. */
  readonly findings: readonly Finding[];
  /** The places, in the behaviour file, of the behaviours that fit one of its containers. */
  readonly matchedBehaviors: readonly number[];
}

function runTrials(subject: Subject): TrialResult[] {
  const containers = lastingContainers(subject.workload.podSpec);
  const start = underEveryShell(subject, tryStart);
  const wasKilled = start.findings.some(({ id }) => id === "killed-while-starting");
  const boots = (start.starts || wasKilled ? containers : []).map((container) =>
    underEveryShell(subject, (each) => trySlowBoot(each, container)),
  );
  if (!start.starts) return [{ ...start, notes: ["Nothing more was tried: its pod does not start."] }, ...boots];
  const graces = [subject.workload.podSpec, ...containers.map(({ livenessProbe }) => livenessProbe)];
  if (graces.some((each) => (each?.terminationGracePeriodSeconds ?? 0) * SECOND > DAY))
    return [{ ...start, notes: ["Nothing more was tried: its grace period is longer than a day."] }, ...boots];
  return [
    start,
    ...boots,
    ...containers.map((container) => underEveryShell(subject, (each) => tryHang(each, container))),
    underEveryShell(subject, tryDelete),
    ...tryInFull(subject),
  ];
}

function setupNotes({ workload, leftOut, simulations }: Subject): string[] {
  const needed = new Set(simulations.flatMap((sim) => [...(worldOf(sim).dependencies.takenAsUp ?? [])]));
  const { readinessGates, schedulingGates } = workload.podSpec;
  const strays = leftOut.map(({ ref }) => ref).join(", ");
  return [
    ...(strays ? [`Left out, as they are in another folder and name no namespace (see --namespace): ${strays}.`] : []),
    ...(readinessGates ?? []).map(({ conditionType }) => `The readiness gate ${conditionType} is taken to be open.`),
    ...(schedulingGates ?? []).map(({ name }) => `The scheduling gate ${name} is taken to be open.`),
    ...[...needed].map((service) => `It needs ${service}, which is taken to be up.`),
  ];
}

/** The notes that tell of a likely fault in the manifest. */
const NOTED = new Set<Assumption["kind"]>(["port", "command", "imageUser", "unenforced", "needs"]);

function reportOn(subject: Subject, results: readonly TrialResult[]): WorkloadReport {
  const { workload, simulations } = subject;
  const isOwn = (each: Assumption): boolean => isOpen(each) && each.kind !== "unmatched";
  const assumptions = distinct(simulations.flatMap((sim) => sim.assumptions).filter(isOwn), ({ id }) => id);
  const ignored = assumptions.filter(({ kind }) => kind === "ignored").map(({ message }) => message);
  const doubts = distinct(
    simulations.flatMap((sim) => sim.assumptions).filter(({ kind, accepted }) => !accepted && NOTED.has(kind)),
    ({ id }) => id,
  ).map(({ id, message }) => `${id}: ${message}`);
  return {
    workload: workload.ref,
    namespace: workload.namespace ?? "",
    ...placeOf(workload),
    figures: results.flatMap(({ figures }) => figures),
    notes: [...setupNotes(subject), ...ignored, ...doubts, ...results.flatMap(({ notes = [] }) => notes)],
    assumptions,
  };
}

function matchedIn(sim: Simulation, file: BehaviorFile | undefined): number[] {
  const ids = new Set(sim.assumptions.map(({ id }) => id));
  return [...(file?.behaviors.keys() ?? [])].filter((index) => !ids.has(`unmatched:behavior-${index + 1}`));
}

/** Puts one workload through every trial that makes sense for it. */
export function checkWorkload(workload: Workload, inventory: Inventory, options: CheckOptions): CheckedWorkload {
  const surroundings = inventory.surroundingsOf(workload, options.namespace !== undefined);
  const subject: Subject = { workload, ...surroundings, options, supposed: [], simulations: [] };
  const results = runTrials(subject);
  return {
    report: reportOn(subject, results),
    findings: results
      .flatMap(({ findings }) => findings)
      .map(({ id, ...finding }) => ({ id, level: finding.guesses.length > 0 ? "warning" : "finding", ...finding })),
    matchedBehaviors: subject.simulations.flatMap((sim) => matchedIn(sim, options.behaviors)),
  };
}

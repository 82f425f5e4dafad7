import { DAY, SECOND } from "../../clock/duration";
import { lastingContainers } from "../../objects/pod";
import { locate } from "../../objects/source";
import type { BehaviorFile } from "../../simulation/behavior-file";
import { Simulation, worldOf } from "../../simulation/simulation";
import { isOpen, type Assumption } from "../../trace/assumptions";
import { tryInFull } from "./disruption";
import { describeError, readFiles, type InputFile, type Omissions } from "./files";
import { tryHang } from "./hang";
import { Inventory, placeOf } from "./inventory";
import type { CheckReport, Finding, WorkloadReport } from "./report";
import { underEveryShell } from "./shells";
import { trySlowBoot } from "./slow-boot";
import { tryStart } from "./start";
import { tryDelete } from "./stop";
import type { CheckOptions, Subject, TrialResult } from "./trial";

export type { InputFile } from "./files";
export type * from "./report";
export type { CheckOptions } from "./trial";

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

function distinct<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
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

/** A misspelt name would otherwise leave the guesses in force unseen. */
function warnOfUnmatched({ behaviors, source }: BehaviorFile, matched: ReadonlySet<number>): Finding[] {
  return behaviors.flatMap(({ match }, index): Finding[] => {
    if (!match || matched.has(index)) return [];
    const evidence = `The behaviour with match ${JSON.stringify(match)} fits no container.`;
    const [place, fix] = [locate(source, [index, "match"]), "Fix its names, or remove it."];
    return [{ id: "behavior-unmatched", level: "warning", ...place, evidence, fix, guesses: [] }];
  });
}

function matchedIn(sim: Simulation, file: BehaviorFile | undefined): number[] {
  const ids = new Set(sim.assumptions.map(({ id }) => id));
  return [...(file?.behaviors.keys() ?? [])].filter((index) => !ids.has(`unmatched:behavior-${index + 1}`));
}

/**
 * Puts each workload in the files through a start, a hang, a delete, a rollout and a drain.
 * Bad options throw. A bad file is reported, and the others are still checked.
 */
export function check(
  files: readonly InputFile[],
  options: CheckOptions = {},
  onProgress?: (workload: string, done: number, total: number) => void,
): CheckReport {
  const { kubernetesVersion, runtime, namespace, behaviors } = options;
  const server = new Simulation({ kubernetesVersion, runtime, namespace });
  const omissions: Omissions = { skipped: [], errors: [] };
  const manifests = readFiles(files, omissions);
  const inventory = new Inventory(manifests, worldOf(server).applier, omissions);
  if (manifests.length + omissions.errors.length === 0) omissions.errors.push({ message: "No manifest was found." });

  const workloads: WorkloadReport[] = [];
  const findings: Finding[] = [];
  const matched = new Set<number>();
  for (const [index, workload] of inventory.workloads.entries()) {
    onProgress?.(workload.ref, index, inventory.workloads.length);
    const surroundings = inventory.surroundingsOf(workload, namespace !== undefined);
    const subject: Subject = { workload, ...surroundings, options, supposed: [], simulations: [] };
    try {
      const results = runTrials(subject);
      workloads.push(reportOn(subject, results));
      for (const { id, ...finding } of results.flatMap((result) => result.findings))
        findings.push({ id, level: finding.guesses.length > 0 ? "warning" : "finding", ...finding });
    } catch (error) {
      const { message, ...place } = describeError(error, workload.source.file);
      omissions.errors.push({ ...place, message: `${message} (while checking ${workload.ref})` });
    }
    for (const sim of subject.simulations) for (const each of matchedIn(sim, behaviors)) matched.add(each);
  }

  // One budget can block the drains of several workloads, and two trials can show the same fault of a probe.
  const keyOf = ({ id, file, line, container, workload }: Finding): string =>
    [id, file, line, container, id === "drain-blocked" ? "" : workload].join("/");
  return {
    settings: { kubernetesVersion: server.settings.kubernetesVersion, runtime: server.settings.runtime },
    workloads,
    findings: [...distinct(findings, keyOf), ...(behaviors ? warnOfUnmatched(behaviors, matched) : [])],
    ...omissions,
  };
}

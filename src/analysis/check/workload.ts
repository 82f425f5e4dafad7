import { DAY, SECOND } from "../../clock/duration";
import { lastingContainers } from "../../objects/pod";
import { snapshot } from "../../objects/snapshot";
import { isOpen, type Assumption } from "../../trace/assumptions";
import { behaviorsFor } from "./behaviors";
import { judgeScheduling, notesOn } from "./doubts";
import { isHook } from "./helm";
import { isBatch, placeOf, type Inventory, type Workload } from "./inventory";
import { Notebook } from "./notebook";
import type { Finding, WorkloadReport } from "./report";
import { surroundingsOf } from "./surroundings";
import { NOTHING, together, type CheckOptions, type Findings, type Subject, type TrialResult } from "./trial";
import { tryDisruptions } from "./trials/disruptions";
import { withOnePod } from "./trials/drafts";
import { tryHang } from "./trials/hang";
import { tryDeadline } from "./trials/job";
import { tryOutage } from "./trials/outage";
import { atWorst, worstOfSeeds } from "./trials/seeds";
import { underEveryShell } from "./trials/shells";
import { trySlowBoot } from "./trials/slow-boot";
import { tryStart } from "./trials/start";
import { tryDelete } from "./trials/stop";

export interface CheckedWorkload {
  readonly report: WorkloadReport;
  /** Of every level. */
  readonly findings: readonly Finding[];
  /** The places, in the behaviour file, of the behaviours that fit one of its containers. */
  readonly matchedBehaviors: readonly number[];
}

function runTrials(subject: Subject): TrialResult {
  const { workload } = subject;
  const containers = lastingContainers(workload.podSpec);
  const start = atWorst(subject, tryStart);
  const wasKilled = start.findings.some(({ id }) => id === "killed-while-starting");
  const boots = (start.starts || wasKilled ? containers : []).map((container) =>
    underEveryShell(subject, (each) => trySlowBoot(each, container, start.boots.get(container.name) ?? 0)),
  );
  const noMore = (why: string): TrialResult =>
    together(start, ...boots, { ...NOTHING, notes: [`Nothing more was tried: ${why}.`] });
  if (!start.starts) return noMore("its pod does not start");
  const graces = [workload.podSpec, ...containers.map(({ livenessProbe }) => livenessProbe)];
  if (graces.some((each) => (each?.terminationGracePeriodSeconds ?? 0) * SECOND > DAY))
    return noMore("its grace period is longer than a day");

  const deadline = isBatch(workload) ? atWorst(subject, tryDeadline) : NOTHING;
  if (isHook(workload))
    return together(start, ...boots, deadline, { ...NOTHING, notes: ["It is a hook, and runs to completion."] });
  return together(
    start,
    ...boots,
    deadline,
    ...containers.map((container) => atWorst(subject, (each) => tryHang(each, container))),
    ...containers.map((container) => tryOutage(subject, container)),
    atWorst(subject, tryDelete),
    worstOfSeeds(subject, tryDisruptions),
  );
}

function setupNotes({ workload, leftOut, services, notebook }: Subject): string[] {
  const needed = new Set(notebook.takenAsUp);
  for (const { ref } of services) needed.delete(ref);
  const { readinessGates, schedulingGates } = workload.podSpec;
  const strays = leftOut.map(({ ref }) => ref).join(", ");
  return [
    ...(strays ? [`Left out, as they are in another folder and name no namespace (see --namespace): ${strays}.`] : []),
    ...(readinessGates ?? []).map(({ conditionType }) => `The readiness gate ${conditionType} is assumed to be True.`),
    ...(schedulingGates ?? []).map(({ name }) => `The scheduling gate ${name} is assumed to have been removed.`),
    ...[...needed].map((service) => `It needs ${service}, which is assumed to be up.`),
  ];
}

/** The notes that tell of a likely fault in the manifest. */
const NOTED = new Set<Assumption["kind"]>(["port", "command", "imageUser", "unenforced", "unchecked", "needs"]);

function reportOn(subject: Subject, { figures, notes = [] }: TrialResult, all: readonly Assumption[]): WorkloadReport {
  const { workload } = subject;
  // The traffic of a trial stands for no one proxy, so what it guesses of one is nothing that the user could settle.
  const assumptions = all.filter((each) => isOpen(each) && each.kind !== "unmatched" && each.kind !== "routing");
  const ignored = assumptions.filter(({ kind }) => kind === "ignored").map(({ message }) => message);
  const doubts = all.filter(({ kind, accepted }) => !accepted && NOTED.has(kind));
  return {
    workload: workload.ref,
    namespace: workload.namespace ?? "",
    ...placeOf(workload),
    figures,
    notes: [...setupNotes(subject), ...ignored, ...doubts.map(({ id, message }) => `${id}: ${message}`), ...notes],
    assumptions,
  };
}

function withLevel({ id, ...finding }: Findings[number]): Finding {
  return { id, level: finding.guesses.length > 0 ? "warning" : "finding", ...finding };
}

/** Puts one workload through every trial that makes sense for it. */
export function checkWorkload(workload: Workload, inventory: Inventory, options: CheckOptions): CheckedWorkload {
  const surroundings = surroundingsOf(workload, inventory, options.namespace !== undefined);
  const others = [...surroundings.siblings, ...surroundings.neighbours];
  const declared = behaviorsFor(workload, others, options.behaviors?.behaviors ?? []);
  const notebook = new Notebook();
  const onePod = snapshot(withOnePod(workload));
  const subject: Subject = { workload, onePod, ...surroundings, options, seed: 1, declared, supposed: [], notebook };
  const result = runTrials(subject);
  const { assumptions } = notebook;
  const faults = [...result.findings, ...judgeScheduling(workload, assumptions, result.findings)];
  return {
    report: reportOn(subject, result, assumptions),
    findings: [...faults.map(withLevel), ...notesOn(workload, assumptions)],
    matchedBehaviors: declared.filter((_, place) => notebook.hasMatched(place)).map(({ index }) => index),
  };
}

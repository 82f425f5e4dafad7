import type { CheckReport, Finding, Place } from "../../analysis/check";
import { formatLocation } from "../../objects/source";
import { counted } from "../../render/words";
import { RULES as VERSION_RULES, type RuleName } from "../../versions/rules";

// What every output says in the same words.

/** How strict the gate is, and how much it says. */
export interface Manner {
  readonly strict: boolean | "all";
  readonly quiet: boolean;
}

export function fails({ level }: Finding, { strict }: Manner): boolean {
  if (level === "note") return strict === "all";
  return level === "finding" || strict !== false;
}

/** Findings, then warnings, then notes. A quiet output has only the notes that fail. */
export function shownFindings({ findings, notes }: CheckReport, manner: Manner): Finding[] {
  return [
    ...findings.filter(({ level }) => level === "finding"),
    ...findings.filter(({ level }) => level !== "finding"),
    ...notes.filter((note) => !manner.quiet || fails(note, manner)),
  ];
}

/** A line of what Helm printed is not a line of the template, so each keeps its own file. */
export function placeText(place: Place): string {
  return place.template ? `${place.template} (rendered at ${formatLocation(place)})` : formatLocation(place);
}

export function titleOf({ workload = "", namespace = "default" }: Pick<Finding, "workload" | "namespace">): string {
  return namespace === "default" ? workload : `${workload} in ${namespace}`;
}

export function subjectOf(finding: Finding): string {
  return titleOf(finding) + (finding.container ? `, container ${finding.container}` : "");
}

export function helpPath(id: string): string {
  return `docs/rules.md#${id}`;
}

/** What a comparison with the baseline adds to a finding. */
export function changeLines(
  { id, change, level, versionRules }: Finding,
  { settings, baseline }: CheckReport,
): string[] {
  const versions = `${baseline?.settings.kubernetesVersion} to ${settings.kubernetesVersion}`;
  const causes = versionRules?.map(
    (name) => `from ${versions}, the rule ${name} changes: ${VERSION_RULES[name as RuleName].means}`,
  );
  return [
    ...(change === "worse" && id !== "figure-worse" ? [`worse: it was less than a ${level} in the baseline.`] : []),
    ...(causes?.length === 0 ? [`not caused by the move from ${versions}.`] : (causes ?? [])),
  ];
}

/** For the outputs that give a finding one message, and its place apart. */
export function messageLines(finding: Finding, report: CheckReport): string[] {
  const { id, evidence, fix, guesses, template } = finding;
  const subject = subjectOf(finding);
  return [
    subject ? `${subject}: ${evidence}` : evidence,
    ...changeLines(finding, report),
    `fix: ${fix}`,
    ...(guesses.length > 0 ? [`guessed: ${guesses.join(", ")}`] : []),
    ...(template ? [`rendered at ${formatLocation(finding)}`] : []),
    `see ${helpPath(id)} in kubelet-sim`,
  ];
}

export function summaryOf({
  settings,
  workloads,
  findings,
  notes,
  ignored,
  baseline,
  skipped,
  errors,
}: CheckReport): string {
  const ifAny = (count: number, text: string): string[] => (count > 0 ? [text] : []);
  const count = (level: Finding["level"]): string =>
    counted(findings.filter((each) => each.level === level).length, baseline ? `new or worse ${level}` : level);
  const counts = [
    count("finding"),
    count("warning"),
    ...ifAny(notes.length, counted(notes.length, "note")),
    ...(baseline ? [`${baseline.known.length} already in the baseline`] : []),
    ...ifAny(ignored.length, `${ignored.length} ignored`),
    ...ifAny(skipped.length, `${skipped.length} skipped`),
    ...ifAny(errors.length, `${counted(errors.length, "error")} in the input`),
  ].join(", ");
  if (workloads.length === 0) return `Nothing was checked, as no workload in the input could be simulated: ${counts}.`;
  const cluster = `Kubernetes ${settings.kubernetesVersion} with ${settings.runtime}`;
  return `Checked ${counted(workloads.length, "workload")} on ${cluster}: ${counts}.`;
}

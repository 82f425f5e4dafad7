import type { CheckReport, Figure, Finding, Omission, WorkloadReport } from "../../analysis/check";
import { groupBy } from "../../analysis/check/group-by";
import { RULES } from "../../analysis/check/rules";
import { printable } from "../../escape";
import type { Assumption } from "../../trace/assumptions";
import { figureLines } from "./figure-lines";
import { changeLines, fails, placeText, shownFindings, subjectOf, summaryOf, titleOf, type Manner } from "./words";

const STYLES = { plain: "0", bold: "1", dim: "2", red: "1;31", yellow: "1;33" } as const;

/** Everything that is printed passes through one of these, which keeps the user's text from steering the terminal. */
type Paint = (style: keyof typeof STYLES, text: string) => string;

type ByTitle = ReadonlyMap<string, readonly WorkloadReport[]>;

const LEVEL_STYLES = { finding: "red", warning: "yellow", note: "bold" } as const;
const MOST_NAMES = 10;
const MOST_NOTES = 3;

/** These notes say that the user's own settings do not do what they seem to, and so are shown in full. */
const OF_SETTINGS = new Set(["accept-without-effect", "baseline-differs"]);

function workloadLines(report: WorkloadReport, paint: Paint): string[] {
  const linesOf = (container: Figure["container"], indent: string): string[] =>
    figureLines(
      report.figures.filter((each) => each.container === container),
      indent,
    ).map(({ text, guessed }) => text + (guessed && paint("dim", guessed)));
  const containers = new Set(report.figures.flatMap(({ container }) => container ?? []));
  return [
    `${paint("bold", titleOf(report))}  ${paint("dim", placeText(report))}`,
    ...linesOf(undefined, "  "),
    ...[...containers].flatMap((name) => [paint("plain", `  container ${name}`), ...linesOf(name, "    ")]),
    ...report.notes.map((note) => paint("dim", `  ${note}`)),
  ];
}

/** The argument of `sim.behave(…)` is also YAML, and so a line of a behaviour file. */
function guessLines({ id, message, declare }: Assumption): string[] {
  const [, behavior] = /^sim\.behave\((.*)\)$/s.exec(declare) ?? [];
  return [`  guess: ${id}: ${message}`, ...(behavior ? [`         - ${behavior}`] : [])];
}

function findingLines(finding: Finding, report: CheckReport, byTitle: ByTitle, paint: Paint): string[] {
  const { id, level, evidence, fix } = finding;
  const [place, about] = [placeText(finding), subjectOf(finding)];
  // Variants of a workload share the ids of their guesses.
  const namesakes = byTitle.get(titleOf(finding)) ?? [];
  const { assumptions = [] } = namesakes.find(({ file }) => file === finding.file) ?? namesakes[0] ?? {};
  const tag = paint(LEVEL_STYLES[level], `${level} ${id}`);
  return [
    (place && `${paint("bold", `${place}:`)} `) + tag + paint("plain", about && ` (${about})`),
    ...[evidence, ...changeLines(finding, report), `fix: ${fix}`].map((line) => paint("plain", `  ${line}`)),
    ...assumptions
      .filter((each) => finding.guesses.includes(each.id))
      .flatMap(guessLines)
      .map((line) => paint("dim", line)),
  ];
}

function firstOf(lines: readonly string[], most: number): string[] {
  const rest = lines.length - most;
  return rest > 0 ? [...lines.slice(0, most), `and ${rest} more, which --output json lists`] : [...lines];
}

/** A line for each note, under its rule. */
function noteLines(notes: readonly Finding[], paint: Paint): string[] {
  return [...groupBy(notes, ({ id }) => id)].flatMap(([id, ofRule]) => {
    const lines = ofRule.map((note) => [subjectOf(note) || placeText(note), note.evidence].filter(Boolean).join(": "));
    // A name that is far from right shows nowhere else.
    const shown = firstOf(lines, id === "behavior-unused" ? MOST_NAMES : MOST_NOTES);
    return [paint("plain", `note ${id}: ${RULES[id]}.`), ...shown.map((line) => paint("dim", `  ${line}`))];
  });
}

function skippedLines(skipped: readonly Omission[], paint: Paint): string[] {
  return [...groupBy(skipped, ({ message }) => message)].flatMap(([reason, places]) => {
    const names = firstOf(places.map(placeText), MOST_NAMES);
    return [paint("plain", `Skipped (${reason}):`), ...names.map((name) => paint("dim", `  ${name}`))];
  });
}

function summaryLines(report: CheckReport, workloads: readonly WorkloadReport[], paint: Paint): string[] {
  const shown = [...workloads.flatMap(({ figures }) => figures), ...report.findings];
  const hint =
    "To replace a guess with a fact, describe the app in a behaviour file and pass it with --behaviors. kubelet-sim measure can write that file. --output json lists each guess.";
  return [
    ...(shown.some(({ guesses }) => guesses.length > 0) ? [paint("dim", hint)] : []),
    paint("bold", summaryOf(report)),
  ];
}

/** What follows the findings. With a baseline, the figures that are worse are among those, and no others are shown. */
function restOf(report: CheckReport, notes: readonly Finding[], paint: Paint): string[][] {
  const workloads = report.baseline ? [] : report.workloads;
  const byTitle = groupBy(workloads, titleOf);
  const isShownBelow = (note: Finding): boolean =>
    (byTitle.get(titleOf(note)) ?? []).some((each) => each.notes.some((text) => text.includes(note.evidence)));
  return [
    noteLines(
      notes.filter((note) => !isShownBelow(note)),
      paint,
    ),
    ...workloads.map((workload) => workloadLines(workload, paint)),
    skippedLines(report.skipped, paint),
    summaryLines(report, workloads, paint),
  ];
}

export function checkText(report: CheckReport, manner: Manner, color: boolean): string {
  const paint: Paint = (style, text) =>
    color && style !== "plain" ? `\x1b[${STYLES[style]}m${printable(text)}\x1b[0m` : printable(text);
  const shown = shownFindings(report, manner);
  const isBrief = (each: Finding): boolean =>
    each.level === "note" && !fails(each, manner) && !OF_SETTINGS.has(each.id);
  const byTitle = groupBy(report.workloads, titleOf);
  const paragraphs = [
    ...shown.filter((each) => !isBrief(each)).map((finding) => findingLines(finding, report, byTitle, paint)),
    ...(manner.quiet ? [] : restOf(report, shown.filter(isBrief), paint)),
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n");
}

import type { CheckReport, Figure, FigureName, Finding, Omission, WorkloadReport } from "../analysis/check";
import { formatDuration, SECOND } from "../clock/duration";
import { formatLocation } from "../objects/source";
import { counted, printable } from "../render/printable";
import type { Assumption } from "../trace/assumptions";

const STYLES = { plain: "0", bold: "1", dim: "2", red: "1;31", yellow: "1;33" } as const;

/** Everything that is printed passes through one of these, which keeps the user's text from steering the terminal. */
type Paint = (style: keyof typeof STYLES, text: string) => string;

/** In the order shown: each figure's label, and its value when nothing bounds it. */
const FIGURES: Readonly<Record<FigureName, readonly [string, string]>> = {
  readyAfter: ["a new pod is Ready after", "never"],
  stopTakes: ["a deleted pod stops after", "never"],
  rolloutTakes: ["a rollout takes", "for ever"],
  rolloutFewestReady: ["  fewest Ready pods", ""],
  rolloutDowntime: ["  no pod serves for", "ever"],
  rolloutFailsRequestsFor: ["  requests fail for", "ever"],
  rolloutSurvivesLag: ["  routing lag that it survives", "any"],
  drainTakes: ["a drain takes", "for ever"],
  drainFewestReady: ["  fewest Ready pods", ""],
  drainDowntime: ["  no pod serves for", "ever"],
  drainFailsRequestsFor: ["  requests fail for", "ever"],
  drainSurvivesLag: ["  routing lag that it survives", "any"],
  slowestBoot: ["slowest boot that survives", "any"],
  hungGetsTraffic: ["if hung, gets traffic for", "ever"],
  hungRestartsAfter: ["if hung, is restarted after", "never"],
  sigtermToSigkill: ["from SIGTERM to SIGKILL", "for ever"],
};
const LABEL_WIDTH = 34;
const MOST_NAMES = 10;

/** Finer than a tenth of a second is the randomness of one seed. */
function valueOf({ name, milliseconds }: Figure): string {
  if (milliseconds === null) return FIGURES[name][1];
  const round = name === "slowestBoot" ? Math.floor : Math.round;
  return milliseconds < 100 ? "0s" : formatDuration((round((milliseconds * 10) / SECOND) * SECOND) / 10);
}

function figureLines(figures: readonly Figure[], indent: string, paint: Paint): string[] {
  return Object.entries(FIGURES).flatMap(([name, [label]]) =>
    figures
      .filter((figure) => figure.name === name)
      .map((figure) => {
        const kinds = new Set(figure.guesses.map((id) => id.slice(0, id.indexOf(":"))));
        const line = `${(indent + label).padEnd(LABEL_WIDTH)}${valueOf(figure)}`;
        return kinds.size > 0
          ? `${line.padEnd(LABEL_WIDTH + 9)} ${paint("dim", `guessed: ${[...kinds].join(", ")}`)}`
          : line;
      }),
  );
}

function titleOf({ workload = "", namespace = "default" }: Pick<Finding, "workload" | "namespace">): string {
  return namespace === "default" ? workload : `${workload} in ${namespace}`;
}

function workloadLines(report: WorkloadReport, paint: Paint): string[] {
  const of = (container?: string): Figure[] => report.figures.filter((each) => each.container === container);
  const containers = new Set(report.figures.flatMap(({ container }) => container ?? []));
  return [
    `${paint("bold", titleOf(report))}  ${paint("dim", formatLocation(report))}`,
    ...figureLines(of(), "  ", paint),
    ...[...containers].flatMap((name) => [
      paint("plain", `  container ${name}`),
      ...figureLines(of(name), "    ", paint),
    ]),
    ...report.notes.map((note) => paint("dim", `  ${note}`)),
  ];
}

/** The argument of `sim.behave(…)` is also YAML, and so a line of a behaviour file. */
function guessLines({ id, message, declare }: Assumption): string[] {
  const [, behavior] = /^sim\.behave\((.*)\)$/s.exec(declare) ?? [];
  return [`  guess: ${id}: ${message}`, ...(behavior ? [`         - ${behavior}`] : [])];
}

function findingLines(finding: Finding, workloads: readonly WorkloadReport[], paint: Paint): string[] {
  const { id, level, container, evidence, fix } = finding;
  const about = titleOf(finding) + (container ? `, container ${container}` : "");
  // Variants of a workload share the ids of their guesses.
  const namesakes = workloads.filter((each) => titleOf(each) === titleOf(finding));
  const { assumptions = [] } = namesakes.find(({ file }) => file === finding.file) ?? namesakes[0] ?? {};
  const tag = paint(level === "finding" ? "red" : "yellow", `${level} ${id}`);
  return [
    `${paint("bold", `${formatLocation(finding)}:`)} ${tag}${paint("plain", about && ` (${about})`)}`,
    paint("plain", `  ${evidence}`),
    paint("plain", `  fix: ${fix}`),
    ...assumptions
      .filter((each) => finding.guesses.includes(each.id))
      .flatMap(guessLines)
      .map((line) => paint("dim", line)),
  ];
}

function skippedLines(skipped: readonly Omission[], paint: Paint): string[] {
  return [...new Set(skipped.map(({ message }) => message))].flatMap((reason) => {
    const places = skipped.filter(({ message }) => message === reason).map(formatLocation);
    const more = places.length > MOST_NAMES ? [`and ${places.length - MOST_NAMES} more`] : [];
    const names = [...places.slice(0, MOST_NAMES), ...more];
    return [paint("plain", `Skipped (${reason}):`), ...names.map((name) => paint("dim", `  ${name}`))];
  });
}

function summaryLines({ settings, workloads, findings, skipped, errors }: CheckReport, paint: Paint): string[] {
  const count = (level: Finding["level"]): string =>
    counted(findings.filter((each) => each.level === level).length, level);
  const counts = [
    count("finding"),
    count("warning"),
    ...(skipped.length > 0 ? [`${skipped.length} skipped`] : []),
    ...(errors.length > 0 ? [`${counted(errors.length, "error")} in the input`] : []),
  ];
  const cluster = `Kubernetes ${settings.kubernetesVersion} with ${settings.runtime}`;
  const isGuessed = [...workloads.flatMap(({ figures }) => figures), ...findings].some(({ guesses }) => guesses.length);
  const hint = "To settle a guess, say what the app does in a file for --behaviors. --output json lists each guess.";
  return [
    ...(isGuessed ? [paint("dim", hint)] : []),
    paint("bold", `Checked ${counted(workloads.length, "workload")} on ${cluster}: ${counts.join(", ")}.`),
  ];
}

/** Findings come after the figures, so that they are what a terminal is left showing. */
export function checkText(report: CheckReport, color: boolean): string {
  const paint: Paint = (style, text) =>
    color && style !== "plain" ? `\x1b[${STYLES[style]}m${printable(text)}\x1b[0m` : printable(text);
  const { workloads, findings, skipped } = report;
  const worstLast = findings.toSorted((a, b) => Number(a.level === "finding") - Number(b.level === "finding"));
  const paragraphs = [
    ...workloads.map((workload) => workloadLines(workload, paint)),
    skippedLines(skipped, paint),
    ...worstLast.map((finding) => findingLines(finding, workloads, paint)),
    summaryLines(report, paint),
  ];
  return paragraphs.flatMap((lines) => (lines.length > 0 ? `${lines.join("\n")}\n` : [])).join("\n");
}

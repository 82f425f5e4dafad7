import type { CheckReport, Place } from "../../analysis/check";
import { printable } from "../../escape";
import { messageLines, shownFindings, summaryOf, type Manner } from "./words";

// GitHub Actions' workflow commands, which it shows as annotations.

const COMMANDS = { finding: "error", warning: "warning", note: "notice" } as const;

function escapeData(lines: readonly string[]): string {
  return lines.map((line) => printable(line).replaceAll("%", "%25")).join("%0A");
}

function escapeProperty(value: string): string {
  return escapeData([value]).replaceAll(":", "%3A").replaceAll(",", "%2C");
}

function annotation(command: string, { file, line, template }: Place, title: string, lines: readonly string[]): string {
  const properties = Object.entries({ file: template ?? file, line: template ? undefined : line, title })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  return `::${command} ${properties.join(",")}::${escapeData(lines)}`;
}

export function checkAnnotations(report: CheckReport, manner: Manner): string {
  const lines = [
    ...report.errors.map((error) => annotation("error", error, "kubelet-sim bad input", error.message.split("\n"))),
    ...shownFindings(report, manner).map((finding) =>
      annotation(COMMANDS[finding.level], finding, `kubelet-sim ${finding.id}`, messageLines(finding, report)),
    ),
    ...(manner.quiet ? [] : [summaryOf(report)]),
  ];
  return lines.map((line) => `${line}\n`).join("");
}

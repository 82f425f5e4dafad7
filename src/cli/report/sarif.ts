import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import type { Location, Log, Message, ReportingDescriptor, Result } from "sarif";
import { version } from "../../../package.json";
import type { CheckReport, Finding, FindingId, Place } from "../../analysis/check";
import { RULES } from "../../analysis/check/rules";
import { identityOf } from "../../analysis/gate/baseline";
import { printable, printableJson } from "../../escape";
import { helpPath, messageLines, shownFindings, subjectOf, summaryOf, type Manner } from "./words";

const SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const LEVELS = { finding: "error", warning: "warning", note: "note" } as const;
const RULE_IDS = Object.keys(RULES) as FindingId[];

/** In SARIF's plain text, `{0}` is a placeholder and `[text](target)` a link. */
function messageOf(lines: readonly string[]): Message {
  const text = lines.map(printable).join("\n");
  return { text: text.replace(/[{}]/g, "$&$&").replaceAll("](", "] (") };
}

function uriOf(path: string): string {
  // Half of a surrogate pair has no encoding, and the round trip replaces it.
  const whole = Buffer.from(path).toString();
  if (isAbsolute(whole)) return pathToFileURL(whole).href.replace(/[[\]|^]/g, encodeURIComponent);
  return whole.split("/").map(encodeURIComponent).join("/");
}

/** A template gets no region: its lines are not known. */
function locationsOf({ file, line, template }: Place): Location[] {
  const path = template ?? file;
  if (path === undefined) return [];
  const region = template === undefined && line !== undefined ? { startLine: line } : undefined;
  return [{ physicalLocation: { artifactLocation: { uri: uriOf(path) }, region } }];
}

function ruleOf(id: FindingId): ReportingDescriptor {
  const text = `${RULES[id]}.`;
  const help = { text: `${text} See ${helpPath(id)} in kubelet-sim.` };
  return { id, shortDescription: { text: RULES[id] }, fullDescription: { text }, help };
}

function firstFileOf({ workloads, skipped }: CheckReport): string {
  const hasFile = ({ file }: Place): boolean => file !== undefined;
  return (workloads.find(hasFile) ?? skipped.find(hasFile))?.file ?? ".";
}

function resultOf(finding: Finding, report: CheckReport): Result {
  const { id, level, change, guesses, versionRules, figure } = finding;
  // GitHub refuses a result with no location, so one about the whole input goes to the first file of it.
  const [location] = locationsOf(finding.file === undefined ? { file: firstFileOf(report) } : finding);
  const subject = subjectOf(finding);
  return {
    ruleId: id,
    ruleIndex: RULE_IDS.indexOf(id),
    level: LEVELS[level],
    message: messageOf(messageLines(finding, report)),
    locations: [{ ...location, logicalLocations: subject ? [{ fullyQualifiedName: subject }] : undefined }],
    partialFingerprints: { "subject/v1": [identityOf(finding), figure].join(" ").trim() },
    baselineState: change && (change === "new" ? "new" : "updated"),
    properties: { guesses, versionRules },
  };
}

/** What was ignored is only counted: GitHub would show a suppressed result as an alert. */
export function checkSarif(report: CheckReport, manner: Manner): string {
  const { settings, errors, ignored } = report;
  const toolExecutionNotifications = errors.map((error) => ({
    level: "error" as const,
    message: messageOf(error.message.split("\n")),
    locations: locationsOf(error),
  }));
  const log: Log = {
    $schema: SCHEMA,
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "kubelet-sim", version, rules: RULE_IDS.map(ruleOf) } },
        invocations: [{ executionSuccessful: errors.length === 0, toolExecutionNotifications }],
        results: shownFindings(report, manner).map((finding) => resultOf(finding, report)),
        properties: { ...settings, ignored: ignored.length, summary: summaryOf(report) },
      },
    ],
  };
  return `${printableJson(log, 2)}\n`;
}

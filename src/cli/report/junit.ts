import XmlBuilder from "fast-xml-builder";
import type { CheckReport, Finding, Place } from "../../analysis/check";
import { printable } from "../../escape";
import { fails, messageLines, placeText, shownFindings, subjectOf, titleOf, type Manner } from "./words";

interface TestCase {
  readonly suite: string;
  readonly name: string;
  readonly place: Place;
  /** Without one it has passed. */
  readonly outcome?: {
    readonly tag: "failure" | "error" | "skipped";
    readonly type?: string;
    readonly message: string;
  };
  readonly lines: readonly string[];
}

function caseOf(finding: Finding, report: CheckReport, outcome: TestCase["outcome"]): TestCase {
  const { id, level, figure } = finding;
  const name = [`${level} ${id}`, figure, subjectOf(finding)].filter(Boolean).join(": ");
  const lines = [placeText(finding), ...messageLines({ ...finding, template: undefined }, report)].filter(Boolean);
  return { suite: titleOf(finding) || "input", name, place: finding, outcome, lines };
}

/** A case fails just where the exit code does. A workload with no such case has one that passes. */
function casesOf(report: CheckReport, manner: Manner): TestCase[] {
  const findings = shownFindings(report, manner).map((each) =>
    caseOf(each, report, fails(each, manner) ? { tag: "failure", type: each.id, message: each.evidence } : undefined),
  );
  const failing = new Set(findings.filter(({ outcome }) => outcome).map(({ suite }) => suite));
  const sound = report.workloads.filter((workload) => !failing.has(titleOf(workload)));
  return [
    ...findings,
    ...sound.map((place) => ({ suite: titleOf(place), name: titleOf(place), place, lines: [] })),
    ...report.ignored.map((each) => caseOf(each, report, { tag: "skipped", message: `ignored: ${each.reason}` })),
    ...report.errors.map((place): TestCase => {
      const outcome = { tag: "error", message: place.message } as const;
      return {
        suite: "input",
        name: `bad input ${placeText(place)}`.trim(),
        place,
        outcome,
        lines: place.message.split("\n"),
      };
    }),
  ];
}

/** `printable` also writes out the characters that XML cannot hold in any form. */
function attributes(values: Readonly<Record<string, string | number | undefined>>): Record<string, string> {
  const given = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([name, value]) => [`@_${name}`, printable(String(value))]));
}

function elementOf({ suite, name, place, outcome, lines }: TestCase): object {
  const { template, file, line } = place;
  const head = attributes({ classname: suite, name, file: template ?? file, line: template ? undefined : line });
  const text = lines.map(printable).join("\n");
  if (!outcome) return { ...head, "system-out": text || undefined };
  return { ...head, [outcome.tag]: { ...attributes({ type: outcome.type, message: outcome.message }), "#text": text } };
}

/** GitLab keeps only one of the cases that share a name. */
function withDistinctNames(cases: readonly TestCase[]): TestCase[] {
  const counts = new Map<string, number>();
  return cases.map((each) => {
    const count = (counts.get(each.name) ?? 0) + 1;
    counts.set(each.name, count);
    return count > 1 ? { ...each, name: `${each.name} (${count})` } : each;
  });
}

export function checkJunit(report: CheckReport, manner: Manner): string {
  const cases = withDistinctNames(casesOf(report, manner));
  const count = (tag: string): number => cases.filter(({ outcome }) => outcome?.tag === tag).length;
  const totals = { name: "kubelet-sim", tests: cases.length, failures: count("failure"), errors: count("error") };
  const testsuite = { ...attributes({ ...totals, skipped: count("skipped") }), testcase: cases.map(elementOf) };
  const builder = new XmlBuilder({
    ignoreAttributes: false,
    format: true,
    suppressEmptyNode: true,
    // Otherwise an attribute whose text is "true" loses its value, which XML does not allow.
    suppressBooleanAttributes: false,
  });
  const declaration = attributes({ version: "1.0", encoding: "UTF-8" });
  return builder.build({ "?xml": declaration, testsuites: { ...attributes(totals), testsuite } });
}

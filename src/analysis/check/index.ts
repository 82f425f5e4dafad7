import { compareWithBaseline, doubtsAbout, pairWorkloads } from "../gate/baseline";
import type { Baseline } from "../gate/baseline-file";
import { judgeEntries } from "../gate/entries";
import { applyIgnores, refuseUnknownRules } from "../gate/ignore";
import { aboutObjects, aboutWorkload, type Raised } from "../gate/matching";
import { templateFinder } from "../gate/templates";
import { withVersionRules } from "../gate/version-rules";
import { verdictsOn, withoutRepeats } from "../gate/verdicts";
import { checkBetweenObjects } from "./between-objects";
import { readFiles, type Input, type Omissions } from "./files";
import type { CheckReport } from "./report";
import { Survey, type OnProgress } from "./survey";
import type { CheckOptions } from "./trial";

export type { InputFile } from "./files";
export type * from "./report";

export interface GateOptions extends CheckOptions {
  readonly baseline?: Baseline;
  /** The folder of the Helm chart, in place of the chart's name in the paths of its templates. */
  readonly chart?: string;
}

/**
 * Puts each workload in the input through its trials, and judges the results by the behaviour file and the baseline.
 * Bad options throw. A bad file is reported, and the others are still checked.
 */
export function checkFiles(inputs: readonly Input[], gate: GateOptions = {}, onProgress?: OnProgress): CheckReport {
  const { baseline, chart, ...options } = gate;
  const { behaviors } = options;
  if (behaviors) refuseUnknownRules(behaviors);
  const omissions: Omissions = { skipped: [], errors: [] };
  const manifests = readFiles(inputs, omissions);
  const survey = new Survey(manifests, options, omissions);
  if (manifests.length + omissions.errors.length === 0) omissions.errors.push({ message: "No manifest was found." });

  const tried = survey.tryAll(onProgress);
  const workloads = tried.map(({ report }) => report);
  const earlier = pairWorkloads(workloads, baseline);
  const raised: Raised[] = [
    ...tried.flatMap((each) =>
      verdictsOn(each, survey, earlier.get(each.report)).map((finding) => aboutWorkload(finding, each.workload)),
    ),
    ...aboutObjects(checkBetweenObjects(survey.inventory, survey.rules), survey),
    ...(behaviors ? judgeEntries(behaviors, survey, tried) : []),
    ...(baseline ? aboutObjects(doubtsAbout(baseline, survey.settings, earlier.size), survey) : []),
  ];

  const { kept, ignored } = applyIgnores(raised, behaviors?.ignore ?? []);
  const all = withoutRepeats(kept);
  const { changed, known } = baseline ? compareWithBaseline(all, baseline) : { changed: all, known: [] };
  const reported = baseline ? withVersionRules(changed, { survey, tried, baseline, earlier }) : changed;

  const withTemplate = templateFinder(inputs, chart);
  return {
    formatVersion: 1,
    settings: survey.settings,
    workloads: workloads.map(withTemplate),
    findings: reported.filter(({ level }) => level !== "note").map(withTemplate),
    notes: reported.filter(({ level }) => level === "note").map(withTemplate),
    ignored: withoutRepeats(ignored).map(withTemplate),
    baseline: baseline && { settings: baseline.settings, known: known.map(withTemplate) },
    skipped: omissions.skipped.map(withTemplate),
    errors: omissions.errors.map(withTemplate),
  };
}

import { groupBy } from "../check/group-by";
import type { CheckSettings, Finding, WorkloadReport } from "../check/report";
import type { Baseline, EarlierFinding, EarlierWorkload } from "./baseline-file";

export const RANK = { note: 0, warning: 1, finding: 2 } as const;

/** These speak of the comparison itself, so an earlier one excuses nothing. */
const OF_COMPARISON = new Set(["figure-worse", "baseline-differs"]);

/** What a finding is about, whatever its file and line. An entry of the behaviour file is known only by its words. */
export function identityOf({ id, workload, namespace, container, evidence }: EarlierFinding): string {
  const isOfEntry = /^(behavior|accept)-/.test(id);
  return [id, namespace, workload, container, isOfEntry ? evidence : undefined].join(" ").trim();
}

/**
 * Gives each item at most one earlier item of its key, so that a second of a kind is new.
 * @param tests Tried in turn over all items, so that the closest pairs form first.
 */
function pair<Now extends Keyed, Earlier extends Keyed, Keyed>(
  items: readonly Now[],
  earlier: readonly Earlier[],
  keyOf: (item: Keyed) => string,
  tests: readonly ((now: Now, earlier: Earlier) => boolean)[],
): Map<Now, Earlier> {
  const free = groupBy(earlier, keyOf);
  const pairs = new Map<Now, Earlier>();
  for (const test of tests) {
    for (const item of items.filter((each) => !pairs.has(each))) {
      const candidates = free.get(keyOf(item)) ?? [];
      const index = candidates.findIndex((candidate) => test(item, candidate));
      for (const found of index < 0 ? [] : candidates.splice(index, 1)) pairs.set(item, found);
    }
  }
  return pairs;
}

/** The file's name only tells apart the variants of one workload. */
export function pairWorkloads(
  workloads: readonly WorkloadReport[],
  baseline: Baseline | undefined,
): Map<WorkloadReport, EarlierWorkload> {
  const keyOf = ({ namespace, workload }: Pick<WorkloadReport, "namespace" | "workload">): string =>
    `${namespace}/${workload}`;
  return pair(workloads, baseline?.workloads ?? [], keyOf, [(now, then) => now.file === then.file, () => true]);
}

export function compareWithBaseline(
  findings: readonly Finding[],
  baseline: Baseline,
): { changed: Finding[]; known: Finding[] } {
  const earlier = baseline.findings.filter(({ id }) => !OF_COMPARISON.has(id));
  const pairs = pair(findings, earlier, identityOf, [
    (now, then) => now.level === then.level && now.evidence === then.evidence,
    (now, then) => now.level === then.level,
    (now, then) => RANK[now.level] < RANK[then.level],
    () => true,
  ]);
  const changed: Finding[] = [];
  const known: Finding[] = [];
  for (const finding of findings) {
    const then = pairs.get(finding);
    if (then && RANK[finding.level] <= RANK[then.level]) known.push(finding);
    else if (finding.id === "baseline-differs") changed.push(finding);
    else changed.push({ ...finding, change: then || finding.id === "figure-worse" ? "worse" : "new" });
  }
  return { changed, known };
}

/** @param shared How many workloads are in both. */
export function doubtsAbout(baseline: Baseline, settings: CheckSettings, shared: number): Finding[] {
  const { file, settings: then, workloads, hadErrors } = baseline;
  const nodes = ({ nodes: count }: CheckSettings): string => (count ? `--nodes ${count}` : "no --nodes");
  const cause = "so a difference may come from that and not from the manifests";
  const doubts = [
    then.runtime !== settings.runtime &&
      `was made with ${then.runtime} and this check with ${settings.runtime}, ${cause}`,
    then.nodes !== settings.nodes &&
      !workloads[0]?.isOneRun &&
      `was made with ${nodes(then)} and this check with ${nodes(settings)}, ${cause}`,
    shared === 0 && workloads.length > 0 && "has none of these workloads, so no figure was compared",
    hadErrors && "had errors in its input, so an old finding may seem new",
  ];
  const fix = "Create a new baseline, from the same chart or folder and with the same flags.";
  return doubts
    .filter((doubt) => doubt !== false)
    .map((doubt) => ({
      id: "baseline-differs",
      level: "note",
      file,
      evidence: `The baseline ${doubt}.`,
      fix,
      guesses: [],
    }));
}

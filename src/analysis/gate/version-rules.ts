import { InputError } from "../../errors";
import { getOrCreate } from "../../objects/plain";
import { RULE_NAMES, rulesFor, type RuleName, type Rules } from "../../versions/rules";
import { groupBy } from "../check/group-by";
import type { Finding, WorkloadReport } from "../check/report";
import { Survey, type TriedWorkload } from "../check/survey";
import { compareWithBaseline, identityOf } from "./baseline";
import type { Baseline, EarlierWorkload } from "./baseline-file";
import { verdictsOn, withoutRepeats } from "./verdicts";

// Finds what a change between two Kubernetes versions comes from, by trying the workload again with rules set back.

export interface Comparison {
  readonly survey: Survey;
  readonly tried: readonly TriedWorkload[];
  readonly baseline: Baseline;
  readonly earlier: ReadonlyMap<WorkloadReport, EarlierWorkload>;
}

/**
 * A part of `candidates` that is enough, with `taken`, and of which none can be left out. Halving finds one rule among
 * fifty in about ten runs, and also finds rules that only act together. All the candidates are known to be enough.
 */
export function fewestEnough<T>(
  candidates: readonly T[],
  isEnough: (chosen: readonly T[]) => boolean,
  taken: readonly T[] = [],
): T[] {
  if (candidates.length <= 1) return [...candidates];
  const middle = Math.floor(candidates.length / 2);
  const [front, back] = [candidates.slice(0, middle), candidates.slice(middle)];
  if (isEnough([...taken, ...front])) return fewestEnough(front, isEnough, taken);
  if (isEnough([...taken, ...back])) return fewestEnough(back, isEnough, taken);
  const ofFront = fewestEnough(front, isEnough, [...taken, ...back]);
  return [...ofFront, ...fewestEnough(back, isEnough, [...taken, ...ofFront])];
}

/** None, for a version that this release does not know. */
function rulesOf(kubernetesVersion: string): Rules | undefined {
  try {
    return rulesFor({ kubernetesVersion });
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Adds `versionRules` to each change in a workload, if the baseline is of another version. */
export function withVersionRules(changed: readonly Finding[], comparison: Comparison): readonly Finding[] {
  const { survey, tried, baseline, earlier } = comparison;
  const [now, then] = [rulesOf(survey.settings.kubernetesVersion), rulesOf(baseline.settings.kubernetesVersion)];
  const differing = RULE_NAMES.filter((name) => now?.[name] !== then?.[name]);
  if (!then || differing.length === 0) return changed;

  const earlierFindings = groupBy(baseline.findings, ({ workload }) => workload);
  // Each set of rules has its own inventory, since an older server drops fields that a newer one keeps.
  const surveys = new Map<string, Survey>();
  const results = new Map<string, Finding[]>();
  const changesWith = (setBack: readonly RuleName[], original: TriedWorkload): Finding[] => {
    const key = setBack.toSorted().join();
    const rules = Object.fromEntries(setBack.map((name) => [name, then[name]]));
    const again = getOrCreate(surveys, key, () => new Survey(survey.manifests, { ...survey.options, rules }));
    return getOrCreate(results, `${original.workload.index} ${key}`, () => {
      const workload = again.inventory.workloads.find(({ source }) => source === original.workload.source);
      const retried = workload && again.try(workload);
      const findings = retried ? verdictsOn(retried, again, earlier.get(original.report)) : [];
      const own = earlierFindings.get(original.report.workload) ?? [];
      return compareWithBaseline(withoutRepeats(findings), { ...baseline, findings: own }).changed;
    });
  };

  const byName = groupBy(tried, ({ report }) => `${report.namespace}/${report.workload}`);
  return changed.map((finding) => {
    const namesakes = byName.get(`${finding.namespace}/${finding.workload}`) ?? [];
    const original = namesakes.find(({ report }) => report.file === finding.file) ?? namesakes[0];
    if (!original) return finding;
    const isSame = (other: Finding): boolean =>
      identityOf(other) === identityOf(finding) && other.figure === finding.figure;
    // A fault between objects is no trial's, and so would seem to go with any rule.
    if (!verdictsOn(original, survey, earlier.get(original.report)).some(isSame)) return finding;
    const undoes = (setBack: readonly RuleName[]): boolean => !changesWith(setBack, original).some(isSame);
    return { ...finding, versionRules: undoes(differing) ? fewestEnough(differing, undoes) : [] };
  });
}

import { isTolerated, matchesNodeTerm } from "../../objects/selector";
import type { Node, PodSpec } from "../../objects/types";
import type { Rules } from "../../versions/rules";
import type { Fit } from "./fit";
import type { KnownNode } from "./node-info";
import type { PreferredSpread } from "./preferred-spread";
import { resourceScore } from "./resource-scores";

const WEIGHTS = { taints: 3, nodeAffinity: 2, podAffinity: 2, spread: 2 };
const OLDER_WEIGHTS = { taints: 1, nodeAffinity: 1, podAffinity: 1, spread: 2 };

function discouragements(spec: PodSpec, { spec: { taints } }: Node): number {
  return taints?.filter((taint) => taint.effect === "PreferNoSchedule" && !isTolerated(spec, taint)).length ?? 0;
}

function preferredWeight({ affinity }: PodSpec, node: Node): number {
  const terms = affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
  return terms?.reduce((sum, term) => sum + (matchesNodeTerm(term.preference, node) ? term.weight : 0), 0) ?? 0;
}

/** Stretched so that `floor` gives 0 and the highest 100. A lone term of weight 1 thus counts as one of 100 does. */
function normalize(values: readonly number[], floor = 0): number[] {
  const range = Math.max(...values) - floor;
  return values.map((value) => (range === 0 ? 0 : Math.floor((100 * (value - floor)) / range)));
}

/** Each candidate's total, by the plugins and weights of the default profile. */
export function scoreNodes(
  candidates: readonly KnownNode[],
  { pod: { spec }, affinity }: Fit,
  spread: PreferredSpread,
  rules: Rules,
): number[] {
  const weights = rules.schedulerFavorsPreferences ? WEIGHTS : OLDER_WEIGHTS;
  const totals = candidates.map(resourceScore(spec, rules));
  const add = (weight: number, scores: readonly number[]): void =>
    scores.forEach((score, index) => (totals[index] = (totals[index] ?? 0) + weight * score));

  add(-weights.taints, normalize(candidates.map(({ node }) => discouragements(spec, node))));
  if (spec.affinity?.nodeAffinity)
    add(weights.nodeAffinity, normalize(candidates.map(({ node }) => preferredWeight(spec, node))));
  if (affinity.hasPreferences) {
    const preferences = candidates.map(({ node }) => affinity.preferenceFor(node));
    add(weights.podAffinity, normalize(preferences, Math.min(...preferences)));
  }
  add(weights.spread, spread.score(candidates));
  return totals;
}

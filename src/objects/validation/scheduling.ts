import { checkLabelValue, checkQualifiedName } from "../names";
import type {
  NodeAffinity,
  NodeSelectorTerm,
  PodAffinity,
  PodAffinityTerm,
  PodSpec,
  Toleration,
  TopologySpreadConstraint,
} from "../types";
import type { Causes } from "./causes";
import { validateLabels, validateRequirement, validateSelector } from "./meta";

export const TAINT_EFFECTS = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

const REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED = "preferredDuringSchedulingIgnoredDuringExecution";

function validateWeight(causes: Causes, path: string, weight: number): void {
  if (weight < 1 || weight > 100) causes.invalid(`${path}.weight`, weight, "must be in the range 1-100");
}

function validateNodeAffinity(causes: Causes, path: string, affinity: NodeAffinity = {}): void {
  const validateTerm = (at: string, term: NodeSelectorTerm): void => {
    for (const field of ["matchExpressions", "matchFields"] as const) {
      term[field]?.forEach((each, i) => validateRequirement(causes, `${at}.${field}[${i}]`, each, true));
    }
  };
  const [terms, at] = [affinity[REQUIRED]?.nodeSelectorTerms, `${path}.${REQUIRED}.nodeSelectorTerms`];
  if (terms?.length === 0) causes.required(at, "must have at least one node selector term");
  terms?.forEach((term, i) => validateTerm(`${at}[${i}]`, term));
  affinity[PREFERRED]?.forEach(({ weight, preference }, i) => {
    validateWeight(causes, `${path}.${PREFERRED}[${i}]`, weight);
    validateTerm(`${path}.${PREFERRED}[${i}].preference`, preference);
  });
}

type LabelKeys = Pick<PodAffinityTerm, "labelSelector" | "matchLabelKeys" | "mismatchLabelKeys">;

function validateLabelKeys(causes: Causes, path: string, keys: LabelKeys): void {
  const { labelSelector, matchLabelKeys, mismatchLabelKeys } = keys;
  for (const field of ["matchLabelKeys", "mismatchLabelKeys"] as const) {
    if (keys[field]?.length && !labelSelector)
      causes.forbidden(`${path}.${field}`, "must not be specified when labelSelector is not set");
    keys[field]?.forEach((key, i) => causes.syntax(`${path}.${field}[${i}]`, key, checkQualifiedName));
  }
  const { matchLabels = {}, matchExpressions = [] } = labelSelector ?? {};
  const selected = [...Object.keys(matchLabels), ...matchExpressions.map(({ key }) => key)];
  matchLabelKeys?.forEach((key, i) => {
    const at = `${path}.matchLabelKeys[${i}]`;
    if (selected.includes(key)) causes.invalid(at, key, "exists in both matchLabelKeys and labelSelector");
    if (mismatchLabelKeys?.includes(key))
      causes.invalid(at, key, "exists in both matchLabelKeys and mismatchLabelKeys");
  });
}

/** @param later The constraints after it. Of two that are alike, the server blames the first. */
function validateSpread(
  causes: Causes,
  path: string,
  constraint: TopologySpreadConstraint,
  later: readonly TopologySpreadConstraint[],
): void {
  const { maxSkew, minDomains, topologyKey, whenUnsatisfiable } = constraint;
  if (maxSkew <= 0) causes.invalid(`${path}.maxSkew`, maxSkew, "must be greater than zero");
  if (!topologyKey) causes.required(`${path}.topologyKey`, "can not be empty");
  causes.oneOf(`${path}.whenUnsatisfiable`, whenUnsatisfiable, ["DoNotSchedule", "ScheduleAnyway"]);
  const pairOf = (each: TopologySpreadConstraint): string => `{${each.topologyKey}, ${each.whenUnsatisfiable}}`;
  causes.unique(`${path}.{topologyKey, whenUnsatisfiable}`, pairOf(constraint), new Set(later.map(pairOf)));
  if (minDomains !== undefined && minDomains <= 0)
    causes.invalid(`${path}.minDomains`, minDomains, "must be greater than zero");
  if (minDomains !== undefined && whenUnsatisfiable !== "DoNotSchedule") {
    const detail = `can only use minDomains if whenUnsatisfiable=DoNotSchedule, not ${whenUnsatisfiable}`;
    causes.invalid(`${path}.minDomains`, minDomains, detail);
  }
  for (const field of ["nodeAffinityPolicy", "nodeTaintsPolicy"] as const)
    causes.oneOf(`${path}.${field}`, constraint[field], ["Honor", "Ignore"]);
  validateLabelKeys(causes, path, constraint);
  validateSelector(causes, `${path}.labelSelector`, constraint.labelSelector);
}

function validatePodAffinity(causes: Causes, path: string, affinity: PodAffinity = {}): void {
  const validateTerm = (at: string, term: PodAffinityTerm): void => {
    validateSelector(causes, `${at}.labelSelector`, term.labelSelector);
    validateSelector(causes, `${at}.namespaceSelector`, term.namespaceSelector);
    validateLabelKeys(causes, at, term);
    if (!term.topologyKey) causes.required(`${at}.topologyKey`, "can not be empty");
    else causes.syntax(`${at}.topologyKey`, term.topologyKey, checkQualifiedName);
  };
  affinity[REQUIRED]?.forEach((term, i) => validateTerm(`${path}.${REQUIRED}[${i}]`, term));
  affinity[PREFERRED]?.forEach(({ weight, podAffinityTerm }, i) => {
    validateWeight(causes, `${path}.${PREFERRED}[${i}]`, weight);
    validateTerm(`${path}.${PREFERRED}[${i}].podAffinityTerm`, podAffinityTerm);
  });
}

function validateToleration(causes: Causes, path: string, toleration: Toleration): void {
  const { key, operator, value, effect, tolerationSeconds } = toleration;
  causes.syntax(`${path}.key`, key, checkQualifiedName);
  if (!key && operator !== "Exists") {
    const detail = 'operator must be Exists when `key` is empty, which means "match all values and all keys"';
    causes.invalid(`${path}.operator`, operator ?? "", detail);
  }
  if (tolerationSeconds !== undefined && effect !== "NoExecute") {
    causes.invalid(`${path}.effect`, effect ?? "", "effect must be 'NoExecute' when `tolerationSeconds` is set");
  }
  causes.oneOf(`${path}.operator`, operator, ["Equal", "Exists"]);
  if (operator !== "Exists") causes.syntax(`${path}.operator`, value, checkLabelValue);
  else if (value) causes.invalid(`${path}.operator`, value, "value must be empty when `operator` is 'Exists'");
  causes.oneOf(`${path}.effect`, effect, TAINT_EFFECTS);
}

/** The fields of a pod's spec that say where it may run. */
export function validateScheduling(causes: Causes, path: string, spec: PodSpec): void {
  validateLabels(causes, `${path}.nodeSelector`, spec.nodeSelector);
  if (spec.affinity) {
    validateNodeAffinity(causes, `${path}.affinity.nodeAffinity`, spec.affinity.nodeAffinity);
    validatePodAffinity(causes, `${path}.affinity.podAffinity`, spec.affinity.podAffinity);
    validatePodAffinity(causes, `${path}.affinity.podAntiAffinity`, spec.affinity.podAntiAffinity);
  }
  const gates = new Set<string>();
  spec.schedulingGates?.forEach(({ name }, i) => {
    causes.syntax(`${path}.schedulingGates[${i}]`, name, checkQualifiedName);
    causes.unique(`${path}.schedulingGates[${i}]`, name, gates);
  });
  const constraints = spec.topologySpreadConstraints ?? [];
  constraints.forEach((constraint, i) =>
    validateSpread(causes, `${path}.topologySpreadConstraints[${i}]`, constraint, constraints.slice(i + 1)),
  );
  spec.tolerations?.forEach((toleration, i) => validateToleration(causes, `${path}.tolerations[${i}]`, toleration));
}

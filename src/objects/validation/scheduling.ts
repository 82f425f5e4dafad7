import { checkLabelValue, checkQualifiedName } from "../names";
import type { NodeAffinity, NodeSelectorTerm, PodAffinity, PodAffinityTerm, PodSpec, Toleration } from "../types";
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

function validatePodAffinity(causes: Causes, path: string, affinity: PodAffinity = {}): void {
  const validateTerm = (at: string, term: PodAffinityTerm): void => {
    validateSelector(causes, `${at}.labelSelector`, term.labelSelector);
    validateSelector(causes, `${at}.namespaceSelector`, term.namespaceSelector);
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
  spec.topologySpreadConstraints?.forEach(({ maxSkew, topologyKey, whenUnsatisfiable, labelSelector }, i) => {
    const at = `${path}.topologySpreadConstraints[${i}]`;
    if (maxSkew <= 0) causes.invalid(`${at}.maxSkew`, maxSkew, "must be greater than zero");
    if (!topologyKey) causes.required(`${at}.topologyKey`, "can not be empty");
    causes.oneOf(`${at}.whenUnsatisfiable`, whenUnsatisfiable, ["DoNotSchedule", "ScheduleAnyway"]);
    validateSelector(causes, `${at}.labelSelector`, labelSelector);
  });
  spec.tolerations?.forEach((toleration, i) => validateToleration(causes, `${path}.tolerations[${i}]`, toleration));
}

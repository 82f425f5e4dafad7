import { InputError } from "../errors";
import { checkLabelValue, checkQualifiedName } from "./names";
import type {
  Labels,
  LabelSelector,
  Node,
  NodeSelectorTerm,
  PodSpec,
  SelectorRequirement,
  Taint,
  Toleration,
} from "./types";

const INTEGER = /^[+-]?\d{1,19}$/;

function meets({ key, operator, values = [] }: SelectorRequirement, labels: Labels = {}): boolean {
  const value = Object.hasOwn(labels, key) ? labels[key] : undefined;
  if (value === undefined) return operator === "NotIn" || operator === "DoesNotExist";
  switch (operator) {
    case "In":
      return values.includes(value);
    case "NotIn":
      return !values.includes(value);
    case "Exists":
      return true;
    case "DoesNotExist":
      return false;
    case "Gt":
    case "Lt": {
      const [bound = ""] = values;
      if (!INTEGER.test(value) || !INTEGER.test(bound)) return false;
      return operator === "Gt" ? BigInt(value) > BigInt(bound) : BigInt(value) < BigInt(bound);
    }
  }
}

/** Whether `labels` has all of `wanted`. */
export function matchesLabels(wanted: Labels | undefined, labels: Labels | undefined): boolean {
  for (const key in wanted) if (labels?.[key] !== wanted[key]) return false;
  return true;
}

/** As in Kubernetes, an empty selector matches everything and an absent one nothing. */
export function matchesSelector(selector: LabelSelector | undefined, labels: Labels | undefined): boolean {
  if (!selector || !matchesLabels(selector.matchLabels, labels)) return false;
  return selector.matchExpressions?.every((requirement) => meets(requirement, labels)) ?? true;
}

export function matchesNodeTerm(
  { matchExpressions = [], matchFields = [] }: NodeSelectorTerm,
  { metadata }: Node,
): boolean {
  return (
    matchExpressions.length + matchFields.length > 0 &&
    matchExpressions.every((requirement) => meets(requirement, metadata.labels)) &&
    matchFields.every((requirement) => meets(requirement, { "metadata.name": metadata.name }))
  );
}

export const NODE_MISMATCH = "node(s) didn't match Pod's node affinity/selector";

/** Whether the node meets the pod's `nodeSelector` and required node affinity. */
export function matchesNodeAffinity(spec: PodSpec, node: Node): boolean {
  if (!matchesLabels(spec.nodeSelector, node.metadata.labels)) return false;
  const required = spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution;
  return required?.nodeSelectorTerms.some((term) => matchesNodeTerm(term, node)) ?? true;
}

export function tolerates(toleration: Toleration, taint: Taint): boolean {
  if (toleration.effect && toleration.effect !== taint.effect) return false;
  if (toleration.key && toleration.key !== taint.key) return false;
  return toleration.operator === "Exists" || (toleration.value ?? "") === (taint.value ?? "");
}

export function isTolerated({ tolerations = [] }: PodSpec, taint: Taint): boolean {
  return tolerations.some((toleration) => tolerates(toleration, taint));
}

const OPERATORS: Readonly<Record<string, SelectorRequirement["operator"]>> = {
  "=": "In",
  "==": "In",
  "!=": "NotIn",
  ">": "Gt",
  "<": "Lt",
  in: "In",
  notin: "NotIn",
};
/** One requirement and the comma after it, in text whose blanks are single spaces. */
const REQUIREMENT =
  /(!)? ?([^ ,()=!<>]+)(?: ?(==|!=|[=<>]) ?([^ ,()=!<>]*)| (in|notin) ?\(([^()]*)\))? ?(?:$|, ?(?=[^ ]))/y;

/** Reads what `kubectl -l` takes, such as `app=web,tier in (a,b),!canary`. `path` names the field in the error. */
export function parseSelector(text: string, path = "selector"): LabelSelector {
  const refuse = (problem: string): never => {
    throw new InputError(path, `${JSON.stringify(text.slice(0, 60))} is not a label selector: ${problem}`);
  };
  const tidy = text.trim().replace(/\s+/g, " ");
  const matchExpressions: SelectorRequirement[] = [];
  for (let at = 0; at < tidy.length; at = REQUIREMENT.lastIndex) {
    REQUIREMENT.lastIndex = at;
    const [, negated, key, sign, value, word, set] = REQUIREMENT.exec(tidy) ?? [];
    const operator = OPERATORS[sign ?? word ?? ""];
    if (key === undefined || (negated && operator)) return refuse('write one like "app=web,tier in (a,b),!canary"');
    const values = (set ?? value)?.split(",").map((each) => each.trim()) ?? [];
    const [complaint] = [...checkQualifiedName(key), ...values.flatMap(checkLabelValue)];
    if (complaint) refuse(complaint);
    if ((sign === "<" || sign === ">") && !INTEGER.test(value ?? "")) refuse(`${sign} needs an integer`);
    matchExpressions.push(
      operator ? { key, operator, values } : { key, operator: negated ? "DoesNotExist" : "Exists" },
    );
  }
  return { matchExpressions };
}

function formatRequirement({ key, operator, values = [] }: SelectorRequirement): string {
  if (operator === "Exists") return key;
  if (operator === "DoesNotExist") return `!${key}`;
  return `${key} ${operator.toLowerCase()} (${values.toSorted().join(",")})`;
}

/** As `parseSelector` reads it, in the order of the keys. */
export function formatSelector({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): string {
  const terms = [
    ...Object.entries(matchLabels).map(([key, value]) => ({ key, text: `${key}=${value}` })),
    ...matchExpressions.map((requirement) => ({ key: requirement.key, text: formatRequirement(requirement) })),
  ];
  terms.sort((a, b) => Number(a.key > b.key) - Number(a.key < b.key));
  return terms.map(({ text }) => text).join(",");
}

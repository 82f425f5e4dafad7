// The fields that only an Indexed Job may have, and `managedBy`.
import { checkDnsSubdomain } from "../names";
import type { JobSpec, SuccessPolicyRule } from "../types";
import type { Causes } from "./causes";

const MOST_INDEXES = 100_000;
/** The most failed or parallel indexes of a Job with more than `MOST_INDEXES`, so that its status stays small. */
const MOST_OF_A_LARGE_JOB = 10_000;
const MOST_SUCCESS_RULES = 20;
const LONGEST_INDEX_LIST = 64 * 1024;
const LONGEST_MANAGER = 63;
const PATH_CHARACTERS = "[A-Za-z0-9/\\-._~%!$&'()*+,;=:]+";

/** How many indexes a list such as `0,2-4` names, or what is wrong with it. */
function countIndexes(list: string, completions: number): number | string {
  let [count, previous] = [0, -1];
  for (const run of list ? list.split(",") : []) {
    const bounds = run.split("-");
    if (bounds.length > 2)
      return `the fragment "${run}" violates the requirement that an index interval can have at most two parts separated by '-'`;
    for (const bound of bounds) {
      if (!/^\+?\d+$/.test(bound)) return `cannot convert string to integer for index: "${bound}"`;
      if (Number(bound) >= completions) return `too large index: "${bound}"`;
      if (Number(bound) <= previous) return `non-increasing order, previous: ${previous}, current: ${Number(bound)}`;
      previous = Number(bound);
    }
    count += previous - Number(bounds[0]) + 1;
  }
  return count;
}

function validateSuccessRule(causes: Causes, path: string, rule: SuccessPolicyRule, completions: number): void {
  const { succeededIndexes: list, succeededCount: count } = rule;
  if (list === undefined && count === undefined)
    causes.required(path, "at least one of succeededCount or succeededIndexes must be specified");
  const named = list === undefined ? undefined : countIndexes(list, completions);
  if (list && list.length > LONGEST_INDEX_LIST) causes.tooLong(`${path}.succeededIndexes`, LONGEST_INDEX_LIST);
  if (typeof named === "string")
    causes.invalid(`${path}.succeededIndexes`, list, `error parsing succeededIndexes: ${named}`);

  const at = `${path}.succeededCount`;
  causes.nonNegative(at, count);
  atMost(causes, at, count, completions, " (the number of specified completions)");
  if (typeof named === "number")
    atMost(causes, at, count, named, " (the number of indexes in the specified succeededIndexes field)");
}

function atMost(causes: Causes, path: string, value: number | undefined, most: number, when = ""): void {
  if (value !== undefined && value > most) causes.invalid(path, value, `must be less than or equal to ${most}${when}`);
}

function validateIndexLimits(causes: Causes, path: string, spec: JobSpec): void {
  const { completions = 0, parallelism, backoffLimitPerIndex, maxFailedIndexes } = spec;
  const at = `${path}.maxFailedIndexes`;
  atMost(causes, `${path}.parallelism`, parallelism, MOST_INDEXES, " when completion mode is Indexed");
  if (spec.completions !== undefined && (maxFailedIndexes ?? 0) > Math.max(0, completions))
    causes.invalid(at, maxFailedIndexes, "must be less than or equal to completions");
  atMost(causes, at, maxFailedIndexes, MOST_INDEXES);
  if (completions <= MOST_INDEXES || backoffLimitPerIndex === undefined) return;

  if (maxFailedIndexes === undefined)
    causes.required(at, `must be specified when completions is above ${MOST_INDEXES}`);
  const when = ` when completions are above ${MOST_INDEXES} and used with backoff limit per index`;
  atMost(causes, `${path}.parallelism`, parallelism, MOST_OF_A_LARGE_JOB, when);
  atMost(causes, at, maxFailedIndexes, MOST_OF_A_LARGE_JOB, when);
}

export function validateIndexedFields(causes: Causes, path: string, spec: JobSpec): void {
  if (spec.maxFailedIndexes !== undefined && spec.backoffLimitPerIndex === undefined)
    causes.required(`${path}.backoffLimitPerIndex`, "when maxFailedIndexes is specified");
  if (spec.completionMode !== "Indexed") {
    for (const field of ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"] as const)
      if (spec[field] !== undefined)
        causes.invalid(`${path}.${field}`, spec[field], "requires indexed completion mode");
    return;
  }
  if (spec.completions === undefined) causes.required(`${path}.completions`, "when completion mode is Indexed");
  validateIndexLimits(causes, path, spec);
  if (!spec.successPolicy) return;

  const [at, { rules }] = [`${path}.successPolicy.rules`, spec.successPolicy];
  if (rules.length === 0)
    causes.required(at, "at least one rules must be specified when the successPolicy is specified");
  causes.tooMany(at, rules.length, MOST_SUCCESS_RULES);
  rules.forEach((rule, i) => validateSuccessRule(causes, `${at}[${i}]`, rule, spec.completions ?? Infinity));
}

export function validateManagedBy(causes: Causes, path: string, manager: string | undefined): void {
  if (manager === undefined) return;
  if (manager === "") return causes.required(path);
  const [, domain, name] = /^([^/]+)\/(.+)$/s.exec(manager) ?? [];
  if (!domain || !name) return causes.invalid(path, manager, 'must be a domain-prefixed path (such as "acme.io/foo")');
  causes.syntax(path, domain, checkDnsSubdomain);
  if (!new RegExp(`^${PATH_CHARACTERS}$`).test(name))
    causes.invalid(path, name, `Invalid path (regex used for validation is '${PATH_CHARACTERS}')`);
  if (manager.length > LONGEST_MANAGER) causes.tooLong(path, LONGEST_MANAGER);
}

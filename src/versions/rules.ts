import { InputError } from "../errors";
import type { Rule } from "./rule";
import { API_RULES } from "./table/api";
import { CLUSTER_RULES } from "./table/cluster";
import { KUBELET_RULES } from "./table/kubelet";
import { PROBE_RULES } from "./table/probes";
import { STORAGE_RULES } from "./table/storage";
import { WORKLOAD_RULES } from "./table/workloads";
import { isAmong, isAtLeast, parseVersion, type Version } from "./version";

const TABLE = { ...API_RULES, ...PROBE_RULES, ...KUBELET_RULES, ...CLUSTER_RULES, ...WORKLOAD_RULES, ...STORAGE_RULES };

export type RuleName = keyof typeof TABLE;
/** What one Kubernetes release does. Code elsewhere asks for a rule by name and never compares versions. */
export type Rules = Readonly<Record<RuleName, boolean>>;
export type FeatureGates = Readonly<Record<string, boolean>>;

export const RULES: Readonly<Record<RuleName, Rule>> = TABLE;
export const RULE_NAMES = Object.keys(RULES) as readonly RuleName[];
export const OLDEST_MINOR = 17;
export const NEWEST_MINOR = 37;
/** Two years of releases. A version further ahead is more likely a slip of the hand. */
const MINORS_AHEAD = 6;

export interface RuleSettings {
  readonly kubernetesVersion: string;
  readonly featureGates?: FeatureGates;
  readonly rules?: Partial<Rules>;
}

export function parseKubernetesVersion(text: unknown): Version {
  const version = parseVersion(text, "kubernetesVersion");
  if (version.major === 1 && version.minor >= OLDEST_MINOR && version.minor <= NEWEST_MINOR) return version;
  const problem = `${text} is outside the range 1.${OLDEST_MINOR} to 1.${NEWEST_MINOR}`;
  const isNewer = version.major === 1 && version.minor > NEWEST_MINOR && version.minor <= NEWEST_MINOR + MINORS_AHEAD;
  const advice = `. To go on with the newest rules that kubelet-sim knows, give "1.${NEWEST_MINOR}" as the version: later changes in Kubernetes are then not simulated`;
  throw new InputError("kubernetesVersion", isNewer ? problem + advice : problem);
}

function isOnByDefault({ since, backports, until, except = [] }: Rule, version: Version): boolean {
  if (!since || !isAmong(version, { since, backports })) return false;
  if (until && isAtLeast(version, until)) return false;
  return !except.some(([first, after]) => isAtLeast(version, first) && !isAtLeast(version, after));
}

/** Frozen, and the same for every simulation. Working them out each time adds a fifth to one pod's life. */
const releaseRules = new Map<string, Rules>();

function defaultsOf(version: Version): Rules {
  const key = `${version.minor}.${version.patch}`;
  const rules =
    releaseRules.get(key) ??
    (Object.fromEntries(RULE_NAMES.map((name) => [name, isOnByDefault(RULES[name], version)])) as Rules);
  releaseRules.set(key, Object.freeze(rules));
  return rules;
}

/** A rule that a feature gate switches, if the simulator models the gate. */
export function ruleOfGate(gate: string): RuleName | undefined {
  return RULE_NAMES.find((name) => RULES[name].gate?.name === gate);
}

/** As the components themselves do, this refuses a gate that the release lacks or has locked. */
function gatedRules(version: Version, featureGates: FeatureGates): Partial<Rules> {
  const rules: Partial<Record<RuleName, boolean>> = {};
  for (const name of RULE_NAMES) {
    const { gate } = RULES[name];
    const on = gate && featureGates[gate.name];
    if (!gate || on === undefined) continue;
    const path = `featureGates.${gate.name}`;
    if (!isAtLeast(version, gate.from)) throw new InputError(path, `this gate exists only from ${gate.from}`);
    if (gate.locked && isAtLeast(version, gate.locked) && !on)
      throw new InputError(path, `this gate is locked to true from ${gate.locked}`);
    rules[name] = on;
  }
  return rules;
}

export function rulesFor({ kubernetesVersion, featureGates, rules }: RuleSettings): Rules {
  const version = parseKubernetesVersion(kubernetesVersion);
  const defaults = defaultsOf(version);
  if (!featureGates && !rules) return defaults;
  const chosen = Object.entries(rules ?? {}).filter(([, on]) => on !== undefined);
  return Object.freeze({ ...defaults, ...gatedRules(version, featureGates ?? {}), ...Object.fromEntries(chosen) });
}

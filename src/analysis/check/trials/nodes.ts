import type { PodSpec, SelectorRequirement } from "../../../objects/types";
import type { NodeOptions } from "../../../simulation/options";
import { requiredAffinityOf } from "../surroundings";

const HOSTNAME = "kubernetes.io/hostname";

/** A value that meets all the requirements on one key. Successive nodes take turns among the allowed ones. */
function valueFor(requirements: readonly SelectorRequirement[], turn: number, unique: string): string | undefined {
  const valuesOf = (wanted: SelectorRequirement["operator"]): (readonly string[])[] =>
    requirements.filter(({ operator }) => operator === wanted).map(({ values = [] }) => values);
  const [[above] = []] = valuesOf("Gt");
  const [[below] = []] = valuesOf("Lt");
  const madeUp = above ? String(Number(above) + 1) : below ? String(Number(below) - 1) : unique;
  const [candidates = [madeUp], ...others] = valuesOf("In");
  const allowed = candidates.filter(
    (value) => others.every((values) => values.includes(value)) && !valuesOf("NotIn").flat().includes(value),
  );
  return valuesOf("DoesNotExist").length > 0 ? undefined : allowed[turn % allowed.length];
}

function nodeFor(spec: PodSpec, turn: number, unique: string): NodeOptions {
  const { affinity, nodeName, nodeSelector, os, topologySpreadConstraints: spread = [] } = spec;
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const { matchExpressions = [], matchFields = [] } = terms[turn % terms.length] ?? {};
  const selected = Object.entries({ ...(os && { "kubernetes.io/os": os.name }), ...nodeSelector });
  const apart = affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  const near = requiredAffinityOf(spec);
  const requirements: SelectorRequirement[] = [
    ...selected.map(([key, value]) => ({ key, operator: "In", values: [value] }) as const),
    ...matchExpressions,
    ...[...apart, ...near, ...spread].map(({ topologyKey }) => ({ key: topologyKey, operator: "Exists" }) as const),
  ];
  const turnOfTerm = Math.floor(turn / Math.max(1, terms.length));
  const labels = requirements.flatMap(({ key }) => {
    const own = requirements.filter((each) => each.key === key);
    const value = valueFor(own, turnOfTerm, unique);
    return value === undefined ? [] : [[key, value] as const];
  });
  const name = nodeName ?? matchFields.find(({ operator }) => operator === "In")?.values?.[0];
  return { name, labels: Object.fromEntries(labels) };
}

/**
 * Nodes that take the pods of each spec in turn, each in a topology domain of its own where the spec allows that.
 * They have no taints and no bound on resources, so every toleration and request fits.
 */
export function nodesFor(specs: readonly PodSpec[], count: number): NodeOptions[] {
  const nodes = new Map<string, NodeOptions>();
  const hostnames = new Set<string | undefined>();
  for (let turn = 0; nodes.size < count; turn++) {
    for (const spec of specs.slice(0, count - nodes.size)) {
      const { name: asked, labels } = nodeFor(spec, turn, `made-up-${nodes.size + 1}`);
      let name = asked ?? `node-${nodes.size + 1}`;
      for (let number = nodes.size + 1; nodes.has(name); number++) name = `node-${number}`;
      // A spec that picks one host has only that one. The other nodes get their own names.
      const { [HOSTNAME]: hostname, ...others } = labels ?? {};
      nodes.set(name, { name, labels: hostnames.has(hostname) ? others : labels });
      hostnames.add(hostname);
    }
  }
  return [...nodes.values()];
}

/** Whether a mere count of nodes would give the same one, which then needs no validation. */
export function isPlain({ name, labels = {} }: NodeOptions, index: number): boolean {
  return name === `node-${index + 1}` && Object.keys(labels).length === 0;
}

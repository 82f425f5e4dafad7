// What the scheduler's message leaves out: the counts behind a spread, and the pods behind an affinity or a nomination.
import { formatDuration, SECOND } from "../../clock/duration";
import { termsOf } from "../../controllers/scheduler/affinity-terms";
import { withOwnLabels } from "../../controllers/scheduler/census";
import { forbiddingTaint } from "../../controllers/scheduler/filters";
import { constraintsOf, hasLabels, isInSpread } from "../../controllers/scheduler/topology-spread";
import { findCondition } from "../../objects/conditions";
import { getOrCreate } from "../../objects/plain";
import { isTerminal, isTerminating, priorityOf } from "../../objects/pod";
import { matchesSelector } from "../../objects/selector";
import type { Node, Pod, TopologySpreadConstraint } from "../../objects/types";
import { counted } from "../../render/words";
import { listed, namesOf, type Evidence } from "./evidence";
import { selects } from "./neighbours/conflicts";

interface Surroundings {
  readonly nodes: readonly Node[];
  /** The pods that hold a place on a node. */
  readonly placed: readonly Pod[];
}

interface Domain {
  readonly name: string;
  readonly pods: number;
  /** None of its nodes would take the pod. */
  readonly isClosed: boolean;
}

/** The emptiest first. */
function domainsOf({ nodes, placed }: Surroundings, pod: Pod, constraint: TopologySpreadConstraint): Domain[] {
  const keys = constraintsOf(pod, "DoNotSchedule").map(({ topologyKey }) => topologyKey);
  const selector = withOwnLabels(constraint, pod.metadata.labels);
  const matching = placed
    .filter((other) => other.metadata.namespace === pod.metadata.namespace && !isTerminating(other))
    .filter(({ metadata }) => matchesSelector(selector, metadata.labels));
  const byDomain = new Map<string, Node[]>();
  for (const node of nodes.filter((each) => isInSpread(each, pod, constraint, keys)))
    getOrCreate(byDomain, node.metadata.labels?.[constraint.topologyKey] ?? "", () => []).push(node);

  return Array.from(byDomain, ([name, members]) => {
    const names = new Set<string | undefined>(members.map(({ metadata }) => metadata.name));
    const pods = matching.filter(({ spec }) => names.has(spec.nodeName)).length;
    return { name, pods, isClosed: members.every((node) => forbiddingTaint(pod.spec, node)) };
  }).sort((a, b) => a.pods - b.pods);
}

function explainSpread(around: Surroundings, pod: Pod, constraint: TopologySpreadConstraint): string[] {
  const { topologyKey, maxSkew, minDomains = 1 } = constraint;
  const title = `Its topology spread constraint for ${topologyKey}`;
  if (!around.nodes.some((node) => hasLabels(node, [topologyKey])))
    return [
      `${title} needs nodes with that label, and there are none. Give the nodes labels in the simulation's \`nodes\` option.`,
    ];
  const domains = domainsOf(around, pod, constraint);
  const [emptiest] = domains;
  if (!emptiest) return [];

  const counts = listed(domains.map(({ name, pods }) => `${pods} in ${name}`));
  const lines = [`${title} allows a skew of ${maxSkew}, and counts these pods: ${counts}.`];
  if (domains.length < minDomains)
    lines.push(`With ${counted(domains.length, "domain")} and a minDomains of ${minDomains}, the skew counts from 0.`);
  else if (emptiest.isClosed)
    lines.push(
      `Every node of ${emptiest.name} is cordoned or tainted, and still counts unless nodeTaintsPolicy is Honor.`,
    );
  return lines;
}

function explainAffinity({ placed }: Surroundings, pod: Pod): string[] {
  const terms = termsOf(pod).filter(({ kind }) => kind === "near");
  const awaited = placed.filter((other) => terms.every((term) => selects(term, other)));
  if (awaited.length === 0) return ["No pod that its required affinity asks for is on a node."];
  return [`Its required affinity keeps it near ${namesOf(awaited)}.`];
}

function explainAntiAffinity({ placed }: Surroundings, pod: Pod): string[] {
  const terms = termsOf(pod).filter(({ kind }) => kind === "apart");
  const shunned = placed.filter((other) => terms.some((term) => selects(term, other)));
  return shunned.length > 0 ? [`Its required anti-affinity keeps it away from ${namesOf(shunned)}.`] : [];
}

function explainNomination({ placed }: Surroundings, pod: Pod): string[] {
  const node = pod.status.nominatedNodeName;
  const leaving = placed.filter(
    (other) => other.spec.nodeName === node && isTerminating(other) && priorityOf(other) < priorityOf(pod),
  );
  if (leaving.length === 0) return [];
  const seconds = Math.max(...leaving.map(({ metadata }) => metadata.deletionGracePeriodSeconds ?? 0));
  const grace = formatDuration(seconds * SECOND);
  return [
    `It preempts no other pod while it waits for ${namesOf(leaving)} to leave ${node}, with up to ${grace} of grace.`,
  ];
}

export function explainPlacement({ simulation }: Evidence, pod: Pod): string[] {
  const message = findCondition(pod.status, "PodScheduled")?.message;
  if (!message || pod.spec.nodeName || isTerminating(pod)) return [];
  const isAboutOthers = /topology spread|affinity rules/.test(message) || pod.status.nominatedNodeName;
  if (!isAboutOthers) return [];
  const placed = simulation.list("pod").filter((other) => other.spec.nodeName && !isTerminal(other));
  const around = { nodes: simulation.list("node"), placed };
  const constraints = message.includes("topology spread") ? constraintsOf(pod, "DoNotSchedule") : [];
  return [
    ...constraints.flatMap((constraint) => explainSpread(around, pod, constraint)),
    ...(message.includes("match pod affinity rules") ? explainAffinity(around, pod) : []),
    ...(message.includes("match pod anti-affinity rules") ? explainAntiAffinity(around, pod) : []),
    ...explainNomination(around, pod),
  ];
}

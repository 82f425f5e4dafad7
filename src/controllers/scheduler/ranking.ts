import { controllerOf } from "../../objects/pod";
import type { Node, Pod, PodSpec } from "../../objects/types";
import type { Fit, SchedulerState } from "./fit";
import type { KnownNode } from "./node-info";
import { DefaultConstraints, PreferredSpread } from "./preferred-spread";
import { scoreNodes } from "./scores";

/** The one node that the pod's affinity names, as that of a DaemonSet's pod does. */
function pinnedNode({ affinity }: PodSpec): string | undefined {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const field = terms?.length === 1 ? terms[0]?.matchFields?.[0] : undefined;
  return field?.operator === "In" && field.values?.length === 1 ? field.values[0] : undefined;
}

function hasPreferences({ pod: { spec }, affinity }: Fit): boolean {
  const nodeTerms = spec.affinity?.nodeAffinity?.preferredDuringSchedulingIgnoredDuringExecution;
  return affinity.hasPreferences || Boolean(nodeTerms?.length) || Boolean(spec.topologySpreadConstraints?.length);
}

function siblingsOf(pod: Pod): (info: KnownNode) => number {
  const owner = controllerOf(pod)?.uid ?? "";
  return (info) => info.replicas.get(owner) ?? 0;
}

/** In a large cluster the search ends once this many nodes fit (the default `percentageOfNodesToScore`). */
function enoughToScore(nodes: number): number {
  const percentage = Math.max(5, 50 - Math.floor(nodes / 125));
  return Math.max(100, Math.floor((nodes * percentage) / 100));
}

/** Chooses among the nodes that fit. */
export class Ranking {
  readonly #defaults: DefaultConstraints;
  /** Each search goes on from where the last one ended. */
  #nextIndex = 0;

  constructor(private readonly state: SchedulerState) {
    this.#defaults = new DefaultConstraints(state.cluster.api);
  }

  /** The node for each of `wanted` pods that are alike, each to be bound before the next is asked for. */
  *bestNodes(fit: Fit, wanted: number): Generator<Node> {
    const { cache } = this.state;
    const nominated = cache.get(fit.pod.status.nominatedNodeName);
    if (nominated && !fit.reject(nominated)) yield nominated.node;

    const pinned = pinnedNode(fit.pod.spec);
    if (pinned) {
      const info = cache.get(pinned);
      while (info && !fit.reject(info)) yield info.node;
    } else if (cache.isPlain && !hasPreferences(fit)) yield* this.#byLoad(fit, wanted);
    else yield* this.#byScore(fit);
  }

  /** With nothing else to tell nodes apart: the fewest pods of the same controller, and then the fewest pods. */
  *#byLoad(fit: Fit, wanted: number): Generator<Node> {
    const siblings = siblingsOf(fit.pod);

    // The search ends once each pod has a node without siblings, which in a large cluster is at once.
    const candidates = new Set<KnownNode>();
    let ideal = 0;
    for (const info of this.state.cache.byLoad()) {
      if (fit.reject(info)) continue;
      candidates.add(info);
      if (siblings(info) === 0 && ++ideal === wanted) break;
    }
    const isPartial = ideal === wanted;

    while (candidates.size > 0) {
      const fewest = [...candidates].reduce((least, info) => Math.min(least, siblings(info)), Infinity);
      const round = [...candidates].filter((info) => siblings(info) === fewest).sort((a, b) => a.pods - b.pods);
      for (const info of round) {
        if (fit.reject(info)) candidates.delete(info);
        else yield info.node;
      }
      // Anti-affinity between these very pods can rule out nodes that were counted on.
      if (isPartial) return yield* this.#byLoad(fit, Infinity);
    }
  }

  /** A real scheduler breaks a tie at random, and this one as it does in a plain cluster. */
  *#byScore(fit: Fit): Generator<Node> {
    const { census, cluster } = this.state;
    const siblings = siblingsOf(fit.pod);
    const isEmptier = (a: KnownNode, b: KnownNode): boolean => (siblings(a) - siblings(b) || a.pods - b.pods) < 0;
    let spread: PreferredSpread | undefined;
    for (let candidates = this.#search(fit); candidates.length > 0; candidates = this.#search(fit)) {
      spread ??= new PreferredSpread(fit.pod, census, this.#defaults);
      const scores = scoreNodes(candidates, fit, spread, cluster.rules);
      const highest = Math.max(...scores);
      const leaders = candidates.filter((_, index) => scores[index] === highest);
      const { node } = leaders.reduce((best, info) => (isEmptier(info, best) ? info : best));
      yield node;
      spread.placed(fit.pod, node);
    }
  }

  #search(fit: Fit): KnownNode[] {
    const { nodes } = this.state.cache;
    const enough = enoughToScore(nodes.length);
    const candidates: KnownNode[] = [];
    for (let seen = 0; seen < nodes.length && candidates.length < enough; seen++) {
      this.#nextIndex %= nodes.length;
      const info = nodes[this.#nextIndex++];
      if (info && !fit.reject(info)) candidates.push(info);
    }
    this.#nextIndex %= nodes.length || 1;
    return candidates;
  }
}

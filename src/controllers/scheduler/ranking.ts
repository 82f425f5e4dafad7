import { controllerOf } from "../../objects/pod";
import type { Node, Pod, PodSpec } from "../../objects/types";
import type { Filter } from "./filters";
import type { NodeBook, NodeBooks } from "./node-books";

/** The one node that the pod's affinity names, as that of a DaemonSet's pod does. */
function pinnedNode({ affinity }: PodSpec): string | undefined {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  const field = terms?.length === 1 ? terms[0]?.matchFields?.[0] : undefined;
  return field?.operator === "In" && field.values?.length === 1 ? field.values[0] : undefined;
}

/**
 * The node for each of `wanted` pods like this one, each to be bound before the next is asked for:
 * the one with the fewest pods of the same controller, and then with the fewest pods.
 */
export function* bestNodes(books: NodeBooks, pod: Pod, wanted: number, filter: Filter): Generator<Node> {
  const owner = controllerOf(pod)?.uid ?? "";
  const siblings = (book: NodeBook): number => book.replicas.get(owner) ?? 0;
  const pinned = pinnedNode(pod.spec);
  const unseen = pinned ? [books.get(pinned) ?? []].flat().values() : books.byLoad();

  // The search ends once each pod has a node without siblings, which in a large cluster is at once.
  const candidates = new Set<NodeBook>();
  let ideal = 0;
  for (const book of unseen) {
    if (filter(book)) continue;
    candidates.add(book);
    if (siblings(book) === 0 && ++ideal === wanted) break;
  }
  const isPartial = ideal === wanted;

  while (candidates.size > 0) {
    const fewest = [...candidates].reduce((least, book) => Math.min(least, siblings(book)), Infinity);
    const round = [...candidates].filter((book) => siblings(book) === fewest).sort((a, b) => a.pods - b.pods);
    for (const book of round) {
      if (!book.node || filter(book)) candidates.delete(book);
      else yield book.node;
    }
    // Anti-affinity between these very pods can rule out nodes that were counted on.
    if (isPartial) return yield* bestNodes(books, pod, Infinity, filter);
  }
}

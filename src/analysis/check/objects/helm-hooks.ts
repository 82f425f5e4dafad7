import { helmEventsOf, helmWeightOf } from "../helm";
import { about, type Entry, type Inventory, type Workload } from "../inventory";
import type { Finding } from "../report";
import { objectsNamedBy } from "../surroundings";

function releaseOf({ draft }: Entry): string | undefined {
  const { labels } = draft.metadata;
  return labels?.["app.kubernetes.io/instance"] ?? labels?.release;
}

/** Why the object is not there yet when a pre-install hook starts, if it is not. */
function whyLate(object: Entry, hook: Workload): string | undefined {
  const [ours, theirs] = [releaseOf(hook), releaseOf(object)];
  if (ours && theirs && ours !== theirs) return undefined;
  const events = helmEventsOf(object);
  if (events.length === 0) return "is an ordinary object of the chart";
  if (!events.includes("pre-install")) return `is a ${events.join(", ")} hook`;
  return helmWeightOf(object) > helmWeightOf(hook) ? "has a higher hook-weight" : undefined;
}

/** Helm waits for a pre-install hook to end before it creates anything that comes later. */
export function checkHelmHook(hook: Workload, inventory: Inventory): Finding[] {
  if (!helmEventsOf(hook).includes("pre-install")) return [];
  const { namespace, podSpec } = hook;
  const needed = [
    ...objectsNamedBy(podSpec).flatMap(({ kind, name, optional }) =>
      optional ? [] : [inventory.named(kind, namespace, name)],
    ),
    inventory.named("PriorityClass", undefined, podSpec.priorityClassName ?? ""),
  ];
  // A chart may define an object twice, as a hook and as an ordinary one. Every namespace has its default account.
  const late = needed.flatMap((variants) => {
    const [first] = variants;
    if (!first || first.ref === "serviceaccount/default") return [];
    const reasons = variants.map((object) => whyLate(object, hook));
    return reasons.every(Boolean) ? `${first.ref}, which ${reasons[0]}` : [];
  });
  if (late.length === 0) return [];
  return [
    {
      id: "helm-hook-too-early",
      level: "finding",
      ...about(hook),
      evidence: `The first install times out: this pre-install hook needs ${[...new Set(late)].join(", and ")}. Helm creates that only after the hook has ended.`,
      fix: "Make what it needs a pre-install hook too, with a lower hook-weight, or run it as a post-install hook.",
      guesses: [],
    },
  ];
}

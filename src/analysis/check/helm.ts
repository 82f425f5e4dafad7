import type { Entry } from "./inventory";

/** The events at which Helm creates the object. An ordinary object has none. */
export function helmEventsOf({ draft }: Entry): string[] {
  const events = draft.metadata.annotations?.["helm.sh/hook"];
  return events ? events.split(",").map((event) => event.trim().toLowerCase()) : [];
}

/** The hooks of one event are created from the lightest to the heaviest. */
export function helmWeightOf({ draft }: Entry): number {
  return Number(draft.metadata.annotations?.["helm.sh/hook-weight"]) || 0;
}

/** A pod or a Job that Helm or Argo CD starts, and waits for until it ends. */
export function isHook(entry: Entry): boolean {
  const isArgoHook = entry.draft.metadata.annotations?.["argocd.argoproj.io/hook"] !== undefined;
  return (entry.kind === "Pod" || entry.kind === "Job") && (helmEventsOf(entry).length > 0 || isArgoHook);
}

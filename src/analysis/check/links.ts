import { budgetSelector } from "../../apiserver/pod-disruption-budget";
import { selectorOf } from "../../controllers/endpoints/endpoint";
import { fieldAt, getOrCreate } from "../../objects/plain";
import { matchesSelector } from "../../objects/selector";
import type { HorizontalPodAutoscaler, Labels, LabelSelector, PodDisruptionBudget, Service } from "../../objects/types";
import type { Entry, Workload } from "./inventory";

const SELECTING_KINDS = ["PodDisruptionBudget", "Service", "NetworkPolicy"];

/** The selector of a budget, a Service or a NetworkPolicy. */
export function podSelectorOf({ kind, draft }: Entry): LabelSelector | undefined {
  if (kind === "PodDisruptionBudget") return budgetSelector(draft as PodDisruptionBudget);
  if (kind === "Service") return selectorOf(draft as Service);
  return (fieldAt(draft, "spec.podSelector") as LabelSelector | undefined) ?? {};
}

function pairsOf(labels: Labels = {}): string[] {
  return Object.entries(labels).map(([key, value]) => `${key}=${value}`);
}

function targetKey(namespace: string | undefined, { kind, name }: Pick<Entry, "kind" | "name">): string {
  return `${namespace}/${kind}/${name}`;
}

/** Which objects select or scale which workloads. Each list is in the order of the input. */
export class Links {
  readonly #byLabel = new Map<string, Workload[]>();
  readonly #selected = new Map<Entry, Workload[]>();
  readonly #selecting = new Map<Workload, Entry[]>();
  readonly #autoscalers = new Map<string, Entry[]>();

  constructor(
    entries: readonly Entry[],
    private readonly workloads: readonly Workload[],
  ) {
    for (const workload of workloads)
      for (const pair of pairsOf(workload.podLabels)) getOrCreate(this.#byLabel, pair, () => []).push(workload);
    for (const entry of entries) {
      if (SELECTING_KINDS.includes(entry.kind)) this.#addSelecting(entry);
      if (entry.kind === "HorizontalPodAutoscaler") this.#addAutoscaler(entry);
    }
  }

  /** The workloads whose pods match, among those that pass the test. It looks only at those with the rarest label. */
  matching(selector: LabelSelector | undefined, test: (workload: Workload) => boolean): Workload[] {
    if (!selector) return [];
    const lists = pairsOf(selector.matchLabels).map((pair) => this.#byLabel.get(pair) ?? []);
    const [candidates = this.workloads] = lists.sort((a, b) => a.length - b.length);
    return candidates.filter((workload) => test(workload) && matchesSelector(selector, workload.podLabels));
  }

  selectedBy(entry: Entry): readonly Workload[] {
    return this.#selected.get(entry) ?? [];
  }

  selecting(workload: Workload, kind: string): Entry[] {
    return this.#selecting.get(workload)?.filter((entry) => entry.kind === kind) ?? [];
  }

  autoscalersOf(workload: Workload): readonly Entry[] {
    return this.#autoscalers.get(targetKey(workload.namespace, workload)) ?? [];
  }

  #addSelecting(entry: Entry): void {
    const selected = this.matching(podSelectorOf(entry), ({ namespace }) => namespace === entry.namespace);
    this.#selected.set(entry, selected);
    for (const workload of selected) getOrCreate(this.#selecting, workload, () => []).push(entry);
  }

  #addAutoscaler(entry: Entry): void {
    const { scaleTargetRef } = (entry.draft as HorizontalPodAutoscaler).spec;
    getOrCreate(this.#autoscalers, targetKey(entry.namespace, scaleTargetRef), () => []).push(entry);
  }
}

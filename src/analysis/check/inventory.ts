import { budgetSelector } from "../../apiserver/pod-disruption-budget";
import type { Applier, Change } from "../../kubectl/apply";
import { groupKindOf, resolveKind } from "../../objects/kinds";
import { getField, getOrCreate } from "../../objects/plain";
import { controllerOf } from "../../objects/pod";
import { podSpecOf } from "../../objects/pod-specs";
import { locate, type Manifest, type Source } from "../../objects/read";
import { configReferences, type ConfigReference } from "../../objects/references";
import { matchesLabels, matchesSelector } from "../../objects/selector";
import { countLineBreaks, type Location } from "../../objects/source";
import type { HorizontalPodAutoscaler, Labels, PodDisruptionBudget, PodSpec } from "../../objects/types";
import { describeError, type Omissions } from "./files";

/** A valid object of the input. */
export interface Entry extends Change {
  readonly source: Source;
  readonly kind: string;
  readonly name: string;
  readonly namespace: string | undefined;
  /** It names no namespace, and so goes wherever it is applied. */
  readonly namesNoNamespace: boolean;
  /** As in `deployment/web`. */
  readonly ref: string;
}

export interface Workload extends Entry {
  readonly podSpec: PodSpec;
  readonly podSpecPath: string;
  readonly podLabels: Labels | undefined;
}

/** What else in the input bears on a workload's pods. */
export interface Surroundings {
  /** What admission reads: quotas, limit ranges, priority and runtime classes. */
  readonly policies: readonly Entry[];
  /** The ConfigMaps and Secrets that its pods name, its Namespace, and the NetworkPolicies that may select its pods. */
  readonly related: readonly Entry[];
  /** Quotas and limit ranges that may or may not be meant for the workload's namespace. */
  readonly leftOut: readonly Entry[];
  readonly budgets: readonly Entry[];
  /** The other workloads whose pods count towards those budgets. */
  readonly siblings: readonly Workload[];
  readonly autoscalers: readonly Entry[];
}

const POLICIES = ["ResourceQuota", "LimitRange", "PriorityClass", "RuntimeClass"];
const RELATED = ["Namespace", "NetworkPolicy", "ConfigMap", "Secret"];

/** The line of the object's `kind`. Where that plainly begins a line, its document need not be parsed again. */
export function placeOf({ source }: Entry): Location {
  const { file, document, within } = source;
  const at = within ? -1 : (document?.text.search(/^kind:/m) ?? -1);
  if (!document || at < 0) return locate(source, "kind");
  return { file, line: document.firstLine + countLineBreaks(document.text.slice(0, at)) };
}

export function fieldAt(object: unknown, path: string): unknown {
  return path.split(".").reduce(getField, object);
}

function toEntry({ draft, dropped }: Change, { object, source }: Manifest): Entry | Workload {
  const kind = groupKindOf(draft);
  const { namespace, generateName = "", name = generateName.replace(/[-.]+$/, "") } = draft.metadata;
  // An exported object's owner is not in the simulation, and the garbage collector would delete it for that.
  const metadata = { ...draft.metadata, name, ownerReferences: undefined };
  const ref = `${kind.toLowerCase()}/${name}`;
  const namesNoNamespace = namespace !== undefined && !getField(object.metadata, "namespace");
  const entry = { draft: { ...draft, metadata }, dropped, source, kind, name, namespace, namesNoNamespace, ref };
  const pod = podSpecOf(kind, draft);
  if (!pod) return entry;
  const podLabels = fieldAt(draft, pod.path.replace(/spec$/, "metadata.labels")) as Labels | undefined;
  return { ...entry, podSpec: pod.spec, podSpecPath: pod.path, podLabels };
}

/** With its group only if Kubernetes has a kind of the same name. */
function kindOf({ kind, draft }: Entry): string {
  return resolveKind(draft.kind) ? kind : draft.kind;
}

function isWorkload(entry: Entry): entry is Workload {
  return "podSpec" in entry;
}

function keyOf({ namespace, ref }: Pick<Entry, "namespace" | "ref">): string {
  return `${namespace}/${ref}`;
}

/** How many steps of their paths two entries share. */
function nearness(a: Entry, b: Entry): number {
  const [ours = [], theirs = []] = [a, b].map(({ source }) => source.file?.split("/"));
  const differs = ours.findIndex((step, index) => step !== theirs[index]);
  return differs < 0 ? ours.length : differs;
}

/** Whether the workload lies in the entry's folder, or below it. */
function liesUnder(workload: Workload, { source: { file = "" } }: Entry): boolean {
  return (workload.source.file ?? "").startsWith(file.slice(0, file.lastIndexOf("/") + 1));
}

function selects({ draft, namespace }: Entry, workload: Workload): boolean {
  const selector = budgetSelector(draft as PodDisruptionBudget);
  return namespace === workload.namespace && matchesSelector(selector, workload.podLabels);
}

function isRelated(
  { kind, name, namespace, draft }: Entry,
  workload: Workload,
  references: readonly ConfigReference[],
): boolean {
  if (kind === "Namespace") return name === workload.namespace;
  if (namespace !== workload.namespace) return false;
  if (kind === "NetworkPolicy")
    return matchesLabels(fieldAt(draft, "spec.podSelector.matchLabels") as Labels, workload.podLabels);
  return references.some((reference) => reference.kind === kind && reference.name === name);
}

function scales({ draft, namespace }: Entry, workload: Workload): boolean {
  const { kind, name } = (draft as HorizontalPodAutoscaler).spec.scaleTargetRef;
  return namespace === workload.namespace && kind === workload.kind && name === workload.name;
}

/** The valid objects of the input, and which of them belong together. */
export class Inventory {
  readonly workloads: Workload[] = [];
  readonly #byKind = new Map<string, Entry[]>();
  readonly #variants = new Map<string, Entry[]>();

  constructor(manifests: readonly Manifest[], applier: Applier, { skipped, errors }: Omissions) {
    const valid = manifests.flatMap((manifest) => {
      try {
        return applier.plan([manifest], undefined).map((change) => ({
          entry: toEntry(change, manifest),
          owner: controllerOf(change.draft),
        }));
      } catch (error) {
        errors.push(describeError(error, manifest.source.file));
        return [];
      }
    });
    for (const { entry } of valid) {
      getOrCreate(this.#byKind, entry.kind, () => []).push(entry);
      getOrCreate(this.#variants, keyOf(entry), () => []).push(entry);
    }
    for (const { entry, owner } of valid) {
      const skip = (why: string): unknown => skipped.push({ ...placeOf(entry), message: why });
      const ref = `${owner?.kind.toLowerCase()}/${owner?.name}`;
      if (!isWorkload(entry)) {
        if (fieldAt(entry.draft, "spec.template.spec.containers")) skip(`a ${kindOf(entry)} is not simulated`);
      } else if (this.#variants.get(keyOf({ ...entry, ref }))?.some(isWorkload)) skip(`checked as part of ${ref}`);
      else this.workloads.push(entry);
    }
  }

  of(...kinds: string[]): Entry[] {
    return kinds.flatMap((kind) => this.#byKind.get(kind) ?? []);
  }

  /** @param isOneNamespace The user has said where the objects that name no namespace go. */
  surroundingsOf(workload: Workload, isOneNamespace: boolean): Surroundings {
    const near = <T extends Entry>(entries: readonly T[], bears: (entry: T) => boolean): T[] =>
      entries.filter((entry) => bears(entry) && this.#goTogether(workload, entry));

    const budgets = near(this.of("PodDisruptionBudget"), (budget) => selects(budget, workload));
    const siblings = near(
      budgets.length > 0 ? this.workloads : [],
      (other) => keyOf(other) !== keyOf(workload) && budgets.some((budget) => selects(budget, other)),
    );
    const policies = near(
      this.of(...POLICIES),
      ({ namespace = workload.namespace }) => namespace === workload.namespace,
    );
    // A quota selects nothing, and a ConfigMap's name is often a common one, so only its place says whose it is.
    const isStray = (entry: Entry): boolean => entry.namesNoNamespace && !isOneNamespace && !liesUnder(workload, entry);
    const leftOut = policies.filter(isStray);
    const references = configReferences(workload.podSpec);
    const related = near(this.of(...RELATED), (entry) => isRelated(entry, workload, references) && !isStray(entry));
    return {
      policies: policies.filter((policy) => !leftOut.includes(policy)),
      related,
      leftOut,
      budgets,
      siblings,
      autoscalers: near(this.of("HorizontalPodAutoscaler"), (autoscaler) =>
        [workload, ...siblings].some((each) => scales(autoscaler, each)),
      ),
    };
  }

  /**
   * The input is taken as one cluster's. But a folder often holds variants of one object, for several environments:
   * then each goes with what lies nearest to it. Among equals the last wins, as it would with `kubectl apply`.
   */
  #goTogether(workload: Workload, other: Entry): boolean {
    const nearestTo = (anchor: Entry, entry: Entry): Entry =>
      (this.#variants.get(keyOf(entry)) ?? []).reduce(
        (best, each) => (nearness(anchor, each) >= nearness(anchor, best) ? each : best),
        entry,
      );
    return (
      nearestTo(workload, other) === other && nearness(other, nearestTo(other, workload)) === nearness(other, workload)
    );
  }
}

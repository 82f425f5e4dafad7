import { claimsOf, configReferences } from "../../objects/references";
import { matchesSelector } from "../../objects/selector";
import type { PodAffinityTerm, PodSpec } from "../../objects/types";
import { isBatch, keyOf, type Entry, type Inventory, type Workload } from "./inventory";

/** What else in the input bears on a workload's pods. */
export interface Surroundings {
  /** What admission reads: quotas, limit ranges, priority and runtime classes. */
  readonly policies: readonly Entry[];
  /** The objects that its pods name, its Namespace, and the NetworkPolicies that select its pods. */
  readonly related: readonly Entry[];
  /** Quotas and limit ranges that may or may not be meant for the workload's namespace. */
  readonly leftOut: readonly Entry[];
  /** Storage classes, drivers and volumes. */
  readonly storage: readonly Entry[];
  readonly budgets: readonly Entry[];
  /** The other workloads whose pods count towards those budgets. */
  readonly siblings: readonly Workload[];
  /** The other workloads that its required pod affinity selects. */
  readonly neighbours: readonly Workload[];
  readonly autoscalers: readonly Entry[];
  /** Those that select its pods. */
  readonly services: readonly Entry[];
  /** Those of them that select another workload's pods too. */
  readonly sharedServices: readonly Entry[];
}

const POLICIES = ["ResourceQuota", "LimitRange", "PriorityClass", "RuntimeClass"];
const STORAGE = ["StorageClass", "CSIDriver", "PersistentVolume"];

export function requiredAffinityOf({ affinity }: PodSpec): readonly PodAffinityTerm[] {
  return affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
}

/** Whether a term of the workload's affinity selects the other's pods. Only its own namespace is looked at. */
export function attracts(workload: Workload, term: PodAffinityTerm, other: Workload): boolean {
  const { namespace = "" } = workload;
  const looksHere = !term.namespaces?.length || term.namespaces.includes(namespace);
  return looksHere && other.namespace === namespace && matchesSelector(term.labelSelector, other.podLabels);
}

export interface NamedObject {
  readonly kind: string;
  readonly name: string;
  readonly optional?: boolean;
}

/** The objects of its namespace that a pod asks for by name. */
export function objectsNamedBy(spec: PodSpec): NamedObject[] {
  const claims = claimsOf({ spec }).map((name) => ({ kind: "PersistentVolumeClaim", name }));
  const account = spec.serviceAccountName ? [{ kind: "ServiceAccount", name: spec.serviceAccountName }] : [];
  return [...configReferences(spec), ...claims, ...account];
}

/** Whether the workload lies in the entry's folder, or below it. */
function liesUnder(workload: Workload, { source: { file = "" } }: Entry): boolean {
  return (workload.source.file ?? "").startsWith(file.slice(0, file.lastIndexOf("/") + 1));
}

/** Each once, as the input has them. */
function inOrder<T extends Entry>(entries: readonly T[]): T[] {
  return [...new Set(entries)].sort((a, b) => a.index - b.index);
}

/** @param isOneNamespace The user has said where the objects that name no namespace go. */
export function surroundingsOf(workload: Workload, inventory: Inventory, isOneNamespace: boolean): Surroundings {
  const { namespace, podSpec } = workload;
  const { links } = inventory;
  const near = <T extends Entry>(entries: readonly T[], bears: (entry: T) => boolean = () => true): T[] =>
    entries.filter((entry) => bears(entry) && inventory.goTogether(workload, entry));
  const selecting = (kind: string): Entry[] => near(links.selecting(workload, kind));
  const others = (workloads: readonly Workload[]): Workload[] =>
    near(inOrder(workloads), (other) => keyOf(other) !== keyOf(workload));
  const attracted = (term: PodAffinityTerm): Workload[] =>
    links.matching(term.labelSelector, (other) => attracts(workload, term, other));
  // A quota selects nothing, and a ConfigMap's name is often a common one, so only its place says whose it is.
  const isStray = (entry: Entry): boolean => entry.namesNoNamespace && !isOneNamespace && !liesUnder(workload, entry);

  const policies = near(inventory.of(...POLICIES), (policy) => (policy.namespace ?? namespace) === namespace);
  const named = objectsNamedBy(podSpec).flatMap(({ kind, name }) => inventory.named(kind, namespace, name));
  const related = [
    ...near(inventory.named("Namespace", undefined, namespace ?? "")),
    ...selecting("NetworkPolicy"),
    ...near([...new Set(named)]),
  ];
  const budgets = selecting("PodDisruptionBudget");
  const siblings = others(budgets.flatMap((budget) => links.selectedBy(budget)));
  const services = selecting("Service").filter((service) => !isStray(service));
  return {
    policies: policies.filter((policy) => !isStray(policy)),
    related: related.filter((entry) => !isStray(entry)),
    leftOut: policies.filter(isStray),
    storage: near(inventory.of(...STORAGE)),
    budgets,
    siblings,
    neighbours: others(requiredAffinityOf(podSpec).flatMap(attracted)),
    autoscalers: near(inOrder([workload, ...siblings].flatMap((each) => links.autoscalersOf(each)))),
    services,
    sharedServices: services.filter((service) => others(links.selectedBy(service)).some((other) => !isBatch(other))),
  };
}

// A terminating Namespace's conditions, in the words of pkg/controller/namespace/deletion.
import { groupKindOf, resourceOf } from "../../objects/kinds";
import type { Condition, KubeObject } from "../../objects/types";

function allIsWell(type: string, reason: string, message: string): Condition {
  return { type, status: "False", reason, message };
}

function fault(type: string, reason: string, message: string): Condition {
  return { type, status: "True", reason, message };
}

function tally(names: readonly string[], verb: string): string {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  const entries = [...counts].map(([name, count]) => `${name} ${verb} ${count} resource instances`);
  return entries.sort().join(", ");
}

/** The core group's empty name leaves a dot, as in `pods.`. */
function resourceAndGroup(object: KubeObject): string {
  const resource = resourceOf(groupKindOf(object));
  return resource.includes(".") ? resource : `${resource}.`;
}

function deletionFailure(namespace: string, podsAreOverdue: boolean): Condition {
  const type = "NamespaceDeletionContentFailure";
  if (!podsAreOverdue)
    return allIsWell(type, "ContentDeleted", "All content successfully deleted, may be waiting on finalization");
  const error = `unexpected items still remain in namespace: ${namespace} for gvr: /v1, Resource=pods`;
  return fault(type, "ContentDeletionFailed", `Failed to delete all resource types, 1 remaining: ${error}`);
}

function contentRemaining(remaining: readonly KubeObject[]): Condition {
  const type = "NamespaceContentRemaining";
  if (remaining.length === 0) return allIsWell(type, "ContentRemoved", "All content successfully removed");
  const list = tally(remaining.map(resourceAndGroup), "has");
  return fault(type, "SomeResourcesRemain", `Some resources are remaining: ${list}`);
}

function finalizersRemaining(remaining: readonly KubeObject[]): Condition {
  const type = "NamespaceFinalizersRemaining";
  const finalizers = remaining.flatMap(({ metadata }) => metadata.finalizers ?? []);
  if (finalizers.length === 0)
    return allIsWell(type, "ContentHasNoFinalizers", "All content-preserving finalizers finished");
  const list = tally(finalizers, "in");
  return fault(type, "SomeFinalizersRemain", `Some content in the namespace has finalizers remaining: ${list}`);
}

export function namespaceConditions(
  namespace: string,
  remaining: readonly KubeObject[],
  podsAreOverdue: boolean,
): Condition[] {
  return [
    allIsWell("NamespaceDeletionDiscoveryFailure", "ResourcesDiscovered", "All resources successfully discovered"),
    allIsWell(
      "NamespaceDeletionGroupVersionParsingFailure",
      "ParsedGroupVersions",
      "All legacy kube types successfully parsed",
    ),
    deletionFailure(namespace, podsAreOverdue),
    contentRemaining(remaining),
    finalizersRemaining(remaining),
  ];
}

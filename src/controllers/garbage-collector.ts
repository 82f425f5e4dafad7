import type { ApiServer } from "../apiserver/api-server";
import { kindDefinedBy } from "../apiserver/kind-registry";
import { groupKindOf } from "../objects/kinds";
import { isTerminating } from "../objects/pod";
import type { KubeObject } from "../objects/types";
import type { ControlPlane } from "./control-plane";
import { WorkQueue } from "./work-queue";

/**
 * Cascades deletions in the background. It acts only on removals that it has seen,
 * so an exported object whose owner was never applied stays.
 */
export function startGarbageCollector({ api, clock }: ControlPlane): void {
  const removed = new WorkQueue<KubeObject>(clock, (owner) => {
    for (const object of contentsOf(api, owner)) api.delete(object);
    for (const dependent of api.dependentsOf(owner.metadata.uid)) disown(api, dependent, owner);
  });
  api.watch((previous, current) => {
    if (!previous || current) return;
    if (contentsOf(api, previous).length > 0 || api.dependentsOf(previous.metadata.uid).length > 0)
      removed.add(previous);
  });
}

/** What goes with a Namespace or a CustomResourceDefinition, though it is not its owner. */
function contentsOf(api: ApiServer, object: KubeObject): KubeObject[] {
  if (groupKindOf(object) === "Namespace") return api.inNamespace(object.metadata.name);
  const defined = kindDefinedBy(object);
  return defined ? api.of(defined.groupKind).list() : [];
}

/** An object goes with the last of its owners. */
function disown(api: ApiServer, dependent: KubeObject, owner: KubeObject): void {
  const ownerReferences = dependent.metadata.ownerReferences?.filter(({ uid }) => uid !== owner.metadata.uid);
  if (ownerReferences?.length) api.update({ ...dependent, metadata: { ...dependent.metadata, ownerReferences } });
  else if (!isTerminating(dependent)) api.delete(dependent);
}

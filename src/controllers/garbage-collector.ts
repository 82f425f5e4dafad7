import type { ApiServer } from "../apiserver/api-server";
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
    if (isNamespace(owner)) emptyNamespace(api, owner.metadata.name);
    for (const dependent of api.store.dependents.get(owner.metadata.uid)) disown(api, dependent, owner);
  });
  api.store.watch((previous, current) => {
    if (!previous || current) return;
    if (isNamespace(previous) || api.store.dependents.count(previous.metadata.uid) > 0) removed.add(previous);
  });
}

function isNamespace({ apiVersion, kind }: KubeObject): boolean {
  return kind === "Namespace" && apiVersion === "v1";
}

function emptyNamespace(api: ApiServer, namespace: string): void {
  for (const kind of api.store.kinds) for (const object of api.store.of(kind).list(namespace)) api.delete(object);
}

/** An object goes with the last of its owners. */
function disown(api: ApiServer, dependent: KubeObject, owner: KubeObject): void {
  const ownerReferences = dependent.metadata.ownerReferences?.filter(({ uid }) => uid !== owner.metadata.uid);
  if (ownerReferences?.length) api.update({ ...dependent, metadata: { ...dependent.metadata, ownerReferences } });
  else if (!isTerminating(dependent)) api.delete(dependent);
}

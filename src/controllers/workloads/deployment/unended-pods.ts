import type { ApiServer } from "../../../apiserver/api-server";
import type { Index } from "../../../apiserver/collection";
import { controllerOf, isTerminal } from "../../../objects/pod";
import type { KubeObject, Pod } from "../../../objects/types";

// Made on first use, since only the Recreate strategy asks.
const indexes = new WeakMap<ApiServer, Index<Pod>>();

function ownerUntilEnded(pod: Pod): string | undefined {
  return isTerminal(pod) ? undefined : controllerOf(pod)?.uid;
}

/** How many of an object's pods may still have a process: the active ones and the terminating ones. */
export function unendedPods(api: ApiServer, owner: KubeObject): number {
  const index = indexes.get(api) ?? api.pods.index(ownerUntilEnded, (pod) => [ownerUntilEnded(pod) ?? []].flat());
  indexes.set(api, index);
  return index.count(owner.metadata.uid);
}

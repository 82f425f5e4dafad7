import { hasPriorityClass } from "../../apiserver/admission/priority";
import type { Cluster } from "../../apiserver/cluster";
import { forbidden } from "../../apiserver/refusals";
import type { Draft, Pod } from "../../objects/types";

/** Refuses a client's pod whose ServiceAccount or PriorityClass is missing, unless such objects are taken to exist. */
export function checkReferences(cluster: Cluster, { metadata, spec }: Draft<Pod>): void {
  const { api } = cluster;
  if (api.referenced.assumeObjectsExist) return;
  const { namespace, name = metadata.generateName ?? "" } = metadata;
  const { serviceAccountName: account = "default", priorityClassName: className } = spec;
  // A namespace gets `default` a moment after it is made, and no test should lose that race.
  if (account !== "default" && !api.of("ServiceAccount").get(namespace, account)) {
    const why = `error looking up service account ${namespace}/${account}: serviceaccount "${account}" not found`;
    throw forbidden("Pod", name, why);
  }
  if (className && !hasPriorityClass(cluster, className))
    throw forbidden("Pod", name, `no PriorityClass with name ${className} was found`);
}

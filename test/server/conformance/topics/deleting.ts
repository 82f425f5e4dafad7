import {
  configMap,
  enter,
  HOLD,
  idlePod,
  isObserved,
  metadataOnly,
  names,
  NO_SUCH_UID,
  secret,
  workload,
} from "../objects";
import type { Session } from "../session";

export async function deleting(api: Session): Promise<void> {
  const at = await enter(api, "deleting");
  const maps = at("configmaps");
  const map = `${maps}/a`;

  const { metadata } = await api.prepare("POST", maps, configMap("a"));
  await api.delete("another uid", map, { preconditions: { uid: NO_SUCH_UID } });
  await api.delete("a stale version", map, { preconditions: { resourceVersion: "1" } });
  await api.delete("an unknown policy", map, { propagationPolicy: "Sideways" });
  await api.delete("a policy and orphanDependents", map, { propagationPolicy: "Orphan", orphanDependents: true });
  await api.delete("options that are not JSON", map, "{");
  await api.delete("a grace period that is no number", `${map}?gracePeriodSeconds=soon`);
  await api.delete("dry run in the query", `${map}?dryRun=All`);
  await api.delete("dry run in the body", map, { dryRun: ["All"] });
  const preconditions = { uid: metadata.uid, resourceVersion: metadata.resourceVersion };
  await api.delete("preconditions that hold", map, { apiVersion: "v1", kind: "DeleteOptions", preconditions });
  await api.delete("a missing object", map);

  const held = `${maps}/held`;
  await api.prepare("POST", maps, configMap("held", { finalizers: [HOLD] }));
  await api.delete("a finalizer holds it", held);
  await api.delete("a second delete", held);
  await api.post("its name is still taken", maps, configMap("held"));
  await api.patch("no new finalizer", "merge", held, { metadata: { finalizers: [HOLD, "example.com/more"] } });
  await api.patch("its data can change", "merge", held, { data: { color: "blue" } });
  await api.patch("the last finalizer goes", "merge", held, { metadata: { finalizers: null } });
  await api.get("and so does the object", held);

  for (const propagationPolicy of ["Background", "Foreground", "Orphan"]) {
    const name = propagationPolicy.toLowerCase();
    const { uid } = (await api.prepare("POST", maps, configMap(name))).metadata;
    const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name, uid, blockOwnerDeletion: true }];
    const dependent = `${maps}/${name}-child`;
    await api.prepare("POST", maps, configMap(`${name}-child`, { ownerReferences }));
    await api.delete(propagationPolicy, `${maps}/${name}`, { propagationPolicy });
    await api.waitUntilGone(`${maps}/${name}`);
    if (propagationPolicy !== "Orphan") await api.waitUntilGone(dependent);
    await api.get(`the dependent after ${propagationPolicy}`, dependent);
  }

  await api.prepare("POST", at("pods"), idlePod("a"));
  await api.delete("a Pod with no node goes at once", `${at("pods")}/a`, undefined, metadataOnly);
  await api.get("that Pod afterwards", `${at("pods")}/a`);

  const deployments = at("deployments", "apps/v1");
  for (const name of "ab") await api.prepare("POST", deployments, workload("Deployment", name));
  await api.waitFor(`${deployments}/b`, isObserved);
  await api.delete("a Deployment", `${deployments}/a`);
  await api.delete("a policy in the query", `${deployments}/b?propagationPolicy=Foreground`, undefined, metadataOnly);

  const secrets = at("secrets");
  for (const name of "abcd") await api.prepare("POST", secrets, secret(name, { labels: { name } }));
  await api.delete("a collection, dry run", `${secrets}?dryRun=All`, undefined, names);
  await api.delete("a collection by label", `${secrets}?labelSelector=name%3Da`);
  await api.delete("a collection by field", `${secrets}?fieldSelector=metadata.name%3Db`, undefined, names);
  await api.delete("a collection with a bad selector", `${secrets}?fieldSelector=colour%3Dred`);
  await api.delete("a whole collection", secrets, undefined, names);
  await api.delete("an empty collection", secrets);
  await api.delete("a collection in every namespace", "/api/v1/secrets");
}

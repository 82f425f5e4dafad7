import { configMap, container, enter, HOLD, idlePod, metadataOnly, namespace, NAMESPACES, object } from "../objects";
import type { Session } from "../session";

export async function namespaces(api: Session): Promise<void> {
  await api.get("default", `${NAMESPACES}/default`);
  await api.get("kube-system", `${NAMESPACES}/kube-system`);
  await api.delete("default cannot be deleted", `${NAMESPACES}/default`);
  await api.post("a name with a dot", NAMESPACES, namespace("a.b"));
  await api.get("a missing one", `${NAMESPACES}/missing`);
  await api.get("list in a missing one", `${NAMESPACES}/missing/pods`);
  await api.get("get in a missing one", `${NAMESPACES}/missing/pods/a`);
  await api.post("create in a missing one", `${NAMESPACES}/missing/configmaps`, configMap("a"));

  const doomed = `${NAMESPACES}/doomed`;
  await api.post("create", NAMESPACES, namespace("doomed"));
  await api.waitFor(`${doomed}/serviceaccounts/default`);
  await api.get("its service account", `${doomed}/serviceaccounts/default`);
  await api.prepare("POST", `${doomed}/configmaps`, configMap("held", { finalizers: [HOLD] }));
  await api.delete("delete", doomed);
  await api.waitFor(doomed, ({ status }) => status.conditions);
  await api.get("what holds it", doomed);
  await api.post("create in a terminating one", `${doomed}/configmaps`, configMap("a"));
  await api.delete("delete a terminating one", doomed, undefined, metadataOnly);
  await api.patch("update in a terminating one", "merge", `${doomed}/configmaps/held`, {
    metadata: { finalizers: null },
  });
  await api.waitUntilGone(doomed);
  await api.get("afterwards", doomed);
}

export async function quota(api: Session): Promise<void> {
  const at = await enter(api, "quota");
  const asking = (name: string, cpu: string) =>
    idlePod(name, { containers: [container({ resources: { requests: { cpu } } })] });
  const hard = { pods: "2", "requests.cpu": "1" };
  await api.post("a quota", at("resourcequotas"), object("v1", "ResourceQuota", "small", { spec: { hard } }));
  await api.waitFor(`${at("resourcequotas")}/small`, ({ status }) => status?.used);

  await api.post("no request", at("pods"), idlePod("a"));
  await api.post("within it", at("pods"), asking("a", "600m"), metadataOnly);
  await api.post("too much cpu", at("pods"), asking("b", "600m"));
  await api.post("too much cpu, dry run", `${at("pods")}?dryRun=All`, asking("b", "600m"));
  await api.post("a dry run uses none", `${at("pods")}?dryRun=All`, asking("b", "100m"), metadataOnly);
  await api.post("the last pod", at("pods"), asking("b", "100m"), metadataOnly);
  await api.post("too many pods", at("pods"), asking("c", "100m"));
  await api.get("what is used", `${at("resourcequotas")}/small`);
}

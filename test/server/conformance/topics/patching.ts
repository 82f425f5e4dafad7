import {
  configMap,
  container,
  enter,
  idlePod,
  isObserved,
  metadataOnly,
  NEW_IMAGE,
  NO_SUCH_UID,
  specOnly,
  template,
  workload,
} from "../objects";
import type { Body } from "../client";
import type { Session } from "../session";

export async function patching(api: Session): Promise<void> {
  const at = await enter(api, "patching");
  const map = `${at("configmaps")}/a`;
  const created = await api.prepare("POST", at("configmaps"), configMap("a"));

  await api.patch("merge adds", "merge", map, { data: { size: "big" }, metadata: { labels: { app: "a" } } });
  await api.patch("merge removes with null", "merge", map, {
    data: { size: null },
    metadata: { labels: { app: null } },
  });
  await api.patch("merge of nothing", "merge", map, {});
  await api.patch("merge with a stale version", "merge", map, {
    metadata: { resourceVersion: created.metadata.resourceVersion },
  });
  await api.patch("merge with another uid", "merge", map, { metadata: { uid: NO_SUCH_UID } });
  await api.patch("merge of the name", "merge", map, { metadata: { name: "b" } });
  await api.patch("merge of the namespace", "merge", map, { metadata: { namespace: "default" } });
  await api.patch("merge of a wrong type", "merge", map, { metadata: { labels: { app: 1 } } });
  await api.patch("merge that is a list", "merge", map, []);
  await api.patch("merge that is not JSON", "merge", map, "{");
  await api.patch("merge of a missing object", "merge", `${at("configmaps")}/z`, {});
  await api.patch("merge, dry run", "merge", `${map}?dryRun=All`, { data: { color: "dry" } });
  await api.patch("merge with force", "merge", `${map}?force=true`, {});

  await api.patch("JSON add and replace", "json", map, [
    { op: "add", path: "/data/size", value: "big" },
    { op: "replace", path: "/data/color", value: "blue" },
  ]);
  await api.patch("JSON test, copy, move and remove", "json", map, [
    { op: "test", path: "/data/color", value: "blue" },
    { op: "copy", from: "/data/color", path: "/data/hue" },
    { op: "move", from: "/data/size", path: "/data/bulk" },
    { op: "remove", path: "/data/color" },
  ]);
  await api.patch("JSON with an escaped slash", "json", map, [
    { op: "add", path: "/metadata/annotations", value: {} },
    { op: "add", path: "/metadata/annotations/example.com~1note", value: "hello" },
  ]);
  await api.patch("JSON of nothing", "json", map, []);
  await api.patch("JSON test that fails", "json", map, [{ op: "test", path: "/data/hue", value: "red" }]);
  await api.patch("JSON remove of what is missing", "json", map, [{ op: "remove", path: "/data/none" }]);
  await api.patch("JSON add below what is missing", "json", map, [
    { op: "add", path: "/metadata/labels/a", value: "b" },
  ]);
  await api.patch("JSON with an unknown op", "json", map, [{ op: "merge", path: "/data" }]);
  await api.patch("JSON that is no list", "json", map, { data: {} });

  const pod = `${at("pods")}/a`;
  await api.prepare("POST", at("pods"), idlePod("a", { containers: [container(), container({ name: "side" })] }));
  const newImage = { spec: { containers: [{ name: "side", image: NEW_IMAGE }] } };
  await api.patch("strategic merges containers by name", "strategic", pod, newImage, specOnly);
  await api.patch("merge replaces the containers", "merge", pod, newImage);
  await api.patch("strategic with no merge key", "strategic", pod, { spec: { containers: [{ image: NEW_IMAGE }] } });
  await api.patch("strategic that is a list", "strategic", pod, []);
  await api.patch("strategic with an unknown directive", "strategic", pod, { metadata: { $patch: "shuffle" } });
  const finalizers = (...names: string[]) => names.map((name) => `example.com/${name}`);
  await api.patch(
    "strategic sets finalizers",
    "strategic",
    pod,
    { metadata: { finalizers: finalizers("a", "b") } },
    metadataOnly,
  );
  await api.patch(
    "strategic merges finalizers",
    "strategic",
    pod,
    { metadata: { finalizers: finalizers("c") } },
    metadataOnly,
  );
  const without = { metadata: { "$deleteFromPrimitiveList/finalizers": finalizers("a") } };
  await api.patch("strategic deletes a finalizer", "strategic", pod, without, metadataOnly);

  const deployment = `${at("deployments", "apps/v1")}/a`;
  const env = [
    { name: "A", value: "1" },
    { name: "B", value: "2" },
  ];
  await api.prepare(
    "POST",
    at("deployments", "apps/v1"),
    workload("Deployment", "a", { template: template("a", { containers: [container({ env })] }) }),
  );
  await api.waitFor(deployment, isObserved);
  const patchApp = (name: string, fields: object) =>
    api.patch(
      name,
      "strategic",
      deployment,
      { spec: { template: { spec: { containers: [{ name: "app", ...fields }] } } } },
      { part: ({ spec }) => (spec.template as Body).spec.containers },
    );
  await patchApp("strategic puts a new item first", { env: [{ name: "C", value: "3" }] });
  await patchApp("strategic orders items", { "$setElementOrder/env": [{ name: "B" }, { name: "A" }, { name: "C" }] });
  await patchApp("strategic deletes an item", { env: [{ name: "A", $patch: "delete" }] });
  await patchApp("strategic replaces a list", { env: [{ $patch: "replace" }, { name: "D", value: "4" }] });
  await api.patch("strategic keeps rollingUpdate", "strategic", deployment, {
    spec: { strategy: { type: "Recreate" } },
  });
  const recreate = { spec: { strategy: { $retainKeys: ["type"], type: "Recreate" } } };
  await api.patch("strategic retains keys", "strategic", deployment, recreate, { part: ({ spec }) => spec.strategy });
}

import { enter, isDeleted, metadataOnly, names, object, query } from "../objects";
import type { Session } from "../session";

const event = (name: string, about: string, fields?: object) =>
  object("v1", "Event", name, {
    involvedObject: { apiVersion: "v1", kind: "ConfigMap", namespace: "events", name: about },
    type: "Normal",
    reason: "Tested",
    message: "It was tested",
    source: { component: "test" },
    count: 1,
    ...fields,
  });

export async function events(api: Session): Promise<void> {
  const path = (await enter(api, "events"))("events");
  const watch = await api.watch("watch", `${path}?watch=true`);

  await api.post("create", path, event("a.1", "a"));
  await api.post("create a warning", path, event("b.1", "b", { type: "Warning", reason: "Broke" }));
  await api.post(
    "about another namespace",
    path,
    event("c.1", "c", { involvedObject: { kind: "Pod", namespace: "default", name: "c" } }),
  );
  await api.patch("count it again", "strategic", `${path}/a.1`, { count: 2 });
  await api.get("list", path);
  for (const fieldSelector of [
    "involvedObject.name=a,involvedObject.kind=ConfigMap",
    "type=Warning",
    "reason!=Broke",
    "source=test",
    "count=2",
  ])
    await api.get(`fields "${fieldSelector}"`, path + query({ fieldSelector }), names);

  // Events are not cached, and so are the one kind whose initial events the lab's etcd can give.
  const initial = { watch: "true", sendInitialEvents: "true", resourceVersionMatch: "NotOlderThan" };
  const marked = { ...initial, allowWatchBookmarks: "true" };
  const watches = [
    watch,
    await api.watch("initial events end with a bookmark", path + query(marked), metadataOnly),
    await api.watch("initial events with no bookmarks", path + query(initial), metadataOnly),
  ];
  const none = await api.watch("no initial events match", path + query({ ...marked, labelSelector: "none" }));
  await none.until(({ type }) => type === "BOOKMARK");
  await api.delete("delete", `${path}/a.1`);
  for (const each of watches) await each.until(isDeleted);
}

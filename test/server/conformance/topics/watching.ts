import type { Body } from "../client";
import { enter, HOLD, isAbout, isDeleted, query, secret } from "../objects";
import type { Session, Watch } from "../session";

export async function watching(api: Session): Promise<void> {
  const secrets = (await enter(api, "watching"))("secrets");
  const outline = { part: ({ kind, apiVersion, metadata }: Body) => ({ kind, apiVersion, metadata }) };
  const watch = (name: string, parameters: Record<string, string> = {}): Promise<Watch> =>
    api.watch(name, secrets + query({ watch: "true", ...parameters }), outline);
  const label = (name: string, app: string) =>
    api.prepare("PATCH", `${secrets}/${name}`, { metadata: { labels: { app } } });

  const older = await api.prepare("POST", secrets, secret("a"));
  const resourceVersion = (await api.prepare("POST", secrets, secret("b"))).metadata.resourceVersion;
  await api.waitFor(`${secrets}/b?resourceVersion=0`);
  const initial = { sendInitialEvents: "true", resourceVersionMatch: "NotOlderThan", allowWatchBookmarks: "true" };
  const watches = [
    await watch("with no version, what exists comes first"),
    await watch("from version 0", { resourceVersion: "0" }),
    await watch("from the newest version", { resourceVersion }),
    await watch("from an older version", { resourceVersion: older.metadata.resourceVersion }),
    await watch("no initial events", { ...initial, sendInitialEvents: "false", resourceVersion }),
    await watch("a label that comes and goes", { resourceVersion, labelSelector: "app=web" }),
    await watch("by name", { fieldSelector: "metadata.name=last" }),
    await api.watch("every namespace", `/api/v1/secrets${query({ watch: "1", resourceVersion })}`, outline),
    await api.watch("the old path", `/api/v1/watch/namespaces/watching/secrets${query({ resourceVersion })}`, outline),
  ];
  await label("a", "web");
  await label("a", "web");
  await label("a", "db");
  await api.prepare("POST", `${secrets}?dryRun=All`, secret("dry"));
  await api.prepare("DELETE", `${secrets}/b`);
  await api.prepare("POST", secrets, secret("last", { labels: { app: "web" } }));
  for (const each of watches) await each.until(isAbout("last"));
  await (await watch("after the changes", { resourceVersion })).until(isAbout("last"));

  const held = await watch("a deletion that a finalizer holds", { fieldSelector: "metadata.name=held" });
  await api.prepare("POST", secrets, secret("held", { finalizers: [HOLD] }));
  await api.prepare("DELETE", `${secrets}/held`);
  await api.prepare("PATCH", `${secrets}/held`, { metadata: { finalizers: null } });
  await held.until(isDeleted);

  const ending: Record<string, Record<string, string>> = {
    "a timeout": { timeoutSeconds: "1", labelSelector: "app=db" },
    "a timeout that is no number": { timeoutSeconds: "soon" },
    "a version that is no number": { resourceVersion: "new" },
    "a version from the future": { resourceVersion: "99999999", timeoutSeconds: "1" },
    "a bad field selector": { fieldSelector: "colour=red" },
    "initial events with no match": { sendInitialEvents: "true" },
    "a match with no initial events": { resourceVersion, resourceVersionMatch: "NotOlderThan" },
    "initial events with Exact": { ...initial, resourceVersion, resourceVersionMatch: "Exact" },
  };
  for (const [name, parameters] of Object.entries(ending)) await (await watch(name, parameters)).untilEnd();
}

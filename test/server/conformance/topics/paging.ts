import { enter, metadataOnly, names, query, secret } from "../objects";
import type { Session } from "../session";

export async function paging(api: Session): Promise<void> {
  const secrets = (await enter(api, "paging"))("secrets");
  const list = (name: string, parameters: Record<string, string>) => api.get(name, secrets + query(parameters), names);
  for (const name of "abcde") await api.prepare("POST", secrets, secret(name, { labels: { name } }));

  const first = await list("the first page", { limit: "2" });
  const token = first.metadata.continue!;
  const version = first.metadata.resourceVersion;
  await api.prepare("DELETE", `${secrets}/c`);
  await api.prepare("POST", secrets, secret("cc"));
  const second = await list("the second page is of the same instant", { limit: "2", continue: token });
  await list("the last page", { limit: "2", continue: second.metadata.continue! });
  await list("the rest at once", { continue: token });
  await list("a limit of all", { limit: "5" });
  await list("a limit of 0", { limit: "0" });
  await list("a negative limit", { limit: "-1" });
  await list("a limit that is no number", { limit: "few" });
  await list("a page with a selector has no count", { limit: "1", labelSelector: "name" });
  await list("a bad token", { limit: "2", continue: "!" });
  await list("a token and a version", { continue: token, resourceVersion: version });
  await list("a token and a match", { continue: token, resourceVersion: "0", resourceVersionMatch: "NotOlderThan" });

  await api.waitFor(`${secrets}/cc?resourceVersion=0`);
  await list("any version", { resourceVersion: "0" });
  await list("any version ignores the limit", { resourceVersion: "0", limit: "2" });
  await list("a version alone means not older", { resourceVersion: version });
  await list("a version with a limit means exactly", { resourceVersion: version, limit: "10" });
  await list("NotOlderThan", { resourceVersion: version, resourceVersionMatch: "NotOlderThan" });
  await list("Exact", { resourceVersion: version, resourceVersionMatch: "Exact" });
  await list("Exact of 0", { resourceVersion: "0", resourceVersionMatch: "Exact" });
  await list("a match with no version", { resourceVersionMatch: "Exact" });
  await list("an unknown match", { resourceVersion: version, resourceVersionMatch: "Newest" });
  await list("a version that is no number", { resourceVersion: "new" });
  await list("a version from the future", { resourceVersion: "99999999" });
  await list("sendInitialEvents on a list", { sendInitialEvents: "true" });
  await api.get("get at any version", `${secrets}/a?resourceVersion=0`, metadataOnly);
  await api.get("get at a version that is no number", `${secrets}/a?resourceVersion=new`);
}

import { configMap, container, enter, idlePod, NEW_IMAGE, secret, specOnly } from "../objects";
import type { Session } from "../session";

export async function applying(api: Session): Promise<void> {
  const at = await enter(api, "applying");
  const maps = at("configmaps");
  const map = `${maps}/a?fieldManager=test`;
  const withData = (data: object) => ({ ...configMap("a"), data });

  await api.patch("creates", "apply", map, configMap("a", { labels: { app: "a" } }));
  await api.patch("the same again", "apply", map, configMap("a", { labels: { app: "a" } }));
  await api.patch("removes what it no longer has", "apply", map, withData({ size: "big" }));
  await api.prepare("PATCH", `${maps}/a`, { data: { theirs: "kept" } });
  await api.patch("keeps what others wrote", "apply", map, withData({ size: "small" }));
  await api.patch("force", "apply", `${map}&force=true`, withData({ theirs: "taken" }));
  await api.patch(
    "YAML",
    "apply",
    map,
    "apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\ndata:\n  from: yaml\n",
  );
  await api.patch("dry run of a new object", "apply", `${maps}/dry?fieldManager=test&dryRun=All`, configMap("dry"));
  await api.get("a dry run stores nothing", `${maps}/dry`);
  await api.patch("no fieldManager", "apply", `${maps}/a`, configMap("a"));
  await api.patch("no kind", "apply", map, { metadata: { name: "a" } });
  await api.patch("another kind", "apply", map, secret("a"));
  await api.patch("another name", "apply", map, configMap("b"));
  await api.patch("a stale version", "apply", map, configMap("a", { resourceVersion: "1" }));
  await api.patch("broken YAML", "apply", map, "data: [");
  await api.patch("a bad label", "apply", map, configMap("a", { labels: { app: "no spaces" } }));

  const pod = `${at("pods")}/a?fieldManager=test`;
  await api.patch("creates a Pod", "apply", pod, idlePod("a"), specOnly);
  await api.patch(
    "changes its image",
    "apply",
    pod,
    idlePod("a", { containers: [container({ image: NEW_IMAGE })] }),
    specOnly,
  );
  await api.patch("an unknown field", "apply", pod, idlePod("a", { colour: "red" }));
}

import { configMap, enter, idlePod, names } from "../objects";
import type { Session } from "../session";

const typed = (type: string | undefined) => ({ headers: { "Content-Type": type } });
const signed = (Authorization: string | undefined) => ({ headers: { Authorization } });

export async function protocol(api: Session): Promise<void> {
  const at = await enter(api, "protocol");
  const maps = at("configmaps");
  await api.prepare("POST", maps, configMap("a"));
  await api.prepare("POST", at("pods"), idlePod("a"));

  await api.get("no token", maps, signed(undefined));
  await api.get("a wrong token", maps, signed("Bearer wrong"));
  await api.get("a password", maps, signed("Basic YTpi"));
  await api.post("a write with no token", maps, configMap("b"), signed(undefined));
  await api.get("discovery with no token", "/api", signed(undefined));

  await api.post("POST to an object", `${maps}/a`, configMap("a"));
  await api.put("PUT to a collection", maps, configMap("a"));
  await api.patch("PATCH of a collection", "merge", maps, {});
  await api.post("POST to every namespace", "/api/v1/configmaps", configMap("b", { namespace: "protocol" }));
  await api.delete("DELETE of a status", `${at("pods")}/a/status`);
  await api.get("GET of an eviction", `${at("pods")}/a/eviction`);
  await api.send("OPTIONS", { method: "OPTIONS", path: maps });
  await api.delete("DELETE of all Namespaces", "/api/v1/namespaces?labelSelector=none");

  await api.get("an unknown resource", at("gadgets"));
  await api.get("an unknown group", "/apis/nothing.example.com/v1/gadgets");
  await api.get("an unknown version", "/apis/apps/v9/deployments");
  await api.get("a version that was removed", at("deployments", "extensions/v1beta1"));
  await api.get("an unknown subresource", `${maps}/a/status`);
  await api.get("a path that goes on", `${at("pods")}/a/status/more`);
  await api.get("an object with no namespace", "/api/v1/configmaps/a");
  await api.get("a Node in a namespace", at("nodes"));
  await api.get("a kind for a resource", at("ConfigMap"));
  await api.get("a slash at the end", `${at("pods")}/`, names);
  await api.get("an escaped name", `${maps}/%61`);
  await api.get("a name with a percent sign", `${maps}/a%25b`);
  await api.get("an unknown parameter", `${at("pods")}?colour=red`, names);

  await api.post("YAML", maps, "metadata:\n  name: yaml\n", typed("application/yaml"));
  await api.post("a charset", maps, configMap("charset"), typed("application/json; charset=utf-8"));
  await api.post("no content type", maps, configMap("untyped"), typed(undefined));
  await api.post("plain text", maps, configMap("b"), typed("text/plain"));
  await api.post("a form", maps, configMap("b"), typed("application/x-www-form-urlencoded"));
  await api.send("a patch as plain JSON", { method: "PATCH", path: `${maps}/a`, body: {} });
  await api.send("a patch with no content type", { method: "PATCH", path: `${maps}/a`, body: {}, ...typed(undefined) });

  await api.post("an empty body", maps, "");
  await api.post("JSON that stops short", maps, '{"metadata":');
  await api.post("YAML that claims to be JSON", maps, "metadata:\n  name: b\n");
  await api.post("a list for an object", maps, []);
  await api.post("null for an object", maps, "null");
  await api.post("text for metadata", maps, { metadata: "b" });
  await api.post("text beyond ASCII", maps, { ...configMap("text"), data: { text: "größe <&> 🙂" } });
  await api.post("a ConfigMap above 1 MiB", maps, { ...configMap("b"), data: { a: "a".repeat(2 ** 20 + 1) } });
  await api.post("a body above 3 MiB", maps, { ...configMap("b"), data: { a: "a".repeat(3 * 2 ** 20) } });
  await api.get("none of the refused ones was stored", `${maps}/b`);
}

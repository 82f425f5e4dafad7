import { enter, idlePod, names, query, secret } from "../objects";
import type { Session } from "../session";

const LABELS = {
  e: {},
  d: { app: "db", size: "10" },
  c: { app: "db", tier: "back" },
  b: { app: "web", tier: "back", size: "2" },
  a: { app: "web", tier: "front" },
};

const LABEL_SELECTORS = [
  ...["app=web", "app==web", "app!=web", "app=web,tier=back", "app in (web, db)", "tier notin (back)", "tier", "!tier"],
  ...["size>5", "size<5", " app = web ", "app=", "app in ()", "app=none"],
  ...["app in web", "app=(web", "=web", "app=web,", "app=no spaces", "size>big", "-app=web", "app=-web"],
];

const FIELD_SELECTORS = [
  ...["metadata.name=a", "metadata.name==a", "metadata.name!=a", "metadata.namespace=listing", "type=Opaque"],
  ...["metadata.name!=a,metadata.name!=b", "data.color=red", "metadata.name", "metadata.name in (a)"],
];

const POD_SELECTORS = [
  "status.phase=Pending",
  "status.phase!=Pending",
  "spec.nodeName=",
  "spec.restartPolicy=Never",
  "spec.priority=0",
];

export async function listing(api: Session): Promise<void> {
  const at = await enter(api, "listing");
  const secrets = at("secrets");

  await api.get("an empty list", secrets);
  for (const [name, labels] of Object.entries(LABELS)) await api.prepare("POST", secrets, secret(name, { labels }));
  await api.get("a list is in order of name", secrets);
  await api.get("a missing object", `${secrets}/z`);
  await api.get("a missing object of a group", `${at("deployments", "apps/v1")}/z`);
  await api.get("a missing Node", "/api/v1/nodes/z");
  await api.get("the Nodes", "/api/v1/nodes", names);
  await api.get("every namespace", `/api/v1/secrets${query({ fieldSelector: "metadata.namespace=listing" })}`, names);

  for (const labelSelector of LABEL_SELECTORS)
    await api.get(`labels "${labelSelector}"`, secrets + query({ labelSelector }), names);
  for (const fieldSelector of FIELD_SELECTORS)
    await api.get(`fields "${fieldSelector}"`, secrets + query({ fieldSelector }), names);
  await api.get(
    "both selectors",
    secrets + query({ labelSelector: "app=web", fieldSelector: "metadata.name!=a" }),
    names,
  );

  await api.prepare("POST", at("pods"), idlePod("always"));
  await api.prepare("POST", at("pods"), idlePod("never", { restartPolicy: "Never" }));
  for (const fieldSelector of POD_SELECTORS)
    await api.get(`pods "${fieldSelector}"`, at("pods") + query({ fieldSelector }), names);
}

import type { Body } from "../client";
import {
  accepting,
  configMap,
  enter,
  idlePod,
  isAbout,
  isObserved,
  metadataOnly,
  object,
  secret,
  workload,
} from "../objects";
import type { Session } from "../session";

const as = (kind: string) => `application/json;as=${kind};v=v1;g=meta.k8s.io`;
export const TABLE = accepting(`${as("Table")},application/json`);

export async function representations(api: Session): Promise<void> {
  const at = await enter(api, "representations");
  const secrets = at("secrets");

  await api.get("an empty Table", secrets, TABLE);
  for (const name of "ab") await api.prepare("POST", secrets, secret(name));
  await api.get("a Table of a list", secrets, TABLE);
  await api.get("a Table of one object", `${secrets}/a`, TABLE);
  await api.get("a Table with whole objects", `${secrets}/a?includeObject=Object`, TABLE);
  await api.get("a Table with no objects", `${secrets}/a?includeObject=None`, TABLE);
  await api.get("a bad includeObject", `${secrets}/a?includeObject=Some`, TABLE);
  await api.get("a page of a Table", `${secrets}?limit=1&includeObject=None`, TABLE);
  await api.get("a Table of a missing object", `${secrets}/z`, TABLE);
  const tables = await api.watch("a watch of Tables", `${secrets}?watch=true&includeObject=None`, TABLE);
  await tables.until(({ object }) => (object.rows as Body[])?.some(({ cells }) => (cells as string[])[0] === "b"));

  await api.prepare("POST", at("pods"), idlePod("a"));
  await api.prepare("POST", at("configmaps"), configMap("a"));
  await api.prepare("POST", at("services"), object("v1", "Service", "a", { spec: { ports: [{ port: 80 }] } }));
  await api.prepare("POST", at("deployments", "apps/v1"), workload("Deployment", "a"));
  await api.waitFor(`${at("deployments", "apps/v1")}/a`, isObserved);
  await api.get("a Pod's row", `${at("pods")}/a?includeObject=None`, TABLE);
  await api.get("a ConfigMap's row", `${at("configmaps")}/a?includeObject=None`, TABLE);
  await api.get("a Service's row", `${at("services")}/a?includeObject=None`, TABLE);
  await api.get("a Deployment's row", `${at("deployments", "apps/v1")}/a?includeObject=None`, TABLE);

  const partial = accepting(as("PartialObjectMetadata"));
  const partialList = accepting(as("PartialObjectMetadataList"));
  await api.get("metadata of an object", `${secrets}/a`, partial);
  await api.get("metadata of a list", secrets, partialList);
  await api.get("a list as one object's metadata", secrets, partial);
  await api.get("an object as a list's metadata", `${secrets}/a`, partialList);
  await (await api.watch("a watch of metadata", `${secrets}?watch=true`, partial)).until(isAbout("b"));
  await api.post("metadata of what was created", secrets, secret("c"), partial);

  await api.get("Accept anything", `${secrets}/a`, { ...accepting("*/*"), ...metadataOnly });
  await api.get("Accept YAML", `${secrets}/a`, {
    ...accepting("application/yaml"),
    part: (text) => /^kind: Secret$/m.test(`${text}`),
  });
  await api.get("Accept HTML", `${secrets}/a`, accepting("text/html"));
  await api.get("Accept HTML or JSON", `${secrets}/a`, {
    ...accepting("text/html, application/json;q=0.5"),
    ...metadataOnly,
  });
  await api.get("Accept an unknown conversion", `${secrets}/a`, accepting(as("Poem")));
}
